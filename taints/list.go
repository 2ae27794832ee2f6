// Package taints holds the taints of a Node, as --register-with-taints takes them.
//
//	list   = [taint {"," taint}]      no spaces, no empty items
//	taint  = key ["=" [value]] ":" effect
//	effect = "NoSchedule" | "PreferNoSchedule" | "NoExecute"
//
// Keys and values are those of labels. A taint's identity is its key and effect.
//
// A [List] is valid by construction, and kubelet reads its text as exactly those
// taints. Unset, empty and filled stay apart through every conversion, since
// kubeadm taints a control-plane Node only if its list is unset. A taint that
// ends in "-", which kubelet accepts and drops, is refused.
package taints

import (
	"iter"

	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A Taint is one item of a [List].
type Taint struct {
	Key, Value string
	Effect     Effect
}

// A List is an immutable set of taints, safe to share and to compare with ==.
// The zero List is unset, which differs from empty. In JSON and YAML it is
// a list of {key, value, effect}, or null if unset.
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
func ParseList(text string) (List, error) { return newList(list.Taints.Parse(text)) }

// MustParseList reads a constant as kubelet does, and panics on an error.
func MustParseList(text string) List { return report.Must(ParseList(text)) }

// Of returns a list of the given taints, taken literally. With none, it is empty.
func Of(taints ...Taint) (List, error) {
	items := make([]list.Item, len(taints))
	for i, t := range taints {
		items[i] = list.Item{Key: t.Key, Value: t.Value, Effect: t.Effect.String()}
	}
	return newList(list.Taints.From(items, report.Index))
}

// FromSlice reads one "key=value:Effect" from each text. A nil slice is unset.
func FromSlice(texts []string) (List, error) {
	if texts == nil {
		return List{}, nil
	}
	return newList(list.Taints.FromTexts(texts))
}

// String returns the canonical text: key=value:Effect, in order of key and then effect.
func (l List) String() string { return l.inner().Text() }

// Slice returns the canonical text of each taint, in a new slice that is nil only if l is unset.
func (l List) Slice() []string { return l.inner().Slice() }

// All returns the taints, in order of key and then effect.
func (l List) All() iter.Seq[Taint] {
	return func(yield func(Taint) bool) {
		for it := range list.Taints.Items(l.String()) {
			if !yield(Taint{it.Key, it.Value, effectNamed(it.Effect)}) {
				return
			}
		}
	}
}

// Lookup returns the value of the taint with the key and effect, and whether l has it.
func (l List) Lookup(key string, effect Effect) (string, bool) {
	return list.Taints.Find(l.String(), list.Item{Key: key, Effect: effect.String()})
}

// Len returns the number of taints.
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

// Merge returns the taints of both lists. Where they share a key and effect, over wins.
func (l List) Merge(over List) List { return listOf(l.inner().Merge(&list.Taints, over.inner())) }

// Without returns l without the taint that has the key and effect. Removing the
// last taint leaves an empty list, not an unset one.
func (l List) Without(key string, effect Effect) List {
	isOther := func(it list.Item) bool { return it.Key != key || it.Effect != effect.String() }
	return listOf(l.inner().Filter(&list.Taints, isOther))
}
