package units

import (
	"iter"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// An entry is a line of an environment file, with those that continue it: an
// assignment, a comment, or something that systemd skips.
type entry struct {
	text           // as written, without its line end
	start   int    // its offset in the file
	key     string // not yet checked
	assigns bool
	value   text

	openQuote int    // the offset of a quote that is never closed, or 0
	misread   string // how systemd reads the value otherwise than a shell would
	misreadAt int
}

// entries returns the entries of an environment file.
func entries(file, content string) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		sc := envScanner{s: content, line: 1}
		for sc.i < len(content) {
			if isBlank(content[sc.i]) {
				sc.next()
			} else if !yield(sc.entry(file)) {
				return
			}
		}
	}
}

// An envScanner is a position in an environment file.
type envScanner struct {
	s       string
	i, line int
	e       entry  // the one being read
	value   []byte // its value so far
}

func (sc *envScanner) more() bool { return sc.i < len(sc.s) }

func (sc *envScanner) inLine() bool { return sc.more() && sc.s[sc.i] != '\n' && sc.s[sc.i] != '\r' }

// next consumes a byte.
func (sc *envScanner) next() byte {
	c := sc.s[sc.i]
	sc.i++
	if c == '\n' || c == '\r' && !strings.HasPrefix(sc.s[sc.i:], "\n") {
		sc.newLine()
	}
	return c
}

func (sc *envScanner) newLine() {
	sc.line++
	if sc.e.line > 0 { // within an entry
		sc.e.breaks = append(sc.e.breaks, lineBreak{sc.i - sc.e.start, sc.line})
		sc.e.value.breaks = append(sc.e.value.breaks, lineBreak{len(sc.value), sc.line})
	}
}

func (sc *envScanner) entry(file string) entry {
	here := text{file: file, line: sc.line}
	sc.e, sc.value = entry{text: here, value: here, start: sc.i}, sc.value[:0]
	if isComment(sc.s[sc.i:]) {
		for sc.inLine() {
			if sc.next() == '\\' && sc.more() { // continues a comment, before systemd 254
				sc.next()
			}
		}
	} else {
		sc.next() // part of the key, even if it is "="
		for sc.inLine() && sc.s[sc.i] != '=' {
			sc.next()
		}
		sc.e.key = strings.TrimRight(sc.s[sc.e.start:sc.i], blanks)
		sc.e.assigns = sc.inLine()
		if sc.e.assigns {
			sc.next()
			sc.readValue()
		}
	}
	e := sc.e
	e.s, e.value.s = sc.s[e.start:sc.i], string(sc.value)
	sc.e = entry{}
	return e
}

// readValue reads any number of quoted parts, then an unquoted one.
func (sc *envScanner) readValue() {
	for quoted := false; ; quoted = true {
		from := sc.i
		for sc.inLine() && isBlank(sc.s[sc.i]) {
			sc.next()
		}
		if !sc.inLine() {
			return
		}
		c := sc.s[sc.i]
		if quoted && sc.i > from && c != '#' {
			sc.misread("systemd drops the space after a closing quote, and joins what follows to the value")
		}
		if c != '"' && c != '\'' {
			sc.readUnquoted(quoted)
			return
		}
		sc.readQuoted()
	}
}

func (sc *envScanner) readQuoted() {
	sc.e.openQuote = sc.i - sc.e.start
	quote := sc.next()
	for sc.more() {
		if sc.s[sc.i-1] == '\n' && strings.HasPrefix(strings.TrimLeft(sc.s[sc.i:], " \t"), "#") {
			sc.misread(`between quotes a "#" starts no comment, so systemd takes this line as part of the value`)
		}
		switch c := sc.next(); {
		case c == quote:
			sc.e.openQuote = 0
			return
		case c != '\\' || quote == '\'':
			sc.value = append(sc.value, c)
		case !sc.more():
		case kinds[sc.s[sc.i]]&inFileDouble.backslashed != 0:
			sc.value = append(sc.value, sc.next())
		case sc.s[sc.i] == '\n':
			sc.next()
		default:
			sc.value = append(sc.value, c)
		}
	}
}

func (sc *envScanner) readUnquoted(afterQuotes bool) {
	keep := len(sc.value) // all but trailing blanks
	var quote byte        // one that $NAME will take as open
	for sc.inLine() {
		switch c := sc.s[sc.i]; {
		case c == '#' && quote == 0 && isBlank(sc.s[sc.i-1]):
			sc.misread(`systemd takes a "#" after a value, and the comment that it starts, as part of the value`)
		case c != '"' && c != '\'':
		case afterQuotes:
			sc.misread("systemd keeps this quote in the value, since quotes count only at its start")
		case quote == 0:
			quote = c
		case quote == c:
			quote = 0
		}
		c := sc.next()
		switch {
		case c != '\\':
			sc.value = append(sc.value, c)
		case sc.inLine():
			sc.value = append(sc.value, sc.next())
		case sc.more():
			sc.next() // of CRLF only the CR, so the value ends all the same
		}
		if !isBlank(c) {
			keep = len(sc.value)
		}
	}
	sc.value = sc.value[:keep]
}

func (sc *envScanner) misread(how string) {
	if sc.e.misread == "" {
		sc.e.misread, sc.e.misreadAt = how, sc.i-sc.e.start
	}
}

// unloadable returns the problem for which systemd takes nothing from an
// environment file, if there is one.
func unloadable(file, content string) *kubeletargs.Problem {
	if indexNotText(content) < 0 {
		return nil
	}
	for e := range entries(file, content) {
		at := strings.IndexByte(e.s, 0)
		if at < 0 && e.assigns && (indexNotText(e.key) >= 0 || indexNotText(e.value.s) >= 0) {
			at = max(indexNotText(e.s), 0)
		}
		if at >= 0 {
			p := e.problem(kubeletargs.Syntax, at, "systemd reads nothing from an environment file that holds %s", report.Char(e.s[at:]))
			if isUTF16(content) {
				p.Cause = "systemd reads nothing from an environment file in UTF-16"
			}
			return &p
		}
	}
	return nil
}

// readEnvironmentFile assigns the variables of a file that systemd can load.
func (s *service) readEnvironmentFile(file, content string) {
	var above entry   // the last proper assignment
	adjacent := false // no other entry lies between that and e
	for e := range entries(file, content) {
		s.noteSwallowed(e)
		if e.assigns && isName(e.key) {
			s.assignEntry(e)
			above, adjacent = e, true
			continue
		}
		if !isComment(strings.TrimPrefix(e.s, bom)) && strings.Trim(e.s, bom+blanks) != "" {
			s.noteSkipped(e, above, adjacent)
		}
		adjacent = false
	}
}

func (s *service) assignEntry(e entry) {
	switch {
	case e.openQuote > 0:
		s.note(e.problem(kubeletargs.Syntax, e.openQuote, "a quote in %s is never closed, so systemd takes the rest of the file as its value", s.called(e.key)), s.used[e.key])
	case e.misread != "":
		s.note(e.problem(kubeletargs.Dropped, e.misreadAt, "%s: %s", s.called(e.key), e.misread), s.used[e.key])
	}
	s.assign(&variable{name: e.key, value: e.value, in: e.text, end: len(e.s)}, true)
}

// swallowed returns the offset and name of each later line of e that looks like an assignment.
func (e entry) swallowed() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for _, b := range e.breaks {
			line := strings.TrimLeft(e.s[b.offset:], " \t")
			if name := leadingName(line); isName(name) && strings.HasPrefix(line[len(name):], "=") && !yield(len(e.s)-len(line), name) {
				return
			}
		}
	}
}

func (s *service) noteSwallowed(e entry) {
	for at, name := range e.swallowed() {
		if !s.used[name] {
			continue
		}
		cause := "a quote or backslash carries the value of line %d on into it"
		if !e.assigns {
			cause = "a backslash carries the comment of line %d on into it, before systemd 254"
		}
		s.fail(e.problem(kubeletargs.Dropped, at, "this line does not set %s: "+cause, report.Clip(name), e.line))
	}
}

// noteSkipped reports an entry that systemd skips. One that starts like a flag
// is taken for a lost part of the assignment above.
func (s *service) noteSkipped(e, above entry, adjacent bool) {
	why := "it is not NAME=value, where " + nameRule
	name := s.mentioned(strings.TrimLeft(e.key, "${"))
	matters := name != "" && (e.value.s != "" || !e.assigns && e.key != "export "+name)
	switch {
	case strings.HasPrefix(e.s, bom):
		why = "it starts with " + report.Char(bom)
	case leadingName(e.key) == "export":
		why = `"export" is for shells, and an environment file has only NAME=value`
	case name != "":
		if e.s[0] > '~' {
			why = "it starts with " + report.Char(e.s)
		}
	case adjacent && strings.HasSuffix(strings.TrimRight(above.s, blanks), `\`):
		name, matters = above.key, s.used[above.key]
		why = "the backslash above continues nothing, because a space or the CR of a CRLF line end follows it"
	case strings.HasPrefix(strings.TrimLeft(e.s, `"'`), "-"):
		name, matters = above.key, s.used[above.key] || above.key == ""
	}
	s.note(ignoredLine(e.text, s.called(name), why), matters)
}
