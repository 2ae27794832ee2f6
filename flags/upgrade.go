package flags

import (
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// Upgrade returns s without the flags and feature gates that were removed in the
// target's release or before it, and what it dropped. It keeps those whose removal
// the target waives. It changes nothing else, so [Set.Check] may still object to
// the result, as to a gate that is now locked. The error is that of [Set.Forgive].
func (s Set) Upgrade(t Target) (Set, Changes, error) {
	target := check.Target(t)
	removals, err := target.Removals()
	if err == nil {
		err = target.Misspelt(s.inner().Given()).Err() // or what the waiver was to keep would be dropped
	}
	if err != nil {
		return setOf(setting.Merge(s.inner(), setting.Failed(err))), nil, err
	}
	keepsGate := func(it list.Item) bool { return !removals.HasGate(it.Key) }
	kept := s.inner().Edit(func(g *setting.Given) bool {
		if g.Setting == kubelet.FeatureGates && g.Value != "" {
			g.Value = g.Grammar.Items.Filter(g.Value, keepsGate)
			return g.Value != ""
		}
		return !removals.HasFlag(g.Flag)
	})
	upgraded, err := setOf(kept).Forgive(t)
	return upgraded, diff(s.inner().Given(), kept.Given()), err
}
