package setting

import (
	"cmp"
	"slices"

	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
)

// A carried is a preset as a set holds it, with its texts read as flags.
type carried struct {
	preset.Preset // without Derived and DefaultTaints

	derived []Given
	taints  []Given // the default taints, if there are any, as one flag that edits of the set apply to
}

// WithPreset returns s, which was read from an installer's input, with what that installer sets
// itself. The preset goes with s through edits and merges, but is no part of its arguments.
func (s Set) WithPreset(p preset.Preset) Set {
	var b Builder
	b.AddWords(p.Derived)
	derived := b.Finish()
	own := carried{Preset: p, derived: derived.Given()}
	if p.DefaultTaints != "" {
		own.taints = []Given{{Flag: FlagOf(kubelet.RegisterWithTaints), Value: p.DefaultTaints}}
	}
	own.Derived, own.DefaultTaints = nil, ""
	return Merge(newSet(contents{preset: &own}), s, newSet(contents{problems: derived.Problems()}))
}

// Under returns s as it is judged on its way to the installer whose preset is given, or with the zero
// Preset to none. The rows of any other installer are dropped, and so are the fields in that installer's
// input, which would not reach the node. The flags of [Set.Derived] stay, since they hold the user's values.
func (s Set) Under(p preset.Preset) Set {
	c := s.contents()
	if c.preset == nil && p.Installer == "" {
		return s
	}
	if own := s.Preset(); own.Installer == p.Installer && p.Installer != "" {
		// What was read knows better than the format, since its rows may depend on the input.
		if own.Flags == nil {
			own.Flags = p.Flags
		}
		own.Config = cmp.Or(own.Config, p.Config)
		p = own
	}
	c.preset = c.preset.under(&carried{Preset: p})
	if c.files != nil {
		files := c.files.Through(p.Installer)
		c.files = &files
	}
	return newSet(c)
}

// under returns what p comes to with a later layer's preset over it. Either may be nil.
func (p *carried) under(over *carried) *carried {
	if p == nil || over == nil {
		return cmp.Or(p, over)
	}
	both := *over
	if p.Installer == over.Installer {
		both.Preset = p.With(over.Preset)
		listsAll := (p.Complete || p.IsPatch) && (over.Complete || over.IsPatch)
		both.Complete = listsAll && (p.Complete || over.Complete)
		both.IsPatch = listsAll && !both.Complete
		both.IsEdited = over.IsEdited || p.IsEdited
		both.TaintsByAPI = over.TaintsByAPI || p.TaintsByAPI
		both.Applied = slices.Concat(p.Applied, over.Applied)
	}
	last := func(layers []Given) Given { return layers[len(layers)-1] }
	both.derived = combine(slices.Concat(p.derived, over.derived), last)
	if len(p.taints) > 0 {
		both.taints = p.taints
	}
	return &both
}

// defaultTaints returns the flag that holds them, or no flag. p may be nil.
func (p *carried) defaultTaints() []Given {
	if p == nil {
		return nil
	}
	return p.taints
}

// withDefaultTaints returns p with others in place of its own. p may be nil if it has none.
func (p *carried) withDefaultTaints(taints []Given) *carried {
	if len(p.defaultTaints()) == 0 {
		return p
	}
	changed := *p
	changed.taints = taints
	return &changed
}

// Preset returns the preset that s carries, without its Derived and DefaultTaints.
func (s Set) Preset() preset.Preset {
	if p := s.contents().preset; p != nil {
		return p.Preset
	}
	return preset.Preset{}
}

// Derived returns the flags that s's installer makes of the user's other keys, except
// those that s overrides. Each has the place of its key.
func (s Set) Derived() Set {
	c := s.contents()
	if c.preset == nil || len(c.preset.derived) == 0 {
		return Set{}
	}
	isOverridden := func(g Given) bool { return find(c.given, g.Name) != nil }
	return Of(slices.DeleteFunc(slices.Clone(c.preset.derived), isOverridden)...)
}
