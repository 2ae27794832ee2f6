package document

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/syntax"
)

// ParseJSON returns the tree of one JSON value. Repeated keys are kept.
func ParseJSON(data []byte) (Node, error) {
	if err := syntax.CheckSize(len(data)); err != nil {
		return Node{}, err
	}
	if !json.Valid(data) {
		return Node{}, syntax.Errorf(kubeletargs.Syntax, "not valid JSON")
	}
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	return readJSON(dec, 0)
}

func readJSON(dec *json.Decoder, depth int) (Node, error) {
	if depth > maxDepth {
		return Node{}, tooDeep(0)
	}
	token, err := dec.Token()
	n := Node{FromJSON: true}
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
			if key, err = readJSON(dec, depth); err != nil {
				return n, err
			}
		}
		child, err := readJSON(dec, depth+1)
		if err != nil {
			return n, err
		}
		n.Children = append(n.Children, child.Named(key.Text))
	}
	_, err = dec.Token() // the closing bracket
	return n, err
}
