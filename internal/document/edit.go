package document

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// maxPasses bounds the passes of one edit. A change inside an anchor also changes
// its aliases, and the next pass writes out what those held before.
const maxPasses = 4

// Edit returns data, whose first document is a map in YAML or JSON, changed so that it holds want.
// The entries that do not change keep their bytes and their order, new ones go at the end of
// their map, and every comment stays. The result is read back before it is returned.
func Edit(data []byte, want Node) ([]byte, error) {
	edited, err := edit(WithoutLoneCR(data), want)
	if bytes.Contains(data, []byte("\r")) && !bytes.Contains(data, []byte("\n")) {
		edited = bytes.ReplaceAll(edited, []byte("\n"), []byte("\r"))
	}
	return edited, err
}

// WithoutLoneCR returns data with LF for each CR that ends a line by itself. YAML and
// JSON read the two alike, and lines can then be counted by LF. UTF-16 is left as it is.
func WithoutLoneCR(data []byte) []byte {
	if !bytes.Contains(data, []byte("\r")) || !utf8.Valid(data) {
		return data
	}
	return []byte(strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(string(data)))
}

func edit(original []byte, want Node) ([]byte, error) {
	data := original
	for range maxPasses {
		old, err := parseFirst(data)
		if err != nil || old.Kind != Map {
			break
		}
		if old.Equal(want) {
			if LostComments(original, data) != nil {
				break
			}
			return data, nil
		}
		text, hasMark := strings.CutPrefix(string(data), byteOrderMark)
		edited, ok := editText(text, old, want)
		if !ok {
			break
		}
		if hasMark {
			edited = byteOrderMark + edited
		}
		data = []byte(edited)
	}
	return nil, report.Errorf(kubeletargs.CannotCarry,
		"the file cannot be edited without changing something else in it; "+
			"it must be UTF-8, with no U+0085, U+2028 or U+2029, and no anchor on a value that changes")
}

func parseFirst(data []byte) (Node, error) {
	if IsJSON(data) {
		return ParseJSON(data)
	}
	n, _, err := ParseFirstYAML(data)
	return n, err
}

// An editor copies a text from start to end, and replaces parts of it on the way.
type editor struct {
	text     string
	newline  string
	lines    []int // the offset of each line, and then of the end
	comments []comment
	out      bytes.Buffer
	copied   int // how much of text is dealt with
}

func editText(text string, old, want Node) (string, bool) {
	e := editor{text: text, newline: "\n", comments: findComments(text)}
	if strings.Contains(text, "\r\n") {
		e.newline = "\r\n"
	}
	if IsJSON([]byte(text)) {
		e.editFlow(strings.IndexByte(text, '{'), old, want)
		return e.finish(), true
	}
	// The library also counts these as line ends, and reads UTF-16, which has NUL.
	if strings.ContainsAny(text, "\x00\u0085\u2028\u2029") {
		return "", false
	}
	var doc yaml.Node
	if yaml.Unmarshal([]byte(text), &doc) != nil {
		return "", false
	}
	e.lines = []int{0}
	for line := range strings.Lines(text) {
		e.lines = append(e.lines, e.lines[len(e.lines)-1]+len(line))
	}
	e.editMap(doc.Content[0], old, want, endOfDocument(text, doc.Line))
	return e.finish(), true
}

func (e *editor) replace(start, end int, with string) {
	e.copyUpTo(start)
	e.out.WriteString(strings.ReplaceAll(with, "\n", e.newline))
	e.copied = max(end, e.copied)
}

func (e *editor) copyUpTo(offset int) {
	text, written := e.text[e.copied:max(offset, e.copied)], e.out.Bytes()
	if strings.HasPrefix(text, "#") && len(written) > 0 && written[len(written)-1] > ' ' {
		e.out.WriteByte(' ') // a comment may touch a quote or a comma, but would be part of a bare value
	}
	e.out.WriteString(text)
}

func (e *editor) finish() string {
	e.copyUpTo(len(e.text))
	return e.out.String()
}

// line returns a line, counted from 1, without its end.
func (e *editor) line(number int) string {
	return strings.TrimRight(e.text[e.lines[number-1]:e.lines[number]], "\r\n")
}

// offset returns where a node starts. The library counts columns in characters.
func (e *editor) offset(y *yaml.Node) int {
	column := 1
	for i := range e.line(y.Line) {
		if column == y.Column {
			return e.lines[y.Line-1] + i
		}
		column++
	}
	return e.lines[y.Line-1] + len(e.line(y.Line))
}

// editMap edits a map that ends before the given line.
func (e *editor) editMap(m *yaml.Node, old, want Node, end int) {
	if m.Style&yaml.FlowStyle != 0 {
		start := e.offset(m) // which may be that of an anchor or a tag
		for start < len(e.text) && e.text[start] != '{' {
			start = e.skipComment(start) + 1
		}
		e.editFlow(start, old, want)
		return
	}
	indent := strings.Repeat(" ", m.Content[0].Column-1)
	oldIndex, wantIndex := old.ByKey(), want.ByKey()
	written := map[string]bool{}
	last := 0
	for i := 0; i < len(m.Content); i += 2 {
		key, next := m.Content[i], end
		if i+2 < len(m.Content) {
			next = m.Content[i+2].Line
		}
		last = e.lastLine(key, next)
		before, isData := oldIndex[key.Value]
		after, stays := wantIndex[key.Value]
		written[key.Value] = true
		switch {
		case !isData: // "<<"
		case !stays:
			e.replaceLines(key.Line, last, indent, "")
		case !old.Children[before].Equal(want.Children[after]):
			e.editEntry(key, m.Content[i+1], old.Children[before], want.Children[after], last)
		}
	}
	added := Object()
	for _, child := range want.Children {
		i, inherited := oldIndex[child.Key]
		if !written[child.Key] && (!inherited || !old.Children[i].Equal(child)) {
			added.Children = append(added.Children, child)
		}
	}
	if added.Children == nil {
		return
	}
	e.replace(e.lines[last], e.lines[last], "")
	if !bytes.HasSuffix(e.out.Bytes(), []byte("\n")) && e.out.Len() > 0 {
		e.out.WriteString(e.newline)
	}
	e.replace(e.lines[last], e.lines[last], indented(added, indent))
}

// lastLine returns the last line of the entry with the key, which ends before the line next.
// Blank lines, and comments that are indented no further than the key, belong to what follows.
func (e *editor) lastLine(key *yaml.Node, next int) int {
	last := next - 1
	for ; last > key.Line; last-- {
		line := e.line(last)
		content := strings.TrimLeft(line, " \t")
		if content != "" && (content[0] != '#' || len(line)-len(content) >= key.Column) {
			break
		}
	}
	return max(last, key.Line)
}

func (e *editor) editEntry(key, value *yaml.Node, old, want Node, last int) {
	isFlow := value.Style&yaml.FlowStyle != 0
	switch {
	case value.Kind == yaml.MappingNode && len(value.Content) > 0 && want.Kind == Map && (isFlow || len(want.Children) > 0):
		e.editMap(value, old, want, last+1)
	case e.isDashedList(value) && len(value.Content) == len(old.Children) && want.Kind == List && len(want.Children) > 0:
		e.editList(key, value, old, want, last)
	case value.Kind == yaml.ScalarNode && old.Kind == Scalar && want.Kind == Scalar && value.Line == last:
		e.replaceScalar(value, want)
	default:
		indent := strings.Repeat(" ", key.Column-1)
		e.replaceLines(key.Line, last, indent, indented(Object(want), indent))
	}
}

// replaceScalar replaces a scalar that ends on the line where it starts.
func (e *editor) replaceScalar(value *yaml.Node, want Node) {
	start, end := e.offset(value), e.lines[value.Line-1]+len(e.line(value.Line))
	if comments := e.commentsIn(start, end); len(comments) > 0 {
		end = comments[0].offset
	}
	end = start + len(strings.TrimRight(e.text[start:end], " \t"))
	e.replace(start, end, strings.TrimSuffix(want.YAML(), "\n"))
}

// replaceLines replaces whole lines. Their comments go before the new text.
func (e *editor) replaceLines(first, last int, indent, with string) {
	e.replace(e.lines[first-1], e.lines[last], e.commentsOn(first, last, indent)+with)
}

// commentsOn returns the comments of some lines, each as a line of its own.
func (e *editor) commentsOn(first, last int, indent string) string {
	var b strings.Builder
	for _, c := range e.commentsIn(e.lines[first-1], e.lines[last]) {
		b.WriteString(indent + c.text + "\n")
	}
	return b.String()
}

func indented(n Node, indent string) string { return string(n.appendYAML([]byte(indent), indent)) }
