package flags

import (
	"encoding/json"

	"go.yaml.in/yaml/v3"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// ParseSpec reads a spec file in YAML or JSON. Problems name the file, which may
// be "". Every key of a spec is optional:
//
//	labels: {tier: web, rack: 7}
//	taints: []       # strings, {key, value, effect} or key: value:Effect; [] or {} means none
//	sysctls: [net.*]
//	flags: {max-pods: 110, fail-swap-on: false, eviction-hard: {memory.available: 5%}}
//
// Each scalar keeps the text that was typed, so 1.10, 010 and yes are label values
// as they stand; in JSON, as for a [Spec], they need quotes. A flag's name may have
// its dashes, and an effect a cloud's spelling. A list or map may also be one
// string, as in its flag. A key or flag that is null is unset.
func ParseSpec(file string, data []byte) (Set, error) {
	root, err := document.ParseOneYAML(data)
	return buildSpec(keepText(root, 0), kubeletargs.Source{File: file}, err)
}

// A Spec is a spec, as for [ParseSpec], inside a larger document. Any JSON or YAML
// decodes into it without error, so one bad object cannot fail a whole list;
// [Spec.Build] reports its problems. The zero Spec is null.
//
// In JSON a label's value must be a string, since a converter from YAML has by
// then turned 1.10 into 1.1. go.yaml.in/yaml/v3 keeps each scalar's text and line.
type Spec struct {
	json string
	tree *document.Node // if it was decoded from YAML
	err  error          // of that decoding
}

// Build returns the flags that s describes. Each problem has its path.
func (s Spec) Build() (Set, error) {
	root, err := s.root()
	return buildSpec(root, kubeletargs.Source{}, err)
}

func (s Spec) root() (document.Node, error) {
	switch {
	case s.tree != nil:
		return *s.tree, s.err
	case s.IsZero():
		return document.Node{}, nil
	}
	root, err := document.ParseJSON([]byte(s.json))
	return withoutLines(root), err
}

// withoutLines drops line numbers that count from the spec, and not from the document around it.
func withoutLines(n document.Node) document.Node {
	n.Line = 0
	for i, child := range n.Children {
		n.Children[i] = withoutLines(child)
	}
	return n
}

// IsZero reports whether s is null.
func (s Spec) IsZero() bool { return s.json == "" && s.err == nil }

// Equal reports whether s and other have the same JSON.
func (s Spec) Equal(other Spec) bool { return s.json == other.json }

// MarshalJSON implements [json.Marshaler].
func (s Spec) MarshalJSON() ([]byte, error) {
	if s.json == "" {
		return []byte("null"), s.err
	}
	return []byte(s.json), nil
}

// UnmarshalJSON implements [json.Unmarshaler]. It never fails.
func (s *Spec) UnmarshalJSON(data []byte) error {
	if *s = (Spec{}); string(data) != "null" {
		s.json = string(data)
	}
	return nil
}

// MarshalYAML implements the Marshaler of yaml.v2 and yaml.v3.
func (s Spec) MarshalYAML() (any, error) {
	root, err := s.root()
	var plain any
	if err == nil {
		err = yaml.Unmarshal(root.JSON(), &plain)
	}
	return plain, err
}

// UnmarshalYAML implements the Unmarshaler that yaml.v2 and yaml.v3 share. It never fails.
func (s *Spec) UnmarshalYAML(decode func(any) error) error {
	var captured capture
	if decode(&captured) == nil && captured.node != nil {
		tree, err := document.FromYAML(captured.node)
		if tree = keepText(tree, 0); err == nil {
			*s = Spec{json: string(tree.JSON()), tree: &tree}
		} else {
			*s = Spec{tree: &tree, err: err}
		}
		return nil
	}
	// Another YAML library gives only typed values, as JSON does.
	var plain any
	err := decode(&plain)
	data, jsonErr := json.Marshal(plain)
	if *s = (Spec{json: string(data)}); err != nil || jsonErr != nil {
		*s = Spec{tree: &document.Node{}, err: report.Errorf(kubeletargs.Syntax, "this YAML library cannot decode the spec; use go.yaml.in/yaml/v3")}
	}
	return nil
}

type capture struct{ node *yaml.Node }

func (c *capture) UnmarshalYAML(n *yaml.Node) error {
	c.node = n
	return nil
}

// keepText makes a string of each scalar of a YAML spec. Null means unset for a
// key of the spec, a flag and a taint's value; in a map of data it is text like any other.
func keepText(n document.Node, depth int) document.Node {
	if n.FromJSON {
		return n
	}
	if n.Bare = false; n.Kind == document.Null && depth > 1 {
		n.Kind = document.Scalar
	}
	for i, child := range n.Children {
		mayBeNull := depth == 1 && n.Key == "flags" || n.Key == "" && child.Key == "value"
		if !mayBeNull || child.Kind != document.Null {
			n.Children[i] = keepText(child, depth+1)
		}
	}
	return n
}
