package systemd

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/syntax"
)

// A command is one command of an ExecStart= line, with its variables not yet expanded.
type command struct {
	line     text
	start    int    // its offset in line
	prefixes string // such as "-@"
	argv     []argument
}

type argument struct {
	s          string
	start, end int // in the command's line
}

// readCommands reads each ExecStart=, and finds where systemd stops reading each file.
func (s *service) readCommands() {
	var faults syntax.Report // since the last reset
	flush := func(matter bool) {
		for _, p := range faults.Problems() {
			s.note(p, matter)
		}
		faults = syntax.Report{}
	}
	for _, f := range s.files {
		for st := range f.settings() {
			if st.fatal {
				s.stop(f, st, st.syntaxProblem())
			}
			switch {
			case st.key != keyExecStart || s.refused:
			case st.ignored != "":
				faults.Add(ignoredLine(st, ""))
			case st.resets():
				flush(false)
				s.resetCommands(st)
			default:
				p, fatal := s.readCommandLine(st, &faults)
				if fatal {
					s.stop(f, st, *p)
				}
				if p != nil && !s.refused {
					p.Cause += ", so systemd drops the command"
					faults.Add(*p)
				}
			}
			if s.refused {
				flush(true)
				return
			}
		}
	}
	flush(true)
}

func (s *service) resetCommands(st setting) {
	for _, c := range s.commands {
		if len(c.argv) > 1 {
			s.warn(c.line.problem(kubeletargs.Unused, c.start, "the empty ExecStart= at %s discards this command and its arguments", place(st.source(0))))
		}
	}
	s.commands = nil
}

// readCommandLine adds the commands of st, and to faults what it changes in
// them. It returns the problem, if any, for which systemd gives up on the line,
// and whether it gives up on the file.
func (s *service) readCommandLine(st setting, faults *syntax.Report) (_ *kubeletargs.Problem, fatal bool) {
	var c *command
	fail := func(p kubeletargs.Problem) (*kubeletargs.Problem, bool) {
		return &p, c != nil && !strings.Contains(c.prefixes, "-")
	}
	// finish adds c, unless its "@" has no word to stand for.
	finish := func() bool {
		if c != nil && len(c.argv) > 0 {
			// One more than is allowed is enough to report.
			s.commands, c = append(s.commands[:min(len(s.commands), 1)], *c), nil
		}
		return c == nil
	}
	for w := range st.words(st.value, unescapeC) {
		written, first := st.s[w.start:w.end], c == nil
		switch {
		case w.openQuote >= 0:
			return fail(st.problem(kubeletargs.Syntax, w.openQuote, "a quote in ExecStart= is never closed"))
		case written == ";" || first && w.s == ";":
			if !finish() {
				return fail(st.problem(kubeletargs.Syntax, c.start, needsArgumentZero))
			}
			continue
		case written == `\;` && !first:
			w.s = ";"
		case w.badEscape >= 0:
			faults.Add(st.problem(kubeletargs.Syntax, w.badEscape, "%s in ExecStart= is not an escape, and systemd passes the backslash on", escapeName(st.s[w.badEscape:])))
		}
		if first {
			c = &command{line: st.text, start: w.start, prefixes: leadingPrefixes(w.s)}
			w.text = w.slice(len(c.prefixes), len(w.s))
		}
		arg, p := s.specify(st.text, w)
		if p != nil && p.Code != kubeletargs.Unresolved {
			return fail(*p)
		} else if p != nil {
			p.Flag = flagName(arg.s)
			faults.Add(*p)
		}
		if first {
			if cause := badProgram(arg.s); cause != "" && p == nil {
				return fail(st.problem(kubeletargs.InvalidValue, w.start, "the program %s", cause))
			}
			if strings.HasPrefix(arg.s, "$") || strings.Contains(arg.s, "${") {
				faults.Add(st.problem(kubeletargs.Dropped, w.start, "systemd expands no variable when it looks for the program"))
			}
			if strings.Contains(c.prefixes, "@") {
				continue
			}
		}
		c.argv = append(c.argv, argument{arg.s, w.start, w.end})
	}
	if !finish() {
		return fail(st.problem(kubeletargs.Syntax, c.start, needsArgumentZero))
	}
	return nil, false
}

const needsArgumentZero = `the prefix "@" needs a word after the program`

// leadingPrefixes returns the prefixes that start a command's first word: each
// of - @ : at most once, and one of + ! !!, in any order.
func leadingPrefixes(s string) string {
	for i := range len(s) {
		var ok bool
		switch seen := s[:i]; s[i] {
		case '-', '@', ':':
			ok = !strings.Contains(seen, s[i:i+1])
		case '+':
			ok = !strings.ContainsAny(seen, "+!")
		case '!':
			ok = !strings.Contains(seen, "+") && strings.Count(seen, "!") < 2
		}
		if !ok {
			return s[:i]
		}
	}
	return s
}

// badProgram says why systemd refuses a program, or returns "".
func badProgram(program string) string {
	switch unsafe := indexUnsafe(program); {
	case program == "":
		return "is empty"
	case unsafe >= 0:
		return "holds " + syntax.Char(program[unsafe:])
	case strings.HasSuffix(program, "/"), program == ".", program == "..":
		return "is a directory"
	case program[0] != '/' && strings.Contains(program, "/"):
		return "is neither an absolute path nor a bare name"
	case !fitsPath(program):
		return "is too long for a path"
	}
	return ""
}

// onlyCommand returns the service's command, and marks the variables that it uses.
func (s *service) onlyCommand() (command, bool) {
	switch {
	case s.refused:
	case len(s.commands) == 0:
		s.refuse(kubeletargs.Problem{Code: kubeletargs.Unresolved, Source: kubeletargs.Source{File: s.files[0].name}, Cause: "no ExecStart= gives a command"})
	case len(s.commands) > 1:
		first, last := s.commands[0], s.commands[1]
		s.refuse(last.line.problem(kubeletargs.Duplicate, last.start,
			"this ExecStart= command is added to the one at %s, and systemd refuses more than one unless Type=oneshot; an empty ExecStart= discards those before it",
			place(first.line.source(first.start))))
	default:
		c := s.commands[0]
		for _, arg := range c.argv {
			for p := range c.pieces(arg) {
				if (p.kind == split || p.kind == verbatim) && isName(p.s) {
					s.used[p.s] = true
				}
			}
		}
		return c, true
	}
	return command{}, false
}
