// Package source turns files, and the texts within them, into trees that have lines
// and placeholders. It knows languages, and no installer.
//
// Each [Text] knows on which lines of its file it was typed, however deeply it lies in
// YAML, MIME, base64 or a script. A placeholder passes through parsers as a token of
// letters and digits, and all the texts of a file share one budget.
package source

import (
	"net/textproto"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/hole"
)

// A File is what was read from under one name.
type File struct {
	Name string
	Data []byte
	// Unseen says why there is no Data, as in "is a link".
	Unseen string
}

// A Text is a file, or a text within one. It is a value: methods return new texts.
type Text struct {
	// Content has plain line ends and no byte-order mark.
	Content string
	// Name is the file's name or, for a text within one, the path on a node or the key that it is given.
	Name string
	// MediaType and Header are set for a part of a MIME message.
	MediaType string
	Header    textproto.MIMEHeader
	// Unseen says why the content is not known, as in "is a link". It is empty if it is known.
	Unseen string

	file    string
	saved   string // the content as it was saved, if that differs
	lines   lineMap
	guesses []Guess // in order of line
	depth   int     // how many texts lie around it
	*shared
}

// shared is what the texts of one file, or of a file and its drop-ins, have in common.
type shared struct {
	budget
	whole string     // all of the content, in which no token may be found
	mask  *hole.Mask // nil until there is a placeholder
	nodes uint32     // that have been given an ID
}

// Open returns the text of each file. The texts are read together, and so share their tokens and their budget.
func Open(files ...File) []Text {
	all := new(shared)
	texts := make([]Text, len(files))
	contents := make([]string, len(files))
	for i, f := range files {
		t := Text{Name: f.Name, Unseen: f.Unseen, file: f.Name, lines: lineMap{first: 1}, shared: all}
		texts[i] = t.holding(string(f.Data))
		contents[i] = texts[i].Content
	}
	all.whole = strings.Join(contents, "")
	all.budget = budgetFor(len(all.whole))
	return texts
}

// holding returns t with the content that was saved as the given bytes.
func (t Text) holding(saved string) Text {
	t.Content, t.saved = Decode(saved), ""
	if t.Content != saved {
		t.saved = saved
	}
	return t
}

// Decode returns bytes as text: from UTF-16 if they have such a byte-order mark, with no mark, and with plain line ends.
func Decode(saved string) string {
	// The decoder replaces what it cannot decode, and so never fails.
	decoded, _, _ := transform.String(unicode.BOMOverride(transform.Nop), saved)
	return strings.ReplaceAll(decoded, "\r\n", "\n")
}

// AsSaved returns the content with the byte-order mark and line ends that it was saved
// with. It is for a reader that knows what its real program makes of those.
func (t Text) AsSaved() string {
	if t.saved != "" {
		return t.saved
	}
	return t.Content
}

// IsFile reports whether t lies within no other text.
func (t Text) IsFile() bool { return t.depth == 0 }

// At returns the place in the file of a line of the content, counted from 1.
func (t Text) At(line int) kubeletargs.Source {
	return kubeletargs.Source{File: t.file, Line: t.lines.at(line)}
}

// Place restates a source within the content as one within the file.
func (t Text) Place(inner kubeletargs.Source) kubeletargs.Source {
	at := t.At(inner.Line)
	at.Path = inner.Path
	return at
}

// Part returns the piece of t that starts on a line of the content.
func (t Text) Part(line int, content string) Text {
	return t.part(t.lines.from(line), content)
}

func (t Text) part(lines lineMap, content string) Text {
	t.lines, t.Content, t.saved = lines, content, ""
	t.guesses = t.GuessesIn(Lines{First: lines.at(1), Last: lines.at(1 + strings.Count(content, "\n"))})
	return t
}

// inner returns a text that lies within t, and counts it against the budget. Past that, it is empty.
func (t Text) inner(lines lineMap, content string) Text {
	t = t.part(lines, content)
	t.Name, t.MediaType, t.Header = "", "", nil
	t.depth++
	if t.depth > maxDepth {
		t.Exceed(1)
	}
	if !t.Spend(len(content)) {
		t.Content = ""
	}
	return t
}

// In returns the text in a scalar of t's tree. If it is quoted or folded, all of it stands on the scalar's line.
func (t Text) In(scalar document.Node) Text {
	if scalar.Block {
		return t.inner(t.lines.after(scalar.Line), scalar.Text)
	}
	return t.inner(oneLine(scalar.Line), scalar.Text)
}

// Named returns t under a name, which may say what it is.
func (t Text) Named(name string) Text {
	t.Name = name
	return t
}
