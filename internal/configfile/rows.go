package configfile

import (
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
)

// This file lays the rows of an installer's preset under or over the user's fields.

// OwnFields are the rows of a [preset.Config] that count in one release.
type OwnFields struct{ Main, FirstDropIn, LastDropIn []OwnField }

// An OwnField is a row, with what is known of its value as a file spells it.
type OwnField struct {
	Row  *preset.Row
	Node document.Node
}

// A Clash is a value of the user's that a row keeps from kubelet.
type Clash struct {
	Row *preset.Row
	Key string // if it is one entry of a map
	At  kubeletargs.Source
}

// IsUnknown reports whether the installer works out a part of the value from the machine.
func (v *Value) IsUnknown() bool { return v.Unknown || len(v.UnknownKeys) > 0 }

// HasWrittenKey reports whether one of the user's files names a key of the map.
func (v *Value) HasWrittenKey(key string) bool {
	hasKey := func(n document.Node) bool { return n.Find(key) >= 0 }
	return slices.ContainsFunc(v.Written, hasKey) || hasKey(document.Object(v.OpenEntries...))
}

// SaysNothing reports whether v is a value that upstream's types write out whether or not anyone asked for it.
func (v *Value) SaysNothing() bool {
	return v.isExactly("") || v.Setting == kubelet.V && v.isExactly("0")
}

// isPassedOn reports whether the installer, if the file goes through one, lets a field reach kubelet.
func (c *Config) isPassedOn(f *File, a assignment) bool {
	if f.Preset == nil {
		return true
	}
	for _, fields := range [...][]OwnField{c.in.Own.Main, c.in.Own.FirstDropIn, c.in.Own.LastDropIn} {
		for _, own := range fields {
			if own.Row.Setting != a.setting || own.Row.Rule != preset.Ignores {
				continue
			}
			if a.open || a.node.Text != "" || len(a.node.Children) > 0 {
				c.Clashes = append(c.Clashes, Clash{Row: own.Row, At: a.node.Source})
			}
			return false
		}
	}
	return true
}

// addToMain puts a row in the main file, which has no defaults yet.
func (c *Config) addToMain(own OwnField) {
	if own.Row.Rule == preset.Ignores {
		return
	}
	v := c.entry(own.Row.Setting)
	switch rule := own.Row.Rule; {
	case v.isExactly(""):
		v.replaceBy(own)
	case v.Invalid || rule == preset.Yields:
	case v.Kind == document.Map && rule != preset.Overwrites:
		c.mergeEntries(v, own, rule == preset.MergesOver)
	case v.Kind == document.List && rule != preset.Overwrites:
		v.appendItems(own)
	case rule != preset.MergesUnder:
		c.overwrite(v, own)
	}
}

// addDropIn lays one of the installer's own drop-ins over what the files have come to.
func (c *Config) addDropIn(fields []OwnField) {
	for _, own := range fields {
		s := own.Row.Setting
		if own.Row.Rule == preset.Ignores {
			continue
		}
		if c.Lookup(s) == nil {
			c.setDefault(s, c.Node(s))
		}
		switch v := c.Lookup(s); {
		case v.Invalid:
		case v.Kind == document.Map:
			c.mergeEntries(v, own, true)
		default:
			c.overwrite(v, own)
		}
	}
}

// winnersOverPatches returns the rows of the main file that win over the user's, if a drop-in stands for a second
// input to the same installer. That would put both in its main file.
func (c *Config) winnersOverPatches() []OwnField {
	isPatch := func(f File) bool { return f.Preset != nil && !f.Preset.AsDropIns && f.Installer == c.in.Main.Installer }
	if c.in.Main == nil || !slices.ContainsFunc(c.in.DropIns, isPatch) {
		return nil
	}
	loses := func(own OwnField) bool {
		winsByKey := own.Row.Rule == preset.MergesOver && own.Node.Kind != document.List
		return own.Row.Rule != preset.Overwrites && !winsByKey
	}
	return slices.DeleteFunc(slices.Clone(c.in.Own.Main), loses)
}

// overwrite gives v a row's value, and records what the user loses by that.
func (c *Config) overwrite(v *Value, own OwnField) {
	isSame := !v.Open && own.Row.State == preset.Known && v.Equal(own.Node)
	if !v.Default && !v.SaysNothing() && !isSame {
		c.Clashes = append(c.Clashes, Clash{Row: own.Row, At: v.Source})
	}
	v.replaceBy(own)
}

func (v *Value) replaceBy(own OwnField) {
	*v = Value{Setting: v.Setting, Node: own.Node, Default: true, Written: v.Written, Rows: []*preset.Row{own.Row}}
	v.Unknown, v.UnknownKeys = own.Row.Unknowns()
}

// appendItems adds those of a row's items to v's list that it lacks.
func (v *Value) appendItems(own OwnField) {
	v.Rows = append(v.Rows, own.Row)
	v.Unknown = own.Row.State != preset.Known
	v.Children = slices.Clip(v.Children)
	for _, item := range own.Node.Children {
		if !slices.ContainsFunc(v.Children, item.Equal) {
			v.Children = append(v.Children, item)
		}
	}
}

// mergeEntries adds a row's entries to v's map. Where both have a key, the row wins or does not.
func (c *Config) mergeEntries(v *Value, own OwnField, wins bool) {
	unknown, unknownKeys := own.Row.Unknowns()
	v.Rows = append(v.Rows, own.Row)
	v.Unknown = v.Unknown || unknown
	v.Children = slices.Clone(v.Children)
	for _, entry := range own.Node.Children {
		if c.makeRoom(v, own.Row, entry, wins) {
			v.Children = append(v.Children, entry)
		}
	}
	for _, key := range unknownKeys {
		if c.makeRoom(v, own.Row, document.Node{Key: key}, wins) {
			v.UnknownKeys = append(v.UnknownKeys, key)
		}
	}
	slices.SortFunc(v.Children, compareKeys)
}

// makeRoom reports whether a row's entry, which is null if it is unknown, goes into v's map.
// If so, it takes out any other with the same key.
func (c *Config) makeRoom(v *Value, row *preset.Row, entry document.Node, wins bool) bool {
	hasKey := func(n document.Node) bool { return n.Key == entry.Key }
	if i := v.Find(entry.Key); i >= 0 {
		old := v.Children[i]
		if !wins || old.Equal(entry) {
			return false
		}
		if v.HasWrittenKey(entry.Key) {
			c.Clashes = append(c.Clashes, Clash{Row: row, Key: entry.Key, At: old.Source})
		}
		v.Children = slices.Delete(v.Children, i, i+1)
	}
	if i := slices.IndexFunc(v.OpenEntries, hasKey); i >= 0 {
		if !wins {
			return false
		}
		c.Clashes = append(c.Clashes, Clash{Row: row, Key: entry.Key, At: v.OpenEntries[i].Source})
		v.OpenEntries = slices.Delete(slices.Clone(v.OpenEntries), i, i+1)
	}
	v.UnknownKeys = slices.DeleteFunc(v.UnknownKeys, func(key string) bool { return key == entry.Key })
	return true
}

// patchRows takes from v what a user's drop-in replaces of the installer's.
func (v *Value) patchRows(a assignment, release int) {
	switch {
	case a.node.Kind == document.Map:
		v.UnknownKeys = slices.DeleteFunc(v.UnknownKeys, func(key string) bool {
			return a.node.Find(key) >= 0 || document.Object(a.openEntries...).Find(key) >= 0
		})
	case a.node.Kind != document.Null || a.open || release >= VersionedMerge:
		v.Rows, v.Unknown, v.UnknownKeys = nil, false, nil
	}
}
