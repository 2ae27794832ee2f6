package units

import (
	"iter"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A piece is a part of an argument: some text, or the name of a variable.
type piece struct {
	s    string
	kind pieceKind
}

func (p piece) isVariable() bool {
	return (p.kind == splitVariable || p.kind == wholeVariable) && isName(p.s)
}

type pieceKind int

const (
	literal       pieceKind = iota
	splitVariable           // $NAME, as a whole word
	wholeVariable           // ${NAME}
	unexpanded              // literal, though a shell would expand it: a=$NAME, ${NAME:-b}
)

// pieces returns the parts of one of c's arguments.
func (c command) pieces(arg argument) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		s := arg.s
		switch {
		case c.has(":"):
			yield(piece{s, literal})
		case strings.HasPrefix(s, "$") && !strings.HasPrefix(s, "${") && !strings.HasPrefix(s, "$$"):
			yield(piece{s[1:], splitVariable})
		default:
			for s != "" {
				p, size := nextPiece(s)
				if !yield(p) {
					return
				}
				s = s[size:]
			}
		}
	}
}

func nextPiece(s string) (p piece, size int) {
	switch dollar := strings.IndexByte(s, '$'); {
	case dollar < 0:
		return piece{s, literal}, len(s)
	case dollar > 0:
		return piece{s[:dollar], literal}, dollar
	case strings.HasPrefix(s, "$$"):
		return piece{"$", literal}, 2
	case !strings.HasPrefix(s, "${"):
		name := leadingName(s[1:])
		if !isName(name) {
			return piece{"$", literal}, 1
		}
		return piece{s[:1+len(name)], unexpanded}, 1 + len(name)
	}
	switch end := strings.IndexAny(s, ":}"); {
	case end < 0:
		return piece{s, unexpanded}, len(s)
	case s[end] == ':':
		return piece{s[:end+1], unexpanded}, end + 1
	default:
		return piece{s[2:end], wholeVariable}, end + 1
	}
}

// references returns the name of each variable that c expands, with its argument.
func (c command) references() iter.Seq2[string, argument] {
	return func(yield func(string, argument) bool) {
		for _, arg := range c.argv {
			for p := range c.pieces(arg) {
				if p.isVariable() && !yield(p.s, arg) {
					return
				}
			}
		}
	}
}

// expand returns the arguments of c, or nil if systemd would pass none.
func (s *service) expand(c command) []kubeletargs.Word {
	argv := make([]kubeletargs.Word, 0, len(c.argv))
	size := 0
	for _, arg := range c.argv {
		done := len(argv)
		argv = s.appendArgument(argv, c, arg)
		for _, w := range argv[done:] {
			size += len(w.Text) + 1 + pointerSize
			if cause := pastLimit(len(w.Text), size); cause != "" {
				s.refuse(c.line.problem(kubeletargs.Limit, arg.start, "an argument %s", cause))
				return nil
			}
		}
	}
	if len(argv) == 0 {
		s.refuse(c.line.problem(kubeletargs.Unresolved, c.start, "the command expands to nothing"))
		return nil
	}
	return argv
}

// appendArgument appends the words to which arg expands. A word is placed where
// the first variable in it was set, since that is where its value was written.
func (s *service) appendArgument(argv []kubeletargs.Word, c command, arg argument) []kubeletargs.Word {
	w := kubeletargs.Word{Source: c.line.source(arg.start)}
	if !strings.Contains(arg.s, "$") {
		w.Text = arg.s
		return append(argv, w)
	}
	var b strings.Builder
	placed, warned := false, false
	for p := range c.pieces(arg) {
		switch p.kind {
		case splitVariable:
			if v := s.lookUp(c, arg, p.s); v != nil {
				return append(argv, s.split(v)...)
			}
			return argv
		case wholeVariable:
			v := s.lookUp(c, arg, p.s)
			if v == nil {
				continue
			}
			if !placed && v.value.s != "" {
				w.Source, placed = v.value.source(0), true
			}
			if len(arg.s) == len("${}")+len(p.s) && strings.HasPrefix(v.value.s, "-") && strings.Contains(v.value.s, " -") {
				s.fail(c.line.problem(kubeletargs.Dropped, arg.start, "${%s} passes all its flags as one argument; $%[1]s would split them", report.Clip(p.s)))
			}
			p.s = v.value.s
		case unexpanded:
			if !warned {
				s.noteUnexpanded(c, arg, p.s)
				warned = true
			}
		}
		b.WriteString(p.s)
		if b.Len() > report.MaxArg { // the caller refuses it
			break
		}
	}
	w.Text = b.String()
	return append(argv, w)
}

// noteUnexpanded reports a reference that systemd passes on as it stands. Outside
// a flag that is ordinary, since the argument may be a script for a shell.
func (s *service) noteUnexpanded(c command, arg argument, reference string) {
	name := leadingName(strings.TrimLeft(reference, "${"))
	at := arg.start + max(strings.Index(c.line.s[arg.start:arg.end], reference), 0)
	p := c.line.problem(kubeletargs.Dropped, at, `systemd passes a "$" on as it stands: within a word it expands only ${NAME}, with no default`)
	if s.vars[name] != nil {
		p.Cause += ", so write ${" + report.Clip(name) + "}"
	}
	p.Flag = flagName(arg.s)
	s.note(p, strings.HasPrefix(arg.s, "-") && (s.vars[name] != nil || s.alone() || strings.HasPrefix(reference, "${")))
}

// lookUp returns the variable for a reference in arg, or nil if there is none.
func (s *service) lookUp(c command, arg argument, name string) *variable {
	if !isName(name) {
		s.fail(c.line.problem(kubeletargs.Dropped, arg.start, `what follows "$" is not just a name, so systemd expands it to nothing; write ${NAME} within a word, or "$$" for a dollar sign`))
	}
	return s.vars[name]
}

// noteUnset reports, once each, the variables that c expands and no file sets.
// Installers leave many such places to fill, so those share one warning.
func (s *service) noteUnset(c command) {
	var unset []string
	var first argument
	seen := map[string]bool{}
	for name, arg := range c.references() {
		if s.vars[name] != nil || seen[name] || s.report.Full() {
			continue
		}
		seen[name] = true
		switch {
		case s.alone():
			s.fail(c.line.problem(kubeletargs.Unresolved, arg.start, "%s", s.notAssigned(name)))
		case s.passed[name] || setByManager(name):
			s.fail(c.line.problem(kubeletargs.Unresolved, arg.start, "%s comes from systemd itself, so the files do not say its value", report.Clip(name)))
		case unset == nil:
			unset, first = []string{name}, arg
		default:
			unset = append(unset, name)
		}
	}
	if len(unset) == 1 {
		s.warn(c.line.problem(kubeletargs.Unused, first.start, "%s is not set, and expands to nothing", listNames(unset)))
	} else if len(unset) > 1 {
		s.warn(c.line.problem(kubeletargs.Unused, first.start, "these variables are not set, and expand to nothing: %s", listNames(unset)))
	}
}

// setByManager reports whether systemd may give a service the variable unasked.
func setByManager(name string) bool {
	switch name {
	case "PATH", "LANG", "HOME", "USER", "LOGNAME", "SHELL", "TERM", "INVOCATION_ID", "JOURNAL_STREAM",
		"SYSTEMD_EXEC_PID", "NOTIFY_SOCKET", "WATCHDOG_PID", "WATCHDOG_USEC", "LISTEN_PID", "LISTEN_FDS", "LISTEN_FDNAMES",
		"RUNTIME_DIRECTORY", "STATE_DIRECTORY", "CACHE_DIRECTORY", "LOGS_DIRECTORY", "CONFIGURATION_DIRECTORY", "CREDENTIALS_DIRECTORY":
		return true
	}
	return false
}

// split returns the words of $NAME. It does the work, and reports, once.
func (s *service) split(v *variable) []kubeletargs.Word {
	if v.words != nil {
		return v.words
	}
	v.words = make([]kubeletargs.Word, 0, strings.Count(v.value.s, " -")+1)
	reported := false
	for w := range v.value.words(0, unescapeValue) {
		v.words = append(v.words, kubeletargs.Word{Text: w.s, Source: w.source(0)})
		var p kubeletargs.Problem
		switch {
		case w.openQuote >= 0:
			p = v.problemAt(w.openQuote, "a quote in %s is never closed, so systemd removes it and passes the rest as one argument", report.Clip(v.name))
		case w.badEscape >= 0 && !reported:
			p = v.problemAt(w.badEscape, "%s", lostBackslash(v.name, v.value.s[w.badEscape:]))
			reported = true
		default:
			continue
		}
		p.Flag = flagName(w.s)
		s.fail(p)
	}
	return v.words
}

// lostBackslash says what is wrong with the backslash that starts s, in the named variable.
func lostBackslash(name, s string) string {
	name = report.Clip(name)
	switch {
	case strings.HasPrefix(s, "\\\r\n"):
		return "a backslash in " + name + " continues no line, because the CR (U+000D) of a CRLF line end follows it; save the file with LF line ends"
	case blanksEndLine(s[1:]):
		return "a backslash in " + name + " continues no line, because a space follows it, which systemd passes on"
	}
	return escapeName(s) + " in " + name + " loses its backslash when systemd splits the variable"
}
