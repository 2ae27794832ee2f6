package source

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/document"
)

// Fill returns t as a tool that fills in the syntax would leave it, with a token for each unknown value.
//
// A variable's default stands in its place. A line that holds only directives is taken out, so that all
// that they may write remains. Where directives stand within a line, all from the first of them to its last mark is unknown.
func (t Text) Fill(syntax Syntax) Text { return t.fill(t.marksIn(t.Content, syntax), syntax, true) }

// FillWithoutDefaults is [Text.Fill], but takes a variable for unknown though it has a default.
func (t Text) FillWithoutDefaults(syntax Syntax) Text {
	return t.fill(t.marksIn(t.Content, syntax), syntax, false)
}

// FillVariablesBut takes each ${NAME...} and $NAME for unknown, but for the plain uses of the known names.
func (t Text) FillVariablesBut(known map[string]bool) Text {
	const syntax = Variables | BareVariables
	isKnown := func(m mark) bool { return known[strings.Trim(t.Content[m.start+len("$"):m.end], "{}")] }
	return t.fill(slices.DeleteFunc(t.marksIn(t.Content, syntax), isKnown), syntax, false)
}

func (t Text) fill(marks []mark, syntax Syntax, takesDefaults bool) Text {
	if len(marks) == 0 {
		return t
	}
	w := lineWriter{from: t}
	w.content.Grow(len(t.Content))
	f := filler{text: t, syntax: syntax, takesDefaults: takesDefaults}
	var open blocks
	for start, number := 0, 1; start < len(t.Content); {
		end, inLine := lineFrom(t.Content, start, marks)
		marks = marks[len(inLine):]

		starts, ends := open.follow(t.Content, inLine)
		switch isSilent := holdsOnlyDirectives(t.Content, start, end, inLine); {
		case isSilent && starts: // the document before it may go on after it, where it is not known for what it is
			w.part(number, Gap)
		case isSilent && ends:
			w.part(number, Directive)
		case isSilent:
			w.takeOut(number, Guess{Kind: Directive, IsElse: hasElse(t.Content, inLine)})
		default:
			f.defaults = nil
			w.write(number, f.replace(t.Content, start, end, inLine), f.defaults...)
		}
		number += strings.Count(t.Content[start:end], "\n")
		start = end
	}
	return w.text()
}

// lineFrom returns the end of the line that has a start, and the first of the marks as far as they
// stand in it. A line end within a mark ends no line.
func lineFrom(text string, start int, marks []mark) (end int, inLine []mark) {
	lineEnd := func(from int) int {
		if i := strings.IndexByte(text[from:], '\n'); i >= 0 {
			return from + i + 1
		}
		return len(text)
	}
	end = lineEnd(start)
	count := 0
	for ; count < len(marks) && marks[count].start < end; count++ {
		if marks[count].end >= end {
			end = lineEnd(marks[count].end)
		}
	}
	return end, marks[:count]
}

func holdsOnlyDirectives(text string, start, end int, marks []mark) bool {
	for _, m := range marks {
		if m.role != directive || strings.TrimSpace(text[start:m.start]) != "" {
			return false
		}
		start = m.end
	}
	return len(marks) > 0 && strings.TrimSpace(text[start:end]) == ""
}

// A filler replaces marks.
type filler struct {
	text          Text
	syntax        Syntax
	takesDefaults bool
	defaults      []string // the names of the variables whose defaults it took
}

// replace returns text[start:end] with its marks replaced.
func (f *filler) replace(text string, start, end int, marks []mark) string {
	if len(marks) == 0 {
		return text[start:end]
	}
	if first := slices.IndexFunc(marks, func(m mark) bool { return m.role == directive }); first >= 0 {
		marks = append(marks[:first:first], mark{start: marks[first].start, end: marks[len(marks)-1].end})
	}
	var b strings.Builder
	for _, m := range marks {
		b.WriteString(text[start:m.start])
		switch written := text[m.start:m.end]; {
		case m.role == literal:
			b.WriteString(m.text)
		case m.role == fallback && f.takesDefaults:
			name := written[len("${"):]
			f.defaults = append(f.defaults, name[:nameSize(name)])
			b.WriteString(f.value(m.text))
		default:
			b.WriteString(f.text.Placeholder(written))
		}
		start = m.end
	}
	b.WriteString(text[start:end])
	return b.String()
}

// value returns one value with its marks replaced.
func (f *filler) value(text string) string {
	return f.replace(text, 0, len(text), f.text.marksIn(text, f.syntax))
}

// FillValues returns a copy of a tree of t's, with the syntax filled in in each value. It is for
// a tool that runs after the tree was parsed. A value of several lines is a text of its own, and stays.
func (t Text) FillValues(n document.Node, syntax Syntax) document.Node {
	f := filler{text: t, syntax: syntax}
	return t.MapValues(n, func(value string) string {
		if strings.Contains(strings.TrimSpace(value), "\n") {
			return value
		}
		return f.value(value)
	})
}

// MapValues returns a copy of a tree of t's, with each value as change leaves it.
func (t Text) MapValues(n document.Node, change func(string) string) document.Node {
	if n.Kind == document.Scalar {
		n.Text = change(n.Text)
		n.Open = t.IsUnknown(n.Text)
	}
	n.Children = slices.Clone(n.Children)
	for i, child := range n.Children {
		n.Children[i] = t.MapValues(child, change)
	}
	return n
}

// A lineWriter makes a text of another's lines, and keeps track of where each was typed.
type lineWriter struct {
	from     Text
	content  strings.Builder
	table    []int
	guesses  []Guess
	lastSaid int // the file's line of the last one that was neither blank nor a comment
}

// write adds what a line of the old text has become. The defaults of the named variables were taken in it.
func (w *lineWriter) write(number int, line string, defaults ...string) {
	at := w.from.lines.at(number)
	w.content.WriteString(line)
	w.table = append(w.table, at)
	if isStatement(line) {
		w.lastSaid = at
	}
	for _, name := range defaults {
		w.guesses = append(w.guesses, Guess{Kind: Default, Line: at, Near: at, Name: name})
	}
}

// takeOut leaves out a line of the old text.
func (w *lineWriter) takeOut(number int, g Guess) {
	g.Line, g.Near = w.from.lines.at(number), w.lastSaid
	w.guesses = append(w.guesses, g)
}

// part leaves out a line that starts or ends a definition.
func (w *lineWriter) part(number int, kind GuessKind) {
	at := w.from.lines.at(number)
	w.guesses = append(w.guesses, Guess{Kind: kind, Line: at, Near: w.lastSaid, Parts: true})
	w.lastSaid = at
}

func (w *lineWriter) text() Text {
	const byteOrderMark = "\uFEFF"
	t := w.from.withGuesses(w.guesses)
	t.Content, t.saved = w.content.String(), ""
	if strings.HasPrefix(w.from.saved, byteOrderMark) { // which a template's tool passes on
		t.saved = byteOrderMark + t.Content
	}
	if w.table != nil {
		t.lines = lineMap{table: w.table}
	}
	return t
}

// isStatement reports whether a line is neither blank nor a comment.
func isStatement(line string) bool {
	line = strings.TrimSpace(line)
	return line != "" && line[0] != '#'
}
