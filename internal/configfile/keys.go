package configfile

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

func (d *decoder) reportRepeat(first, last document.Node, path string) {
	p := kubeletargs.Problem{Code: kubeletargs.Duplicate, Source: d.place(last, path), Field: path}
	p.Cause = "is given twice"
	if first.Line > 0 {
		p.Cause = "is also given on line " + strconv.Itoa(first.Line)
	}
	if d.dropIn {
		p.Cause += ", and kubelet refuses a drop-in that repeats a key"
		d.refuse(p)
		return
	}
	p.Cause += ", and kubelet lets the last one win"
	d.ignored(p)
}

func (d *decoder) reportCase(n document.Node, at kubeletargs.Source, name string) {
	p := kubeletargs.Problem{Code: kubeletargs.UnknownField, Source: at, Fix: name}
	p.Field = strings.TrimPrefix(strings.TrimPrefix(at.Path, d.within.Path), ".")
	p.Cause = "key " + report.Quote(n.Key) + " has the wrong letter case"
	if d.dropIn {
		p.Cause += ", so whether it overrides another file is left to chance"
	} else if name != "apiVersion" && name != "kind" {
		p.Cause += ", so kubelet ignores it"
	}
	d.unknownKey(p, "")
}

func (d *decoder) reportUnmatched(n document.Node, s kubelet.Setting) {
	d.ignored(kubeletargs.Problem{Code: kubeletargs.Dropped, Source: d.place(n, s.FieldPath()), Field: s.FieldPath(),
		Cause: "before 1.32 kubelet ignores this field in a drop-in; put it in the main file"})
}

func (d *decoder) reportInternalName(n document.Node, s kubelet.Setting) {
	d.report.Add(kubeletargs.Problem{Code: kubeletargs.GoingAway, Warning: true, Source: d.place(n, n.Key), Field: n.Key,
		Cause: "this is kubelet's internal name for " + s.FieldPath() + ", which a drop-in cannot use from 1.32"})
}

// reportUnknown reports a key that is none of the names in its group, with the likeliest reason.
func (d *decoder) reportUnknown(n document.Node, prefix string, names []string) {
	if d.report.Full() {
		return
	}
	path := prefix + report.PathKey(n.Key)
	p := kubeletargs.Problem{Code: kubeletargs.UnknownField, Source: d.place(n, path), Field: path}
	p.Cause = "kubelet has no such field, and ignores it"

	span := spanOf(prefix + n.Key)
	if span.Until != 0 && !span.Has(d.release) && saysNothing(n) {
		return
	}
	ignores := "kubelet " + kubelet.ReleaseName(d.release) + " ignores this field"
	near := report.Nearest(n.Key, slices.Values(names))
	elsewhere := d.pathsEndingIn(n.Key)
	flag := flagLike(n.Key)
	maps := mapsWithKey(n.Key)
	advice := ""
	switch {
	case path == "metadata": // which kind and kustomize add, and which holds no setting
		p.Warning = true
	case strings.Contains(n.Key, ".") && span.Has(d.release):
		p.Cause, advice = "kubelet ignores a key with dots in it", "write each name as a map of its own"
	case span.Since > d.release:
		p.Cause = ignores + ", which is new in " + kubelet.ReleaseName(span.Since)
	case span.Until != 0 && span.Until < d.release:
		p.Cause = ignores + ", which was last in " + kubelet.ReleaseName(span.Until)
	case near != "" && chars.Fold(near) == chars.Fold(n.Key):
		p.Fix = near
	case len(elsewhere) == 1:
		p.Cause, p.Fix = "the field is in the wrong place, so kubelet ignores it", elsewhere[0]
	case elsewhere != nil:
		p.Cause, advice = "the field is in the wrong place, so kubelet ignores it", "it belongs at "+report.Or(elsewhere)
	case maps != nil:
		p.Cause, advice = "the key is in the wrong place, so kubelet ignores it", "it belongs under "+report.Or(maps)
	case flag.Field(d.release) != nil:
		p.Fix = flag.FieldPath()
	case flag.Flag(d.release) != nil:
		advice = "only the flag --" + flag.FlagName() + " gives this setting"
	case near != "":
		p.Fix = near
	default:
		p.Fix = d.nearestAnywhere(n.Key)
	}
	d.unknownKey(p, advice)
}

// saysNothing reports whether a value is one that Go writes for a field that nobody set. An installer
// may marshal the types of one release for the kubelets of several.
func saysNothing(n document.Node) bool {
	if n.Kind == document.Scalar {
		return !n.Bare && (n.Text == "" || n.Text == "0" || n.Text == "0s")
	}
	return !slices.ContainsFunc(n.Children, func(child document.Node) bool { return !saysNothing(child) })
}

// spanOf returns the releases that have a field or a group.
func spanOf(path string) kubelet.Span {
	span := kubelet.ByField(path).FieldSpan()
	for s := range kubelet.WithFields(path + ".") {
		if inner := s.FieldSpan(); span.Until == 0 {
			span = inner
		} else {
			span = kubelet.Span{Since: min(span.Since, inner.Since), Until: max(span.Until, inner.Until)}
		}
	}
	return span
}

// pathsEndingIn returns the paths of the fields and groups that have the name, in any spelling.
func (d *decoder) pathsEndingIn(key string) []string {
	key = chars.Fold(key)
	var paths []string
	for s := range kubelet.WithFields("") {
		path, end := s.FieldPath(), 0
		for name := range strings.SplitSeq(path, ".") {
			end += len(name)
			if strings.EqualFold(name, key) && s.Field(d.release) != nil {
				paths = append(paths, path[:end])
			}
			end += len(".")
		}
	}
	return slices.Compact(paths)
}

// mapsWithKey returns the paths of the maps that take a key, as one that has lost its indentation.
func mapsWithKey(key string) []string {
	if kubelet.FindGate(key) != nil {
		return []string{kubelet.FeatureGates.FieldPath()}
	}
	var paths []string
	for _, s := range [...]kubelet.Setting{
		kubelet.EvictionHard, kubelet.EvictionSoft, kubelet.KubeReserved, kubelet.SystemReserved,
	} {
		if slices.Contains(s.Row().Keys.Names, key) {
			paths = append(paths, s.FieldPath())
		}
	}
	return paths
}

// nearestAnywhere returns the path of the field, in any group, whose name the key most likely misspells.
func (d *decoder) nearestAnywhere(key string) string {
	near := report.Nearest(key, func(yield func(string) bool) {
		for s := range kubelet.WithFields("") {
			path := s.FieldPath()
			if s.Field(d.release) != nil && !yield(path[strings.LastIndexByte(path, '.')+1:]) {
				return
			}
		}
	})
	if paths := d.pathsEndingIn(near); len(paths) == 1 {
		return paths[0]
	}
	return ""
}

// flagLike returns the setting whose flag a key such as nodeLabels or node-labels is named after.
func flagLike(key string) kubelet.Setting {
	key = chars.Fold(key)
	for s := range kubelet.WithFlags() {
		if chars.Fold(s.FlagName()) == key {
			return s
		}
	}
	return kubelet.None
}
