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
	"iter"
	"maps"

	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A List is an immutable set of labels, safe to share and to compare with ==.
// The zero List is unset, which differs from empty. In JSON and YAML it is
// a map, or null if unset.
//
// A List that is returned with an error has failed, and so has every list or set
// of flags that is made from it. It is neither unset nor empty: it reads as the
// one item "<invalid>", which nothing accepts, and it cannot be marshalled.
type List struct{ box }

type box = opaque.Box[list.Public]

func listOf(p list.Public) List { return List{opaque.Of(p)} }

func (l List) inner() list.Public { return *opaque.Within(&l.box) }

func newList(canonical string, err error) (List, error) {
	return listOf(list.NewPublic(canonical, err)), err
}

// ParseList reads text as kubelet does. The empty text gives an empty list.
func ParseList(text string) (List, error) { return newList(list.Labels.Parse(text)) }

// MustParseList reads a constant as kubelet does, and panics on an error.
func MustParseList(text string) List { return report.Must(ParseList(text)) }

// FromMap returns the labels in m, taken literally. A nil map is unset.
func FromMap(m map[string]string) (List, error) {
	if m == nil {
		return List{}, nil
	}
	return newList(list.FromMap(&list.Labels, m, func(items []list.Item, key, value string) []list.Item {
		return append(items, list.Item{Key: key, Value: value})
	}))
}

// FromSlice reads one "key=value" from each text, as kubelet reads an item of the
// list: spaces around the key and the value are dropped. A nil slice is unset.
func FromSlice(texts []string) (List, error) {
	if texts == nil {
		return List{}, nil
	}
	return newList(list.Labels.FromTexts(texts))
}

// String returns the canonical text: key=value, in order of key.
func (l List) String() string { return l.inner().Text() }

// Slice returns the canonical text of each label, in a new slice that is nil only if l is unset.
func (l List) Slice() []string { return l.inner().Slice() }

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
		for it := range list.Labels.Items(l.String()) {
			if !yield(it.Key, it.Value) {
				return
			}
		}
	}
}

// Lookup returns the value of key, and whether l has it.
func (l List) Lookup(key string) (string, bool) { return list.Labels.Lookup(l.String(), key) }

// Len returns the number of labels.
func (l List) Len() int { return list.Len(l.String()) }

// IsZero reports whether l is unset.
func (l List) IsZero() bool { return !l.inner().IsSet() }

// Err returns the error that l, or a list that it was made from, was returned with.
func (l List) Err() error { return l.inner().Err() }

// Equal reports whether l and other are the same. Unset does not equal empty.
func (l List) Equal(other List) bool { return l == other }

// Hash returns a hash of the canonical text, and the error of a failed list. The hash
// is the same in every release, and 0 if l is unset. Libraries such as hashstructure
// call it, since they cannot see inside a List.
func (l List) Hash() (uint64, error) { return l.inner().Hash() }

// Merge returns the labels of both lists. Where they share a key, over wins.
func (l List) Merge(over List) List { return listOf(l.inner().Merge(&list.Labels, over.inner())) }

// Without returns l without the label that has the key. Removing the last label
// leaves an empty list, not an unset one.
func (l List) Without(key string) List {
	return l.filter(func(it list.Item) bool { return it.Key != key })
}

func (l List) filter(keep func(list.Item) bool) List {
	return listOf(l.inner().Filter(&list.Labels, keep))
}

// Split returns the labels that kubelet may set on its own Node, and those that
// it refuses, such as node-role.kubernetes.io/worker, which must be applied
// through the API. A part with no labels is unset, except that an empty list
// stays empty for kubelet.
func (l List) Split() (kubelet, api List) {
	reserved := l.filter(func(it list.Item) bool { return list.IsReserved(it.Key) })
	switch {
	case l.Err() != nil:
		return l, l
	case reserved.Len() == 0:
		return l, List{}
	case reserved == l:
		return List{}, l
	}
	return l.filter(func(it list.Item) bool { return !list.IsReserved(it.Key) }), reserved
}
