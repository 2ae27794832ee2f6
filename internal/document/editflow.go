package document

import (
	"bytes"
	"encoding/json"
	"strings"
)

// A flowEntry is a key and its value within { }, as offsets.
type flowEntry struct {
	start, value, end int
	comma             int // that of the comma which follows, or -1
}

// scanFlow returns the entries of the well-formed map, in JSON or YAML, whose "{" is at open.
func (e *editor) scanFlow(open int) []flowEntry {
	text := e.text
	var entries []flowEntry
	var current *flowEntry
	depth, previous := 0, byte('{') // previous is the last byte that was not blank or a comment
	for i := open + 1; i < len(text); i++ {
		c := text[i]
		switch {
		case c <= ' ':
			continue
		case c == '#' && len(e.commentsIn(i, i+1)) > 0:
			i = e.skipComment(i)
			continue
		case depth == 0 && c == '}':
			return entries
		case depth == 0 && c == ',' && current != nil:
			current.comma, current, previous = i, nil, c
			continue
		case current == nil:
			entries = append(entries, flowEntry{start: i, value: -1, comma: -1})
			current = &entries[len(entries)-1]
		case current.value < 0 && previous == ':' && (text[i-1] <= ' ' || text[i-2] == '"' || c == '{' || c == '['):
			current.value = i
		}
		switch {
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		case (c == '"' || c == '\'') && strings.IndexByte("{[,:'", previous) >= 0:
			i = closingQuote(text, i)
		}
		current.end, previous = i+1, c
	}
	return entries
}

func closingQuote(text string, open int) int {
	for i := open + 1; i < len(text); i++ {
		if text[i] == text[open] {
			return i
		}
		if text[i] == '\\' && text[open] == '"' {
			i++
		}
	}
	return len(text) - 1
}

// editFlow edits the map whose "{" is at open. What it writes is JSON, which is also YAML.
func (e *editor) editFlow(open int, old, want Node) {
	entries := e.scanFlow(open)
	if len(entries) != len(old.Children) {
		return // it has a "<<" key, and the caller will find that nothing changed
	}
	oldIndex, wantIndex := old.ByKey(), want.ByKey()
	var added []Node
	for _, child := range want.Children {
		if _, exists := oldIndex[child.Key]; !exists {
			added = append(added, child)
		}
	}
	remaining := len(want.Children) // the entries that are still to come
	for i, entry := range entries {
		after, stays := wantIndex[old.Children[i].Key]
		if !stays {
			e.removeFlowEntry(entry)
			continue
		}
		if !old.Children[i].Equal(want.Children[after]) {
			e.editFlowEntry(entry, old.Children[i], want.Children[after])
		}
		remaining--
		switch isLast := i == len(entries)-1; {
		case remaining > 0 && entry.comma < 0:
			e.replace(entry.end, entry.end, ",")
		case remaining == 0 && entry.comma >= 0 && !isLast:
			e.replace(entry.comma, entry.comma+1, "")
		}
	}
	e.addFlowEntries(open, entries, added)
}

// indentAt returns the blanks before offset, and whether they are all that its line has before it.
func (e *editor) indentAt(offset int) (indent string, startsLine bool) {
	start := offset
	for start > 0 && (e.text[start-1] == ' ' || e.text[start-1] == '\t') {
		start--
	}
	return e.text[start:offset], start > 0 && e.text[start-1] == '\n'
}

// keptComments returns the comments from an offset to an entry's end, as lines that go before the entry.
func (e *editor) keptComments(entry flowEntry, from int) string {
	indent, _ := e.indentAt(entry.start)
	var b strings.Builder
	for _, c := range e.commentsIn(from, entry.end) {
		b.WriteString(" " + c.text + "\n" + indent)
	}
	return b.String()
}

func (e *editor) removeFlowEntry(entry flowEntry) {
	start := entry.start
	indent, startsLine := e.indentAt(start)
	comments := e.keptComments(entry, start)
	if comments == "" {
		start -= len(indent)
		rest := strings.TrimPrefix(strings.TrimLeft(e.text[entry.end:], " \t"), ",")
		if endsLine := strings.HasPrefix(rest, e.newline); startsLine && endsLine {
			start -= len(e.newline)
		}
	}
	e.replace(start, entry.end, comments)
	if entry.comma >= 0 {
		e.replace(entry.comma, entry.comma+1, "")
	}
}

func (e *editor) editFlowEntry(entry flowEntry, old, want Node) {
	indent, startsLine := e.indentAt(entry.start)
	switch {
	case entry.value < 0:
		e.replace(entry.start, entry.end, e.keptComments(entry, entry.start)+flowEntryText(want, indent, startsLine))
	case e.text[entry.value] == '{' && len(old.Children) > 0 && want.Kind == Map:
		e.editFlow(entry.value, old, want)
	default:
		e.replace(entry.start, entry.start, e.keptComments(entry, entry.value))
		e.replace(entry.value, entry.end, flowText(want, indent, startsLine))
	}
}

func (e *editor) addFlowEntries(open int, entries []flowEntry, added []Node) {
	at, gap := open+1, " "
	indent, startsLine := "", false
	if len(entries) > 0 {
		last := entries[len(entries)-1]
		at = max(last.end, last.comma+1)
		indent, startsLine = e.indentAt(last.start)
	}
	if startsLine {
		gap = "\n" + indent
		// A comment stays on the line of the entry that it follows.
		if rest, _, _ := strings.Cut(e.text[at:], e.newline); strings.HasPrefix(strings.TrimSpace(rest), "#") {
			at += len(rest)
		}
	}
	texts := make([]string, len(added))
	for i, child := range added {
		texts[i] = gap + flowEntryText(child, indent, startsLine)
	}
	e.replace(at, at, strings.Join(texts, ","))
}

func flowEntryText(n Node, indent string, onManyLines bool) string {
	return string(String(n.Key).JSON()) + ": " + flowText(n, indent, onManyLines)
}

func flowText(n Node, indent string, onManyLines bool) string {
	var b bytes.Buffer
	if !onManyLines || json.Indent(&b, n.JSON(), indent, "  ") != nil {
		return string(n.JSON())
	}
	return b.String()
}
