package flags

import (
	"encoding/json"

	"go.yaml.in/yaml/v3"
	"k8s.io/utils/ptr"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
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
// string, as in its flag. A key or flag that is null is unset. Only [] and {} clear
// the layers below in a [Merge]; a blank item, or a blank string that would, is an error.
func ParseSpec(file string, data []byte) (Set, error) {
	var b setting.Builder
	b.AddSpecFile(file, data)
	return finish(b.Finish())
}

// A Spec is a spec, as for [ParseSpec], inside a larger document. Any JSON or YAML
// decodes into it without error, so one bad object cannot fail a whole list;
// [Spec.Build] reports its problems. The zero Spec is null.
//
// In JSON a label's value must be a string, since a converter from YAML has by
// then turned 1.10 into 1.1. go.yaml.in/yaml/v3 keeps each scalar's text and line.
type Spec struct {
	stored *stored // nil if null
}

// What is stored lies behind two pointers, so that no verb of package fmt can print a secret.
type stored struct {
	json *string
	tree *document.Node // if it was decoded from YAML
	err  error          // of that decoding
}

// failure returns a copy of the error of decoding, which the caller may edit.
func (s *stored) failure() error { return kubeletargs.ProblemsOf(s.err).Err() }

// Build returns the flags that s describes. Each problem has its path.
func (s Spec) Build() (Set, error) {
	root, err := s.root()
	if err != nil {
		return finish(setting.Failed(err))
	}
	var b setting.Builder
	b.AddSpec(root)
	return finish(b.Finish())
}

func (s Spec) root() (document.Node, error) {
	switch {
	case s.IsZero():
		return document.Node{}, nil
	case s.stored.err != nil:
		return document.Node{}, s.stored.failure()
	case s.stored.tree != nil:
		return *s.stored.tree, nil
	}
	root, err := document.ParseJSON([]byte(*s.stored.json))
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
func (s Spec) IsZero() bool { return s.stored == nil }

// Equal reports whether s and other have the same JSON.
func (s Spec) Equal(other Spec) bool {
	if s.IsZero() || other.IsZero() || s.stored.err != nil || other.stored.err != nil {
		return s.stored == other.stored
	}
	return *s.stored.json == *other.stored.json
}

// Hash returns the hash of the set that s builds. Libraries such as hashstructure call
// it, since they cannot see inside a Spec. It never fails, so that one bad object cannot
// stop a controller that hashes them all: a spec with errors has the hash of its JSON.
func (s Spec) Hash() (uint64, error) {
	set, err := s.Build()
	if err != nil {
		return list.Hash(*s.stored.json), nil //nolint:nilerr // Build reports it
	}
	return set.Hash()
}

// MarshalJSON implements [json.Marshaler].
func (s Spec) MarshalJSON() ([]byte, error) {
	if s.IsZero() {
		return []byte("null"), nil
	}
	return []byte(*s.stored.json), s.stored.failure()
}

// UnmarshalJSON implements [json.Unmarshaler]. It never fails.
func (s *Spec) UnmarshalJSON(data []byte) error {
	s.stored = nil
	if len(data) > 0 && string(data) != "null" {
		s.stored = &stored{json: ptr.To(string(data))}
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
		tree = setting.KeepText(tree)
		s.stored = &stored{json: ptr.To(string(tree.JSON())), tree: &tree, err: err}
		return nil
	}
	// Another YAML library gives only typed values, as JSON does.
	var plain any
	decodeErr := decode(&plain)
	data, encodeErr := json.Marshal(plain)
	s.stored = &stored{json: ptr.To(string(data))}
	if decodeErr != nil || encodeErr != nil {
		s.stored.err = report.Errorf(kubeletargs.Syntax, "this YAML library cannot decode the spec; use go.yaml.in/yaml/v3")
	}
	return nil
}

type capture struct{ node *yaml.Node }

func (c *capture) UnmarshalYAML(n *yaml.Node) error {
	c.node = n
	return nil
}
