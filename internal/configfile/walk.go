package configfile

import (
	"iter"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A decoder finds the fields in a file, and reads their values.
type decoder struct {
	config  *Config
	report  *report.Report
	release int

	dropIn bool // letter case does not count, and a repeated key is fatal
	isJSON bool // the main file is JSON, so numbers are taken as written and repeated keys are all decoded

	within kubeletargs.Source // where the file's root is
	mask   *hole.Mask
	preset *preset.Config // of the installer that reads the file first, if one does
	value  *Value         // the field that is being decoded
}

// An assignment is what one file says of one field.
type assignment struct {
	setting kubelet.Setting
	// spelling is the path as it was written. For a null that stands for a whole
	// group of fields it is that of the group, and ends in a dot.
	spelling    string
	node        document.Node
	open        bool            // the parts that have placeholders were taken out of node
	openEntries []document.Node // see [Value.OpenEntries]
}

func (d *decoder) refuse(p kubeletargs.Problem) {
	d.config.Refused = true
	d.report.Add(p)
}

// ignored records a problem with which kubelet would start all the same.
func (d *decoder) ignored(p kubeletargs.Problem) {
	p.Strict = !p.Warning
	d.report.Add(p)
}

// readFile reports what is wrong with a file's keys, and passes on each field that kubelet finds in it.
func (d *decoder) readFile(f *File, found func(assignment)) {
	d.isJSON = f.isJSON && !d.dropIn
	d.within, d.mask, d.preset = f.Root.Source, f.Mask, f.Preset
	d.report.AddErr(f.Unread, kubeletargs.Source{})
	if f.Unread != nil || !d.checkHeader(f) {
		d.config.Refused, d.config.Incomplete = true, true
		return
	}
	d.walk(d.withoutRepeats(f.Root, ""), "", "", found)
	if f.moreAt > 0 {
		at := kubeletargs.Source{File: f.Root.File, Line: f.moreAt}
		d.ignored(kubeletargs.Problem{Code: kubeletargs.Dropped, Source: at,
			Cause: "a second YAML document starts here, and kubelet ignores it"})
	}
}

// withoutRepeats reports each repeated key at or under n, whose path is for messages. A YAML
// converter keeps only the last, so it returns n without the others.
func (d *decoder) withoutRepeats(n document.Node, path string) document.Node {
	if !hasRepeats(&n) {
		return n
	}
	last := n.ByKey()
	kept := make([]document.Node, 0, len(n.Children))
	for i, child := range n.Children {
		inner := path
		if n.Kind == document.Map {
			inner = strings.TrimPrefix(path+"."+report.PathKey(child.Key), ".")
		}
		if n.Kind == document.Map && last[child.Key] != i {
			d.reportRepeat(child, n.Children[last[child.Key]], inner)
			if !d.isJSON || d.report.Full() { // decoding thousands of repeats into one map would take too long
				continue
			}
		}
		kept = append(kept, d.withoutRepeats(child, inner))
	}
	n.Children = kept
	return n
}

func hasRepeats(n *document.Node) bool {
	const small = 32 // up to which comparing every pair is faster than a map
	if n.Kind == document.Map && len(n.Children) > small && len(n.ByKey()) < len(n.Children) {
		return true
	}
	for i := range n.Children {
		child := &n.Children[i]
		if n.Kind == document.Map && len(n.Children) <= small && n.Find(child.Key) != i || hasRepeats(child) {
			return true
		}
	}
	return false
}

// walk visits the keys of the group of fields whose paths start with prefix, and which the file spells as spelt.
func (d *decoder) walk(group document.Node, prefix, spelt string, found func(assignment)) {
	for i := range group.Children {
		child := group.Children[i]
		if prefix == "" && (child.Key == "apiVersion" || child.Key == "kind") {
			continue
		}
		if d.hasHole(child.Key) {
			d.config.Incomplete = true
			d.report.Add(kubeletargs.Problem{Code: kubeletargs.Unresolved, Warning: true, Source: d.place(child, ""),
				Cause: "the name of this field is filled in later, so it was not judged"})
			continue
		}
		path := d.recognize(child, prefix)
		if path == "" {
			continue
		}
		child.Source = d.place(child, strings.TrimSuffix(path, "."))
		spelling := spelt + child.Key
		switch {
		case !strings.HasSuffix(path, "."):
			a := assignment{setting: kubelet.ByField(path), spelling: spelling, openEntries: d.openEntries(child)}
			a.node, a.open = d.withoutHoles(child)
			found(a)
		case d.hasHole(child.Text):
			unknown := document.Node{Source: child.Source}
			for s := range d.fieldsUnder(path) {
				found(assignment{setting: s, spelling: spelling + ".", node: unknown, open: true})
			}
		case child.Kind == document.Map:
			d.walk(child, path, spelling+".", found)
		case child.Kind != document.Null:
			d.refuse(kubeletargs.Problem{Code: kubeletargs.InvalidValue, Source: child.Source,
				Field: strings.TrimSuffix(path, "."), Cause: "expected a map, found " + describe(child)})
		case d.dropIn:
			for s := range d.fieldsUnder(path) {
				found(assignment{setting: s, spelling: spelling + ".", node: child})
			}
		}
	}
}

// fieldsUnder yields the release's fields whose paths start with the prefix.
func (d *decoder) fieldsUnder(prefix string) iter.Seq[kubelet.Setting] {
	return func(yield func(kubelet.Setting) bool) {
		for s := range kubelet.WithFields(prefix) {
			if s.Field(d.release) != nil && !yield(s) {
				return
			}
		}
	}
}

func (d *decoder) hasHole(text string) bool { return d.mask != nil && !d.mask.Restore(text).Known() }

func (d *decoder) holdsHole(n document.Node) bool {
	return d.hasHole(n.Key) || d.hasHole(n.Text) || slices.ContainsFunc(n.Children, d.holdsHole)
}

// withoutHoles returns a value without its items that hold a placeholder, or null if it is one itself.
func (d *decoder) withoutHoles(n document.Node) (known document.Node, open bool) {
	if d.mask == nil || !d.holdsHole(n) {
		return n, false
	}
	if n.Kind == document.Scalar {
		return document.Node{Source: n.Source}, true
	}
	n.Children = slices.DeleteFunc(slices.Clone(n.Children), d.holdsHole)
	return n, true
}

// openEntries returns the entries of a map whose values hold a placeholder, and whose keys do not.
func (d *decoder) openEntries(n document.Node) (entries []document.Node) {
	if d.mask == nil || n.Kind != document.Map {
		return nil
	}
	for i, entry := range n.Children {
		if !d.hasHole(entry.Key) && d.holdsHole(entry) {
			entries = append(entries, document.Node{Key: entry.Key, Source: inside(n, i).Source})
		}
	}
	return entries
}

func (d *decoder) place(n document.Node, path string) kubeletargs.Source {
	return report.Within(d.within, kubeletargs.Source{Line: n.Line, Path: path})
}

// recognize returns the path of the field that kubelet takes a key for, or that of the group
// with a dot at its end, or "". It reports any key that is not exactly such a name.
func (d *decoder) recognize(n document.Node, prefix string) string {
	path := prefix + n.Key
	s := kubelet.ByField(path)
	switch {
	case strings.Contains(n.Key, "."):
	case s.Field(d.release) != nil && d.isKnownByInternalName(s):
		d.reportUnmatched(n, s)
		return ""
	case s.Field(d.release) != nil:
		return path
	case d.isGroup(path + "."):
		return path + "."
	}
	if d.report.Full() {
		// Looking for a near name is slow, though in a drop-in it might have been taken.
		d.config.Incomplete = d.config.Incomplete || d.dropIn
		return ""
	}
	names := d.names(prefix)
	i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, n.Key) })
	if i < 0 {
		if s := d.byInternalName(path); s != kubelet.None {
			d.reportInternalName(n, s)
			return s.FieldPath()
		}
		d.reportUnknown(n, prefix, names)
		return ""
	}
	d.reportCase(n, d.place(n, path), names[i])
	path = prefix + names[i]
	switch s = kubelet.ByField(path); {
	case d.dropIn && s != kubelet.None && !d.isKnownByInternalName(s):
		return path
	case d.dropIn && d.isGroup(path+"."):
		return path + "."
	}
	return ""
}

func (d *decoder) isGroup(prefix string) bool {
	for range d.fieldsUnder(prefix) {
		return true
	}
	return false
}

// names returns the keys that the release has in a group.
func (d *decoder) names(prefix string) []string {
	var names []string
	if prefix == "" {
		names = []string{"apiVersion", "kind"}
	}
	for s := range d.fieldsUnder(prefix) {
		name, _, _ := strings.Cut(s.FieldPath()[len(prefix):], ".")
		names = append(names, name)
	}
	return slices.Compact(names)
}

// isKnownByInternalName reports whether the file is a drop-in that is decoded into
// kubelet's internal type, and that type has another name for the field.
func (d *decoder) isKnownByInternalName(s kubelet.Setting) bool {
	internal := s.Field(d.release).Internal
	return d.dropIn && d.release < VersionedMerge && internal != "" && !strings.EqualFold(internal, s.FieldPath())
}

func (d *decoder) byInternalName(path string) kubelet.Setting {
	for s := range d.fieldsUnder("") {
		if d.isKnownByInternalName(s) && strings.EqualFold(s.Field(d.release).Internal, path) {
			return s
		}
	}
	return kubelet.None
}
