package units

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/rootfs"
)

// A command is one command of an ExecStart= line, with its variables not yet expanded.
type command struct {
	line     text
	start    int    // its offset in line
	prefixes string // such as "-@"
	argv     []argument
}

func (c command) has(prefix string) bool { return strings.Contains(c.prefixes, prefix) }

type argument struct {
	s          string
	start, end int // in the command's line
}

// A commandList is what the ExecStart= lines since the last reset give.
type commandList struct {
	commands []command     // the first and the last, which is enough to report that there are several
	faults   report.Report // errors, unless a reset follows
}

func (l *commandList) add(c command) { l.commands = append(l.commands[:min(len(l.commands), 1)], c) }

// readCommands returns the service's commands, and finds where systemd stops reading each file.
func (s *service) readCommands() []command {
	var list commandList
	for f, st := range s.settings() {
		if st.fatal {
			s.stop(f, st, st.syntaxProblem())
		}
		switch {
		case st.key != keyExecStart || s.refused:
		case st.ignored != "":
			list.faults.Add(ignoredLine(st.text, "", st.ignored))
		case st.resets():
			s.noteReset(list, st)
			list = commandList{}
		default:
			s.readExecStart(&list, f, st)
		}
		if s.refused {
			break
		}
	}
	for _, p := range list.faults.Problems() {
		s.fail(p)
	}
	return list.commands
}

// noteReset warns of what the empty ExecStart= st discards.
func (s *service) noteReset(list commandList, st setting) {
	for _, p := range list.faults.Problems() {
		s.warn(p)
	}
	for _, c := range list.commands {
		if len(c.argv) > 1 {
			s.warn(c.line.problem(kubeletargs.Unused, c.start, "the empty ExecStart= at %s discards this command and its arguments", place(st.source(0))))
		}
	}
}

// readExecStart adds the commands of st to list. At a faulty command systemd
// gives up on the line, and also on the file if it has read a program with no "-".
func (s *service) readExecStart(list *commandList, f *unitFile, st setting) {
	for from := st.value; from < len(st.s); {
		c, end, p := s.readCommand(st, from, &list.faults)
		if p != nil {
			if c != nil && !c.has("-") {
				s.stop(f, st, *p)
			}
			if !s.refused {
				p.Cause += ", so systemd drops the command"
				list.faults.Add(*p)
			}
			return
		}
		if c != nil {
			list.add(*c)
		}
		from = end
	}
}

// readCommand reads st from an offset to the next ";", and adds to faults what
// systemd changes there. The command is nil if it has no first word.
func (s *service) readCommand(st setting, from int, faults *report.Report) (c *command, end int, _ *kubeletargs.Problem) {
	fail := func(p kubeletargs.Problem) (*command, int, *kubeletargs.Problem) { return c, 0, &p }
	end = len(st.s)
	for w := range st.words(from, unescapeC) {
		if w.openQuote >= 0 {
			return fail(st.problem(kubeletargs.Syntax, w.openQuote, "a quote in ExecStart= is never closed"))
		}
		written, isProgram := st.s[w.start:w.end], c == nil
		if written == ";" || isProgram && w.s == ";" {
			end = w.end
			break
		}
		if written == `\;` && !isProgram {
			w.s = ";"
		} else if w.badEscape >= 0 {
			faults.Add(st.problem(kubeletargs.Syntax, w.badEscape, "%s in ExecStart= is not an escape, and systemd passes the backslash on", escapeName(st.s[w.badEscape:])))
		}
		if isProgram {
			c = &command{line: st.text, start: w.start, prefixes: leadingPrefixes(w.s)}
			w.text = w.slice(len(c.prefixes), len(w.s))
		}
		arg, p := s.specify(st.text, w)
		if isProgram && s.hasUnknownSpecifiers && startsFolderSpecifier(w.s) {
			arg.s = "/" + arg.s // since the stand-in is for an absolute path
		}
		switch {
		case p != nil && p.Code == kubeletargs.Unresolved:
			p.Flag = flagName(arg.s)
			faults.Add(*p)
		case p != nil:
			return fail(*p)
		case isProgram && badProgram(arg.s) != "":
			return fail(st.problem(kubeletargs.InvalidValue, w.start, "the program %s", badProgram(arg.s)))
		}
		if isProgram && (strings.HasPrefix(arg.s, "$") || strings.Contains(arg.s, "${")) {
			faults.Add(st.problem(kubeletargs.Dropped, w.start, "systemd expands no variable when it looks for the program"))
		}
		if !isProgram || !c.has("@") { // with "@", the next word is argument 0
			c.argv = append(c.argv, argument{arg.s, w.start, w.end})
		}
	}
	if c != nil && len(c.argv) == 0 {
		return fail(st.problem(kubeletargs.Syntax, c.start, `the prefix "@" needs a word after the program`))
	}
	return c, end, nil
}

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
		return "holds " + report.Char(program[unsafe:])
	case strings.HasSuffix(program, "/"), program == ".", program == "..":
		return "is a directory"
	case program[0] != '/' && strings.Contains(program, "/"):
		return "is neither an absolute path nor a bare name"
	case !rootfs.FitsPath(program):
		return "is too long for a path"
	}
	return ""
}

// noteSwallowedText warns of the first of c's arguments that looks like a comment,
// or like the setting on the next line.
func (s *service) noteSwallowedText(c command) {
	for i, arg := range c.argv[1:] {
		written := c.line.s[arg.start:arg.end]
		if written[0] == '#' {
			s.warn(c.line.problem(kubeletargs.Syntax, arg.start, `after ExecStart= a "#" starts no comment, so systemd passes it and the words after it as arguments`))
			return
		}
		if looksLikeSetting(written) && c.line.source(arg.start).Line > c.line.source(c.argv[i].end-1).Line {
			s.warn(c.line.problem(kubeletargs.Syntax, arg.start, "the line above ends in a backslash, so systemd passes this line as arguments"))
			return
		}
	}
}

// looksLikeSetting reports whether word is like Restart=always or [Install], and unlike NAME=value.
func looksLikeSetting(word string) bool {
	key, assigns := assignedName(word)
	return assigns && 'A' <= key[0] && key[0] <= 'Z' && key != strings.ToUpper(key) || word == "[Install]"
}

// onlyCommand returns the service's one command, or refuses the service.
func (s *service) onlyCommand() command {
	switch commands := s.readCommands(); {
	case s.refused:
	case len(commands) == 0:
		s.refuse(kubeletargs.Problem{Code: kubeletargs.Unresolved, Source: kubeletargs.Source{File: s.files[0].name}, Cause: "no ExecStart= gives a command"})
	case len(commands) > 1:
		first, last := commands[0], commands[1]
		s.refuse(last.line.problem(kubeletargs.Duplicate, last.start,
			"this ExecStart= command is added to the one at %s, and systemd refuses more than one unless Type=oneshot; an empty ExecStart= discards those before it",
			place(first.line.source(first.start))))
	default:
		return commands[0]
	}
	return command{}
}
