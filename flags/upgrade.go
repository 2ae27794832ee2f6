package flags

import (
	"github.com/kubeletargs/kubeletargs/internal/catalog"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/list"
)

// Upgrade returns s without the flags and feature gates that were removed in the
// target's release or before it, and what it dropped. It changes nothing else, so
// [Set.Check] may still object to the result, as to a gate that is now locked.
func (s Set) Upgrade(t Target) (Set, Changes, error) {
	minor, err := kubelet.ParseRelease(t.Version)
	if err != nil {
		return s, nil, err
	}
	gone := func(span catalog.Span) bool { return span.Until < min(minor, catalog.Newest) }
	kept := Set{problems: s.problems}
	for _, e := range s.entries {
		if e.facts != nil && gone(e.facts.Span) {
			continue
		}
		if e.name == gatesFlag && e.value != "" {
			e.value = gateItems.Filter(e.value, func(it list.Item) bool {
				gate := catalog.FindGate(it.Key)
				return gate == nil || !gone(gate.Span())
			})
			if e.value == "" {
				continue
			}
		}
		kept.entries = append(kept.entries, e)
	}
	return kept, Diff(s, kept), nil
}
