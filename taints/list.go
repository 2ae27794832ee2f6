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
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A Taint is one item of a [List].
type Taint struct {
	Key, Value string
	Effect     Effect
}

// A List is an immutable set of taints, safe to share and to compare with ==.
// The zero List is unset, which differs from empty. In JSON and YAML it is a
// list of {key, value, effect}, or null if unset.
type List struct{ list list.List }

// ParseList reads text as kubelet does. The empty text gives an empty list.
func ParseList(text string) (List, error) {
	list, err := list.Whole(list.Taints.Parse(text))
	return List{list}, err
}

// MustParseList is [ParseList] for constants. It panics on an error.
func MustParseList(text string) List { return report.Must(ParseList(text)) }

// Of returns a list of the given taints, taken literally. With none, it is empty.
func Of(taints ...Taint) (List, error) {
	items := make([]list.Item, len(taints))
	for i, t := range taints {
		items[i] = list.Item{Key: t.Key, Value: t.Value, Effect: t.Effect.String()}
	}
	return fromItems(items)
}

func fromItems(items []list.Item) (List, error) {
	list, err := list.Whole(list.Taints.From(items, report.Index))
	return List{list}, err
}

// String returns the canonical text: key=value:Effect, in order of key and then effect.
func (l List) String() string { return l.list.Text }

// All returns the taints, in order of key and then effect.
func (l List) All() iter.Seq[Taint] {
	return func(yield func(Taint) bool) {
		for it := range list.Taints.Items(l.list.Text) {
			if !yield(Taint{it.Key, it.Value, effectNamed(it.Effect)}) {
				return
			}
		}
	}
}

// Len returns the number of taints.
func (l List) Len() int { return l.list.Len() }

// IsZero reports whether l is unset.
func (l List) IsZero() bool { return !l.list.IsSet }

// Equal reports whether l and other are the same. Unset does not equal empty.
func (l List) Equal(other List) bool { return l == other }

// Merge returns the taints of both lists. Where they share a key and effect, over wins.
func (l List) Merge(over List) List { return List{list.Taints.Merge(l.list, over.list)} }

// Without returns l without the taint that has the key and effect. Removing the
// last taint leaves an empty list, not an unset one.
func (l List) Without(key string, effect Effect) List {
	return List{list.Taints.Filter(l.list, func(it list.Item) bool { return it.Key != key || it.Effect != effect.String() })}
}
