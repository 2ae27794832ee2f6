package resolve

import (
	"slices"

	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// This file mirrors kubeletConfigFlagPrecedence, which parses the flags again over the files. A
// flag replaces its field whole, but for gates, which merge by key, and --vmodule, which appends.

// FlagOver returns the flag that changes a setting's field, or nil.
func (t *Table) FlagOver(s kubelet.Setting) *setting.Given {
	if s == kubelet.RegisterWithTaints && t.preset.TaintsByAPI {
		return nil
	}
	if g := t.Flag(s); changesField(g, t.Release) {
		return g
	}
	return nil
}

// changesField reports whether a flag, which may be nil, has a say in its setting's field.
func changesField(g *setting.Given, release int) bool {
	if g == nil || g.IsIgnored() || g.Setting.Flag(release) == nil {
		return false
	}
	field := g.Setting.Field(release)
	return field != nil && !field.Traits.Has(kubelet.BesideFlag)
}

// AddsToField reports whether a setting's flag leaves what the files give, and only adds to that.
func AddsToField(s kubelet.Setting) bool { return s == kubelet.FeatureGates || s == kubelet.Vmodule }

// hidesField reports whether a flag replaces a setting's field, be its value known or not.
func (t *Table) hidesField(s kubelet.Setting) bool {
	if AddsToField(s) || t.IsBesideFlag(s) {
		return false
	}
	return t.FlagOver(s) != nil || t.ownFlag(s).lacksValue()
}

// kept returns the items of a field that stay in effect under its flag.
func kept(s kubelet.Setting, field, flag document.Node) []document.Node {
	switch {
	case !AddsToField(s) || field.Kind != flag.Kind:
		return nil
	case field.Kind == document.List:
		return field.Children
	}
	named := flag.ByKey()
	return slices.DeleteFunc(slices.Clone(field.Children), func(entry document.Node) bool {
		_, isHidden := named[entry.Key]
		return isHidden
	})
}

// Over returns what a field comes to under its flag. Both are as a config file spells them.
func Over(s kubelet.Setting, field, flag document.Node) document.Node {
	if items := kept(s, field, flag); len(items) > 0 {
		flag.Children = slices.Concat(items, flag.Children)
	}
	return flag
}

// Node returns the value that a setting's field ends up with, as far as that is known.
func (t *Table) Node(s kubelet.Setting) document.Node {
	g := t.FlagOver(s)
	if g == nil {
		return t.Kept(s)
	}
	return Over(s, t.Config.Node(s), configfile.Decoded(s, t.Release, g.Field()))
}

// Kept returns the part of [Table.Node] that comes from the files or the defaults, or null if a flag hides all of that.
func (t *Table) Kept(s kubelet.Setting) document.Node {
	if t.hidesField(s) {
		return document.Node{}
	}
	field := t.Config.Node(s)
	g := t.FlagOver(s)
	if g == nil {
		return field
	}
	if field.Children = kept(s, field, g.Field()); len(field.Children) == 0 {
		return document.Node{}
	}
	return field
}

// IsBesideFlag reports whether a setting's flag has a variable of its own, beside the field.
// Kubelet acts if either is true.
func (t *Table) IsBesideFlag(s kubelet.Setting) bool {
	field := s.Field(t.Release)
	return field != nil && field.Traits.Has(kubelet.BesideFlag)
}

// Effect is [Table.Node], but is also true if the flag beside the field is.
func (t *Table) Effect(s kubelet.Setting) document.Node {
	if g := t.Flag(s); g != nil && g.Value == "true" && t.IsBesideFlag(s) {
		return g.Field()
	}
	return t.Node(s)
}

// SaysSame reports whether a flag and a field say the same, be it in other words or another order.
func (t *Table) SaysSame(flag *setting.Given, v *configfile.Value) bool {
	if flag.Grammar.Items == nil || flag.Setting == kubelet.ReservedMemory {
		return configfile.Decoded(v.Setting, t.Release, flag.Field()).Equal(v.Node)
	}
	text, _ := ReadField(flag.Grammar, v.Node)
	return text == flag.Value
}

// withFlag returns the entry of a setting whose flag adds to its field.
func (t *Table) withFlag(field Entry, flag *setting.Given) Entry {
	if flag.Value == "" && !flag.Open() {
		return field
	}
	e := flagEntry(flag)
	e.State = max(e.State, field.State)
	e.Value, _ = ReadField(flag.Grammar, t.Node(flag.Setting))
	both := *flag
	both.Value = e.Value
	e.Given = &both
	return e
}
