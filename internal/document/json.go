package document

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

const byteOrderMark = "\uFEFF"

// ParseJSON returns the tree of one JSON value. Repeated keys are kept.
func ParseJSON(data []byte) (Node, error) {
	if err := report.CheckSize(len(data)); err != nil {
		return Node{}, err
	}
	data = bytes.TrimPrefix(data, []byte(byteOrderMark))
	if !json.Valid(data) || !utf8.Valid(data) { // package json would silently replace invalid UTF-8
		return Node{}, report.Errorf(kubeletargs.Syntax, "not valid JSON in UTF-8")
	}
	w := jsonWalker{rest: string(data), line: 1}
	w.open = make([]Node, 0, min(bytes.Count(data, []byte(","))+1, len(data)/len(`"a":"b",`)))
	return w.value(0)
}

// A jsonWalker builds the tree of text that package json has found valid. That
// package's own decoders give no lines, or lose repeated keys.
type jsonWalker struct {
	rest string
	line int
	open []Node // the children so far of each list or map that is not yet closed
}

// next moves to the next value or closing bracket, and returns its first byte.
func (w *jsonWalker) next() byte {
	for ; ; w.rest = w.rest[1:] {
		switch c := w.rest[0]; c {
		case '\n':
			w.line++
		case ' ', '\t', '\r', ',', ':':
		default:
			return c
		}
	}
}

func (w *jsonWalker) value(depth int) (Node, error) {
	first := w.next()
	n := Node{FromJSON: true, Source: kubeletargs.Source{Line: w.line}}
	var err error
	switch first {
	case '"':
		n.Kind = Scalar
		n.Text = w.quoted()
	case '[':
		n.Kind = List
		n.Children, err = w.children(List, depth)
	case '{':
		n.Kind = Map
		n.Children, err = w.children(Map, depth)
	case 'n':
		w.bare()
	default:
		n.Kind = Scalar
		n.Bare = true
		n.Text = w.bare()
	}
	return n, err
}

func (w *jsonWalker) children(parent Kind, depth int) ([]Node, error) {
	w.rest = w.rest[len("["):]
	start := len(w.open)
	for c := w.next(); c != ']' && c != '}'; c = w.next() {
		if depth == maxDepth {
			return nil, tooDeep(w.line)
		}
		key := ""
		if parent == Map {
			key = w.quoted()
		}
		child, err := w.value(depth + 1)
		if err != nil {
			return nil, err
		}
		w.open = append(w.open, child.Named(key))
	}
	w.rest = w.rest[len("]"):]
	if depth == 0 {
		return w.open, nil
	}
	children := append([]Node(nil), w.open[start:]...)
	w.open = w.open[:start]
	return children, nil
}

// quoted reads a string.
func (w *jsonWalker) quoted() string {
	end := 1
	escaped := false
	for ; w.rest[end] != '"'; end++ {
		if w.rest[end] == '\\' {
			escaped = true
			end++
		}
	}
	literal := w.rest[:end+1]
	w.rest = w.rest[end+1:]
	if !escaped {
		return literal[1:end]
	}
	var text string
	_ = json.Unmarshal([]byte(literal), &text) // it is valid
	return text
}

// bare reads a number, a boolean or null.
func (w *jsonWalker) bare() string {
	end := strings.IndexAny(w.rest, ",]} \t\r\n")
	if end < 0 {
		end = len(w.rest)
	}
	text := w.rest[:end]
	w.rest = w.rest[end:]
	return text
}
