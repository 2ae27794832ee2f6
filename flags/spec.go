package flags

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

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

// +kubebuilder:pruning:PreserveUnknownFields

// A Spec holds kubelet's settings under four keys, all optional: labels and taints for
// the Node, sysctls that pods may set although they are unsafe, and any other flags by name.
//
// ---
//
// It is a spec, as for [ParseSpec], inside a larger document. Any JSON or YAML
// decodes into it without error, so one bad object cannot fail a whole list;
// [Spec.Build] reports its problems. The zero Spec is null.
//
// A Spec or a *Spec can be a field of a custom resource, and needs no markers there.
// Controller-gen takes the first paragraph above as its description.
//
// In JSON a label's value must be a string, since a converter from YAML has by
// then turned 1.10 into 1.1. go.yaml.in/yaml/v3 keeps each scalar's text and line.
type Spec struct {
	specKeys `json:",inline"` //nolint:unused // controller-gen reads it
	stored   *stored          `json:"-"` // nil if null
}

// A content is what was decoded. Nothing changes it afterwards.
type content struct {
	json string
	tree *document.Node // if it was decoded from YAML
	err  error          // of that decoding
}

// failure returns a copy of the error of decoding, which the caller may edit.
func (c content) failure() error { return kubeletargs.ProblemsOf(c.err).Err() }

// A stored holds a content so that code which walks a Spec by reflection does no harm.
//
// Kubernetes' equality.Semantic calls no Equal method, and panics at an unexported string or
// number. But it does compare the keys of a map, and it looks no further than a slice's length.
// Package fmt looks no further either, and follows only one pointer, so no verb prints a secret.
type stored struct {
	identity *map[identity]struct{} // has one key
	hidden   []content              // is empty, with the content as its capacity
}

// An identity is equal for equal specs.
type identity struct{ json, failure string }

func store(c content) *stored {
	return &stored{identity: &map[identity]struct{}{c.identity(): {}}, hidden: []content{c}[:0]}
}

func (s *stored) content() content { return s.hidden[:1][0] }

// identity leaves out white space and the order of keys, which an API server does not keep.
func (c content) identity() identity {
	id := identity{json: c.json}
	if c.err != nil {
		id.failure = c.err.Error()
	}
	if root, err := document.ParseJSON([]byte(c.json)); err == nil {
		sortKeys(root)
		id.json = string(root.JSON())
	}
	return id
}

// sortKeys sorts each map of a tree. The items of a list have no keys, and so keep their order.
func sortKeys(n document.Node) {
	slices.SortStableFunc(n.Children, func(a, b document.Node) int { return strings.Compare(a.Key, b.Key) })
	for _, child := range n.Children {
		sortKeys(child)
	}
}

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
	if s.IsZero() {
		return document.Node{}, nil
	}
	c := s.stored.content()
	switch {
	case c.err != nil:
		return document.Node{}, c.failure()
	case c.tree != nil:
		return *c.tree, nil
	}
	root, err := document.ParseJSON([]byte(c.json))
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

// Equal reports whether s and other have the same JSON, but for white space and the
// order of keys. Kubernetes' equality.Semantic and reflect.DeepEqual agree with it.
func (s Spec) Equal(other Spec) bool {
	if s.IsZero() || other.IsZero() {
		return s.stored == other.stored
	}
	return maps.Equal(*s.stored.identity, *other.stored.identity)
}

// DeepCopyInto copies s into out, for the code that controller-gen writes. A Spec is
// replaced and never changed, so an assignment is as good.
func (s *Spec) DeepCopyInto(out *Spec) { *out = *s }

// DeepCopy returns a copy of s, or nil if s is nil.
func (s *Spec) DeepCopy() *Spec {
	if s == nil {
		return nil
	}
	return ptr.To(*s)
}

// Hash returns the hash of the set that s builds. Libraries such as hashstructure call
// it, since they cannot see inside a Spec. It never fails, so that one bad object cannot
// stop a controller that hashes them all: a spec with errors has the hash of its JSON.
func (s Spec) Hash() (uint64, error) {
	set, err := s.Build()
	if err != nil {
		return list.Hash(s.stored.content().json), nil //nolint:nilerr // Build reports it
	}
	return set.Hash()
}

// MarshalJSON implements [json.Marshaler].
func (s Spec) MarshalJSON() ([]byte, error) {
	if s.IsZero() {
		return []byte("null"), nil
	}
	c := s.stored.content()
	return []byte(c.json), c.failure()
}

// UnmarshalJSON implements [json.Unmarshaler]. It never fails.
func (s *Spec) UnmarshalJSON(data []byte) error {
	s.stored = nil
	if len(data) > 0 && string(data) != "null" {
		s.stored = store(content{json: string(data)})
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
		s.stored = store(content{json: string(tree.JSON()), tree: &tree, err: err})
		return nil
	}
	// Another YAML library gives only typed values, as JSON does.
	var plain any
	decodeErr := decode(&plain)
	data, encodeErr := json.Marshal(plain)
	c := content{json: string(data)}
	if decodeErr != nil || encodeErr != nil {
		c.err = report.Errorf(kubeletargs.Syntax, "this YAML library cannot decode the spec; use go.yaml.in/yaml/v3")
	}
	s.stored = store(c)
	return nil
}

type capture struct{ node *yaml.Node }

func (c *capture) UnmarshalYAML(n *yaml.Node) error {
	c.node = n
	return nil
}
