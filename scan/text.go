package scan

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"io"
	"iter"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/document"
)

// A site is what is known of the surroundings of a text or an object.
type site struct {
	file    string
	name    string // of the object around it, if any
	version string // of its Kubernetes, if it names one
	windows bool
	jinja   bool // cloud-init fills in Jinja
	depth   int  // of texts within texts

	// unknownRoute says that the text lies in an object of another project's, whose
	// tools, such as Terraform, Flux or Ansible, may fill in ${NAME} and {{ name }}.
	unknownRoute bool

	// isGuess says that the text is being read for its likely errors, and not for those that are sure.
	isGuess bool

	// isSecret says that the text lies in a Secret, so the names of its parts are not shown.
	isSecret bool
}

// maxDepth bounds texts within texts, such as a heredoc in a MIME part in an object.
const maxDepth = 6

// called returns the site of a part, with the part's name after the whole's.
func (s site) called(part string) site {
	if s.isSecret {
		return s
	}
	if s.name != "" && part != "" {
		s.name += ", "
	}
	s.name += part
	return s
}

// onLine returns the place of a line of the site's file.
func (s site) onLine(line int) kubeletargs.Source {
	return kubeletargs.Source{File: s.file, Line: line}
}

// A text is a file, or a piece of one, that knows on which lines it was typed.
type text struct {
	site
	content string
	line    int  // of the file, on which content starts
	flat    bool // all of content stands on that line, as a quoted or encoded text does
}

func fileText(name string, data []byte) text {
	return text{site: site{file: name}, content: decode(data), line: 1}
}

// decode returns a file's text, as the tools on each route read it: from UTF-16 if
// it has such a byte-order mark, with no mark, and with plain line ends.
func decode(data []byte) string {
	// The decoder replaces what it cannot decode, and so never fails.
	decoded, _, _ := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	return strings.ReplaceAll(decoded, "\r\n", "\n")
}

// numbered returns the lines of a text with their line ends, counted from 1.
func numbered(content string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number := 0
		for line := range strings.Lines(content) {
			number++
			if !yield(number, line) {
				return
			}
		}
	}
}

// at returns the place of a line of t's content, counted from 1.
func (t text) at(line int) kubeletargs.Source {
	if t.flat || line == 0 {
		line = 1
	}
	return t.onLine(t.line + line - 1)
}

// place restates a source within t's content as one within its file.
func (t text) place(inner kubeletargs.Source) kubeletargs.Source {
	at := t.at(inner.Line)
	at.Path = inner.Path
	return at
}

// within returns a text that starts on a line of t's content.
func (t text) within(line int, content string) text {
	t.line, t.content = t.at(line).Line, content
	return t
}

// textOf returns the text in a scalar, whose line is already that of its file.
func textOf(n document.Node, around site) text {
	around.depth++
	if n.Block {
		return text{site: around, content: n.Text, line: n.Line + 1}
	}
	return text{site: around, content: n.Text, line: n.Line, flat: true}
}

// trimmed returns t without the blanks and empty lines at its start.
func (t text) trimmed() text {
	rest := strings.TrimLeft(t.content, " \t\n")
	return t.within(chars.LineAt(t.content, len(t.content)-len(rest)), rest)
}

// unpacked returns a text that is in base64, and perhaps gzipped, or false if it is not.
func (t text) unpacked() (text, bool) {
	data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(t.content), ""))
	if err != nil {
		return t, false
	}
	if reader, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		if data, err = io.ReadAll(io.LimitReader(reader, kubeletargs.MaxText+1)); err != nil {
			return t, false
		}
	}
	t.content, t.flat = decode(data), true
	return t, len(data) <= kubeletargs.MaxText
}
