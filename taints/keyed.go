package taints

import (
	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// FromMap reads the keyed form of Talos and of autoscaler tags: key ->
// "value:Effect", ":Effect" or "Effect". A nil map is unset.
func FromMap(m map[string]string) (List, error) {
	if m == nil {
		return List{}, nil
	}
	return newList(list.FromMap(&list.Taints, m, func(items []list.Item, key, text string) []list.Item {
		return append(items, list.KeyedTaint(key, text))
	}))
}

// FromMultiMap reads Bottlerocket's keyed form, in which a key may have several
// effects: key -> a list of "value:Effect" or ":Effect". A nil map is unset.
func FromMultiMap(m map[string][]string) (List, error) {
	if m == nil {
		return List{}, nil
	}
	return newList(list.FromMap(&list.Taints, m, func(items []list.Item, key string, texts []string) []list.Item {
		if len(texts) == 0 {
			texts = []string{""} // so that the key is refused for its lack of an effect, and not lost
		}
		for _, text := range texts {
			items = append(items, list.KeyedTaint(key, text))
		}
		return items
	}))
}

// Map returns the keyed form, key -> "value:Effect", or nil if l is unset. That
// form cannot hold one key with two effects, which is an error. The map that comes
// with an error has the one key "<invalid>", so that it cannot pass for "unset".
func (l List) Map() (map[string]string, error) {
	if l.IsZero() {
		return nil, nil
	}
	var r report.Report
	r.AddErr(l.Err(), kubeletargs.Source{})
	m := make(map[string]string, l.Len())
	for it := range list.Taints.Items(l.String()) {
		if _, taken := m[it.Key]; taken {
			r.Add(kubeletargs.Problem{Code: kubeletargs.CannotCarry, Key: it.Key,
				Cause: "taint " + report.Quote(it.Key) + " has more than one effect, and a map holds each key once"})
		}
		m[it.Key] = it.Value + ":" + it.Effect
	}
	if r.Failed() {
		return map[string]string{report.Invalid: ""}, r.Err()
	}
	return m, nil
}

// MultiMap returns Bottlerocket's keyed form, key -> a list of "value:Effect", or
// nil if l is unset. The colon is always there, as Bottlerocket needs it.
func (l List) MultiMap() map[string][]string {
	if l.IsZero() {
		return nil
	}
	m := make(map[string][]string, l.Len())
	for it := range list.Taints.Items(l.String()) {
		m[it.Key] = append(m[it.Key], it.Value+":"+it.Effect)
	}
	return m
}
