package configfile

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// VersionedMerge is the first release that merges drop-ins into the type that files have, and then sets
// defaults again. Earlier ones merge into kubelet's internal type, and decode the result over the old values.
const VersionedMerge = 32

// loadDropIns mirrors mergeKubeletConfigurations. That marshals the configuration, applies each
// drop-in as a JSON merge patch, and decodes the result. No field affects another until the end,
// so the same is done here for each field that a drop-in names.
func (c *Config) loadDropIns(d *decoder) {
	d.dropIn = true
	c.addDropIn(c.in.Own.FirstDropIn)
	var patches [kubelet.NumSettings][]assignment
	for i := range c.in.DropIns {
		file := &c.in.DropIns[i]
		d.readFile(file, func(a assignment) {
			if c.isPassedOn(file, a) {
				patches[a.setting] = append(patches[a.setting], a)
			}
		})
	}
	d.isJSON = false
	for s := range kubelet.WithFields("") {
		if patches[s] != nil || d.release >= VersionedMerge && c.Lookup(s) != nil && c.Lookup(s).Kind == document.List {
			c.patchField(d, s, patches[s])
		}
	}
	c.addDropIn(c.winnersOverPatches())
	c.addDropIn(c.in.Own.LastDropIn)
	if d.release >= VersionedMerge {
		c.setDefaults(false)
	}
}

func (c *Config) patchField(d *decoder, s kubelet.Setting, patches []assignment) {
	f := s.Field(d.release)
	base := c.Node(s)
	base.Children = slices.Clip(base.Children)
	wasDefault := c.Lookup(s) == nil || c.Lookup(s).Default
	v := c.entry(s)
	for _, a := range patches {
		v.Written = append(v.Written, a.node)
		v.Open = a.open || v.Open && a.node.Kind == document.Map
		v.patchRows(a, d.release)
	}
	if !v.Open {
		v.OpenEntries = nil
	}
	if v.Invalid {
		return // kubelet has stopped at the main file
	}

	// A merge patch tells keys apart by letter case and the decoder does not, so
	// each spelling is merged alone, and they are decoded in the order of their bytes.
	merged := map[string]document.Node{}
	v.Node = document.Node{}
	switch {
	case d.release < VersionedMerge:
		v.Node = base
		merged[internalPath(s, f)] = base
	case base.Kind == document.Null:
	case !f.Traits.Has(kubelet.OmittedIfZero) || !isZero(f.Type, base):
		merged[s.FieldPath()] = base
	case base.Kind == document.List && patches == nil && f.Default == "":
		v.Node = base // an empty list, which comes back as no list
	}
	for _, a := range patches {
		a.applyTo(merged)
	}
	for _, spelling := range slices.Sorted(maps.Keys(merged)) {
		v.Node = d.decodeField(v, settled(merged[spelling]))
	}
	v.Default = wasDefault && v.Source == base.Source
	if v.Kind == document.Null && d.release < VersionedMerge {
		v.Node = base
	}

	switch {
	case v.Open:
		v.Default = false
		v.patchOpenEntries(patches)
	case d.release < VersionedMerge:
		d.warnOfOldMerge(v, base, patches)
	case patches == nil && v.Kind == document.Null && !wasDefault:
		d.warn(v, base.Source, "with any --config-dir, kubelet replaces this empty list with the default, "+f.Default)
	}
}

// patchOpenEntries leaves each key of a map either open or known, as the last file that names it does.
func (v *Value) patchOpenEntries(patches []assignment) {
	open := map[string]document.Node{}
	for _, a := range slices.Concat([]assignment{{openEntries: v.OpenEntries}}, patches) {
		if a.node.Kind != document.Map {
			clear(open)
		}
		for _, entry := range a.node.Children {
			delete(open, entry.Key)
		}
		for _, entry := range a.openEntries {
			open[entry.Key] = entry
		}
	}
	v.OpenEntries = slices.SortedFunc(maps.Values(open), compareKeys)
	v.Children = slices.DeleteFunc(slices.Clone(v.Children), func(entry document.Node) bool {
		_, isOpen := open[entry.Key]
		return isOpen
	})
}

// internalPath returns the key under which kubelet marshals a field from its internal type.
func internalPath(s kubelet.Setting, f *kubelet.Field) string {
	if f.Internal != "" {
		return f.Internal
	}
	names := strings.Split(s.FieldPath(), ".")
	for i, name := range names {
		names[i] = strings.ToUpper(name[:1]) + name[1:]
	}
	return strings.Join(names, ".")
}

func (a assignment) applyTo(merged map[string]document.Node) {
	if a.node.Kind != document.Null {
		merged[a.spelling] = patched(merged[a.spelling], a.node)
		return
	}
	maps.DeleteFunc(merged, func(spelling string, _ document.Node) bool {
		return spelling == a.spelling || strings.HasSuffix(a.spelling, ".") && strings.HasPrefix(spelling, a.spelling)
	})
}

// patched returns a value once it has taken a patch that is not null. The entries of maps pile
// up until [settled] sorts them out, so that many drop-ins cost no more than one long one.
func patched(target, patch document.Node) document.Node {
	if patch.Kind != document.Map {
		return patch
	}
	out := patch
	out.Children = nil
	if target.Kind == document.Map {
		out.Children = target.Children
	}
	for i := range patch.Children {
		out.Children = append(out.Children, inside(patch, i))
	}
	return out
}

// settled returns a patched value by RFC 7386: of each key the last entry, unless that is null.
func settled(n document.Node) document.Node {
	if n.Kind != document.Map {
		return n
	}
	entries, last := n.Children, n.ByKey()
	n.Children = nil
	for i, entry := range entries {
		if last[entry.Key] == i && entry.Kind != document.Null {
			n.Children = append(n.Children, entry)
		}
	}
	return n
}

func (d *decoder) warn(v *Value, at kubeletargs.Source, cause string) {
	d.report.Add(kubeletargs.Problem{Code: kubeletargs.Dropped, Warning: true,
		Source: at, Field: v.Setting.FieldPath(), Cause: cause})
}

// warnOfOldMerge reports what the last drop-in does not get, because it is decoded over the old value.
func (d *decoder) warnOfOldMerge(v *Value, base document.Node, patches []assignment) {
	const noEffect = "before 1.32 a null in a drop-in does not remove "
	last := patches[len(patches)-1].node
	switch last.Kind {
	case document.Null:
		if !v.Default {
			d.warn(v, last.Source, noEffect+"the value in the main file")
		}
	case document.Map:
		inBase := base.ByKey()
		for _, entry := range last.Children {
			if _, stays := inBase[entry.Key]; stays && entry.Kind == document.Null {
				d.warn(v, report.Within(last.Source, entry.Source), noEffect+report.Quote(report.PathKey(entry.Key)))
			}
		}
	case document.List:
		for _, item := range v.Children {
			if key := inherited(item); key != "" {
				d.warn(v, item.Source,
					"before 1.32 this item keeps "+report.Quote(key)+" from the main file's item in the same position")
			}
		}
	}
}

// inherited returns the key of something under n that comes from another file than n does, or "".
func inherited(n document.Node) string {
	for _, child := range n.Children {
		if child.File != n.File {
			return child.Key
		}
		if key := inherited(child); key != "" {
			return key
		}
	}
	return ""
}
