package document

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/list"
)

// String returns a scalar that stays text for every YAML reader.
func String(text string) Node { return Node{Kind: Scalar, Text: text} }

// Strings returns a list of such scalars.
func Strings(texts []string) Node {
	list := Node{Kind: List, Children: make([]Node, len(texts))}
	for i, text := range texts {
		list.Children[i] = String(text)
	}
	return list
}

// Literal returns a number or a boolean.
func Literal(text string) Node { return Node{Kind: Scalar, Bare: true, Text: text} }

// Object returns a map of the fields.
func Object(fields ...Node) Node { return Node{Kind: Map, Children: fields} }

// Named returns n as the field of a map.
func (n Node) Named(key string) Node {
	n.Key = key
	return n
}

// YAML returns n as a block-style document. It is written here because its bytes
// are promised, and an importer chooses the version of any YAML library. Every
// string is in double quotes, where YAML reads each escape that Go writes.
func (n Node) YAML() string { return string(n.appendYAML(nil, "")) }

// appendYAML appends n's lines. The first is already indented.
func (n Node) appendYAML(b []byte, indent string) []byte {
	if len(n.Children) == 0 {
		return append(n.appendFlow(b, strconv.AppendQuoteToASCII), '\n')
	}
	for i, child := range n.Children {
		if i > 0 {
			b = append(b, indent...)
		}
		inner := indent + "  "
		switch {
		case n.Kind == List:
			b = append(b, "- "...)
		case len(child.Children) == 0:
			b = append(appendKey(b, child.Key), ": "...)
		default:
			if child.Kind == List {
				inner = indent
			}
			b = append(append(appendKey(b, child.Key), ":\n"...), inner...)
		}
		b = child.appendYAML(b, inner)
	}
	return b
}

func appendKey(b []byte, key string) []byte {
	if key != "" && list.Value(key) == nil && key[0] > '9' && !isOldBool(key) &&
		!strings.EqualFold(key, "true") && !strings.EqualFold(key, "false") && !strings.EqualFold(key, "null") {
		return append(b, key...)
	}
	return strconv.AppendQuoteToASCII(b, key)
}

// JSON returns n as JSON.
func (n Node) JSON() []byte {
	return n.appendFlow(nil, func(b []byte, s string) []byte {
		quoted, _ := json.Marshal(s) // a string always encodes
		return append(b, quoted...)
	})
}

// appendFlow appends n on one line, in the syntax that JSON and YAML share.
func (n Node) appendFlow(b []byte, quote func([]byte, string) []byte) []byte {
	switch {
	case n.Kind == Null:
		return append(b, "null"...)
	case n.Bare:
		return append(b, n.Text...)
	case n.Kind == Scalar:
		return quote(b, n.Text)
	}
	brackets := "[]"
	if n.Kind == Map {
		brackets = "{}"
	}
	b = append(b, brackets[0])
	for i, child := range n.Children {
		if i > 0 {
			b = append(b, ',')
		}
		if n.Kind == Map {
			b = append(quote(b, child.Key), ':')
		}
		b = child.appendFlow(b, quote)
	}
	return append(b, brackets[1])
}

// Taint returns a taint in Kubernetes' shape.
func Taint(it list.Item) Node {
	n := Object(String(it.Key).Named("key"))
	if it.Value != "" {
		n.Children = append(n.Children, String(it.Value).Named("value"))
	}
	n.Children = append(n.Children, String(it.Effect).Named("effect"))
	return n
}
