package document

import (
	"bytes"
	"encoding/json"
	"fmt"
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
	// The decoder would silently replace invalid UTF-8.
	if data = bytes.TrimPrefix(data, []byte(byteOrderMark)); !json.Valid(data) || !utf8.Valid(data) {
		return Node{}, report.Errorf(kubeletargs.Syntax, "not valid JSON in UTF-8")
	}
	dec := jsonReader{Decoder: json.NewDecoder(bytes.NewReader(data)), data: data}
	dec.UseNumber()
	return dec.read(0)
}

type jsonReader struct {
	*json.Decoder
	data           []byte
	offset, breaks int // how far lines have been counted, and their number
}

// line returns that of the last token.
func (dec *jsonReader) line() int {
	end := int(dec.InputOffset())
	dec.offset, dec.breaks = end, dec.breaks+bytes.Count(dec.data[dec.offset:end], []byte("\n"))
	return dec.breaks + 1
}

func (dec *jsonReader) read(depth int) (Node, error) {
	if depth > maxDepth {
		return Node{}, tooDeep(dec.line())
	}
	token, err := dec.Token()
	n := Node{FromJSON: true, Source: kubeletargs.Source{Line: dec.line()}}
	switch token := token.(type) {
	case nil:
		return n, err
	case string:
		n.Kind, n.Text = Scalar, token
		return n, nil
	case json.Delim:
		if n.Kind = List; token == '{' {
			n.Kind = Map
		}
	default:
		n.Kind, n.Text, n.Bare = Scalar, fmt.Sprint(token), true
		return n, nil
	}
	for dec.More() {
		var key Node
		if n.Kind == Map {
			if key, err = dec.read(depth); err != nil {
				return n, err
			}
		}
		child, err := dec.read(depth + 1)
		if err != nil {
			return n, err
		}
		n.Children = append(n.Children, child.Named(key.Text))
	}
	_, err = dec.Token() // the closing bracket
	return n, err
}
