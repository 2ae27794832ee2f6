// Package labels holds the labels of a Node, as --node-labels takes them.
//
//	list   = [item] {"," [item]}
//	item   = key ["=" [value]]        spaces around a key or value are dropped
//	key    = [prefix "/"] value
//	prefix = a lower-case DNS name of at most 253 characters
//	value  = at most 63 letters and digits, with "-", "_" or "." between them
//
// A [List] is valid by construction, and kubelet reads its text as exactly those
// labels. Two things that kubelet accepts are refused, because it would lose what
// was meant: one key with two values, and the "b" of "zone=a,b".
package labels

import (
	"encoding/json"
	"iter"
	"maps"

	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A List is an immutable set of labels, safe to share and to compare with ==.
// The zero List is unset, which differs from empty. In JSON and YAML it is a
// map, or null if unset.
type List struct{ list list.List }

// ParseList reads text as kubelet does. The empty text gives an empty list.
func ParseList(text string) (List, error) {
	list, err := list.Whole(list.Labels.Parse(text))
	return List{list}, err
}

// MustParseList is [ParseList] for constants. It panics on an error.
func MustParseList(text string) List { return report.Must(ParseList(text)) }

// FromMap returns the labels in m, taken literally. A nil map is unset.
func FromMap(m map[string]string) (List, error) {
	list, err := list.Whole(list.Labels.FromMap(m, func(key, value string) list.Item { return list.Item{Key: key, Value: value} }))
	return List{list}, err
}

// String returns the canonical text: key=value, in order of key.
func (l List) String() string { return l.list.Text }

// Map returns the labels in a new map, or nil if l is unset.
func (l List) Map() map[string]string {
	if l.IsZero() {
		return nil
	}
	m := make(map[string]string, l.Len())
	maps.Insert(m, l.All())
	return m
}

// All returns the keys and values, in order of key.
func (l List) All() iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		for it := range list.Labels.Items(l.list.Text) {
			if !yield(it.Key, it.Value) {
				return
			}
		}
	}
}

// Lookup returns the value of key, and whether l has it.
func (l List) Lookup(key string) (string, bool) { return list.Labels.Lookup(l.list.Text, key) }

// Len returns the number of labels.
func (l List) Len() int { return l.list.Len() }

// IsZero reports whether l is unset.
func (l List) IsZero() bool { return !l.list.IsSet }

// Equal reports whether l and other are the same. Unset does not equal empty.
func (l List) Equal(other List) bool { return l == other }

// Merge returns the labels of both lists. Where they share a key, over wins.
func (l List) Merge(over List) List { return List{list.Labels.Merge(l.list, over.list)} }

// Split returns the labels that kubelet may set on its own Node, and those that
// it refuses, such as node-role.kubernetes.io/worker, which must be applied
// through the API. A part with no labels is unset, except that an empty list
// stays empty for kubelet.
func (l List) Split() (kubelet, api List) {
	reserved := list.Labels.Filter(l.list, func(it list.Item) bool { return list.IsReserved(it.Key) })
	switch reserved.Text {
	case "":
		return l, List{}
	case l.list.Text:
		return List{}, l
	}
	return List{list.Labels.Filter(l.list, func(it list.Item) bool { return !list.IsReserved(it.Key) })}, List{reserved}
}

// MarshalJSON implements [json.Marshaler].
func (l List) MarshalJSON() ([]byte, error) { return json.Marshal(l.Map()) }

// UnmarshalJSON implements [json.Unmarshaler].
func (l *List) UnmarshalJSON(data []byte) error { return l.UnmarshalYAML(list.FromJSON(data)) }

// MarshalYAML implements the Marshaler of yaml.v2 and yaml.v3.
func (l List) MarshalYAML() (any, error) {
	if l.IsZero() {
		return nil, nil // a nil map would be written as {}
	}
	return l.Map(), nil
}

// UnmarshalYAML implements the Unmarshaler that yaml.v2 and yaml.v3 share.
func (l *List) UnmarshalYAML(decode func(any) error) error {
	return list.Decode(l, decode, "labels as a map of strings", func(m list.Strings) (List, error) { return FromMap(m) })
}
