package resolve

import (
	"cmp"
	"slices"

	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// This file tells which of the installer's rows gave what.

// Rows returns the rows that give a setting in the release, be they in effect or not: fields, and then the flag.
func (t *Table) Rows(s kubelet.Setting) []*preset.Row {
	var rows []*preset.Row
	for _, fields := range [...][]configfile.OwnField{t.own.Main, t.own.FirstDropIn, t.own.LastDropIn} {
		for _, own := range fields {
			if own.Row.Setting == s {
				rows = append(rows, own.Row)
			}
		}
	}
	if row := t.preset.Flags.Find(s, t.Minor); row != nil && t.Partial && !t.isLeftOut(row) {
		rows = append(rows, row)
	}
	return slices.DeleteFunc(rows, func(row *preset.Row) bool { return row.Rule == preset.Ignores })
}

// Needed yields each setting that has a row whose loss matters.
func (t *Table) Needed(yield func(kubelet.Setting) bool) {
	var isNeeded [kubelet.NumSettings]bool
	for row := range t.preset.Flags.In(t.Minor) {
		isNeeded[row.Setting] = row.Needed
	}
	for _, own := range slices.Concat(t.own.Main, t.own.FirstDropIn, t.own.LastDropIn) {
		isNeeded[own.Row.Setting] = isNeeded[own.Row.Setting] || own.Row.Needed
	}
	for s, is := range isNeeded {
		if is && !yield(kubelet.Setting(s)) {
			return
		}
	}
}

// RowsInEffect returns those of [Table.Rows] that have a say in what kubelet ends up with, in the same order.
func (t *Table) RowsInEffect(s kubelet.Setting) []*preset.Row {
	var rows []*preset.Row
	if v := t.fieldInEffect(s); v != nil {
		rows = slices.Clip(v.Rows)
	}
	if own := t.ownFlag(s); own.Row != nil {
		rows = append(rows, own.Row)
	}
	return rows
}

// Installer returns the name of the installer that gives a row.
func (t *Table) Installer(row *preset.Row) string {
	if row.By != "" {
		return row.By
	}
	isOfMain := slices.ContainsFunc(t.own.Main, func(own configfile.OwnField) bool { return own.Row == row })
	if isOfMain && t.Files.Main.Installer != "" && t.Files.Main.Installer != t.preset.Installer {
		return t.Files.Main.Installer
	}
	return cmp.Or(t.preset.Product, t.preset.Installer)
}

// UnknownParts returns what is not known of a setting's value: the values of some of its keys or, with all, any part.
func (t *Table) UnknownParts(s kubelet.Setting) (all bool, keys []string) {
	if t.find(s).State != Unknown {
		return false, nil
	}
	users, v := t.UsersFlag(s), t.fieldInEffect(s)
	all = users != nil && users.Open() || v != nil && (v.Open || v.Unknown)
	if own := t.ownFlag(s); own.Row != nil {
		isUnknown, _ := own.Unknowns()
		all = all || isUnknown
	}
	keys = t.OpenKeys(s)
	return all || len(keys) == 0, keys
}

// fieldInEffect returns what the files have for a setting, unless a flag replaces that. It may be nil.
func (t *Table) fieldInEffect(s kubelet.Setting) *configfile.Value {
	if t.hidesField(s) {
		return nil
	}
	return t.Config.Lookup(s)
}

// IsFlag reports whether a row is one of the installer's flags, and not a field.
func (t *Table) IsFlag(row *preset.Row) bool {
	return t.preset.Flags.Find(row.Setting, t.Minor) == row
}

// RowOf returns the row that gives the value in effect or, with a key, that entry of it. It is nil if none does.
func (t *Table) RowOf(s kubelet.Setting, key string) *preset.Row {
	for _, row := range slices.Backward(t.RowsInEffect(s)) {
		if t.givesKey(row, key) && !t.isOverridden(row, key) {
			return row
		}
	}
	return nil
}

// isOverridden reports whether the user's value takes the place of one that a row in effect gives.
func (t *Table) isOverridden(row *preset.Row, key string) bool {
	s := row.Setting
	users := t.UsersFlag(s)
	isInFlag := users != nil && !users.IsIgnored() && (key == "" || hasKey(flagParts(users), key))
	if t.IsFlag(row) {
		return isInFlag && (key == "" || !t.ownFlag(s).wins)
	}
	v := t.Config.Lookup(s)
	i := v.Find(key)
	isInField := !v.Default && (key == "" || i >= 0 && v.Children[i].Line > 0)
	return isInField || isInFlag && !t.IsBesideFlag(s)
}

// givesKey reports whether a row is known to give an entry with the key. The empty key stands for the whole value.
func (t *Table) givesKey(row *preset.Row, key string) bool {
	_, unknownKeys := row.Unknowns()
	return key == "" || slices.Contains(unknownKeys, key) || hasKey(t.PartsOf(row), key)
}

func hasKey(parts []Part, key string) bool {
	return slices.ContainsFunc(parts, func(part Part) bool { return part.Key == key })
}

// PartsOf returns what is known of a row's value, as parts. An empty value is one part with no text.
func (t *Table) PartsOf(row *preset.Row) []Part {
	var parts []Part
	switch g := givenBy(row); {
	case row.State != preset.Known && row.Value == "":
		return nil
	case t.IsFlag(row):
		parts = flagParts(&g)
	default:
		parts = Parts(row.Setting, configfile.Decoded(row.Setting, t.Release, spelt(row, t.Release)))
	}
	if parts == nil {
		return []Part{{}}
	}
	return parts
}

// flagParts returns what is known of a flag's value, as parts.
func flagParts(g *setting.Given) []Part {
	if !g.Keyed() {
		return []Part{{Value: g.Text()}}
	}
	var parts []Part
	for it := range g.Grammar.Items.Items(g.Value) {
		parts = append(parts, Part{Key: KeyOf(it), Value: it.Value})
	}
	return parts
}
