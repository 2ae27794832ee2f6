package configfile

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// decodeField returns what v's field holds once n has been decoded into it.
func (d *decoder) decodeField(v *Value, n document.Node) document.Node {
	f := v.Setting.Field(d.release)
	d.value = v
	if n.Kind == document.Null && (f.Traits.Has(kubelet.Pointer) || f.Type != "Duration" || v.Open) {
		if f.Traits.Has(kubelet.Pointer) || v.Kind != document.Scalar {
			return document.Node{Source: n.Source}
		}
		return v.Node
	}
	return d.decode(f.Type, n, v.Node).Named("")
}

// Decoded returns a valid value of a field with its scalars as Go prints them.
func Decoded(s kubelet.Setting, release int, n document.Node) document.Node {
	d := decoder{config: &Config{}, report: &report.Report{}, release: release}
	return d.decodeField(&Value{Setting: s}, n)
}

// decode mirrors encoding/json, which decodes into what is already there: a map keeps
// its other keys, and an item of a list keeps what the new item does not mention.
func (d *decoder) decode(t kubelet.FieldType, n, into document.Node) document.Node {
	item, isList := t.Item()
	entry, isMap := t.Entry()
	var out document.Node
	switch {
	case n.Kind == document.Null && (isList || isMap):
	case n.Kind == document.Null && t != "Duration":
		out = into
		if into.Kind == document.Null {
			out = zero(t)
		}
	case isList && n.Kind == document.List:
		out = d.decodeList(item, n, into)
	case isMap && n.Kind == document.Map:
		out = d.decodeMap(entry, n, into)
	case isStructure(t) && n.Kind == document.Map:
		out = d.decodeStructure(t, n, into)
	default:
		out = d.decodeScalar(t, n)
	}
	out.Key, out.Source = n.Key, n.Source
	return out
}

// inside returns a child of n, which shares n's path.
func inside(n document.Node, i int) document.Node {
	child := n.Children[i]
	if child.Path == "" {
		child.Path = n.Path
	}
	return child
}

func (d *decoder) decodeList(item kubelet.FieldType, n, into document.Node) document.Node {
	out := document.Node{Kind: document.List, Children: make([]document.Node, len(n.Children))}
	for i := range n.Children {
		var before document.Node
		if into.Kind == document.List && i < len(into.Children) {
			before = into.Children[i]
		}
		out.Children[i] = d.decode(item, inside(n, i), before)
	}
	return out
}

func (d *decoder) decodeMap(entry kubelet.FieldType, n, into document.Node) document.Node {
	out := document.Node{Kind: document.Map, Children: make([]document.Node, 0, len(n.Children))}
	if into.Kind == document.Map {
		out.Children = append(out.Children, into.Children...)
	}
	for i := range n.Children {
		out.Children = append(out.Children, d.decode(entry, inside(n, i), document.Node{}))
	}
	// In order of key, and of each key the last.
	slices.Reverse(out.Children)
	slices.SortStableFunc(out.Children, compareKeys)
	out.Children = slices.CompactFunc(out.Children, func(a, b document.Node) bool { return a.Key == b.Key })
	return out
}

func compareKeys(a, b document.Node) int { return strings.Compare(a.Key, b.Key) }

func isStructure(t kubelet.FieldType) bool {
	for i := range kubelet.Members {
		if kubelet.Members[i].Of == t {
			return true
		}
	}
	return false
}

// decodeStructure returns a map of the members that have a value.
func (d *decoder) decodeStructure(t kubelet.FieldType, n, into document.Node) document.Node {
	out := document.Object(slices.Clone(into.Children)...)
	if d.dropIn {
		n.Children = slices.SortedStableFunc(slices.Values(n.Children), compareKeys)
	}
	for i := range n.Children {
		child := inside(n, i)
		m := d.member(t, child)
		if m == nil || child.Kind == document.Null {
			continue
		}
		if at := out.Find(m.Name); at >= 0 {
			out.Children[at] = d.decode(m.Type, child, out.Children[at]).Named(m.Name)
		} else {
			out.Children = append(out.Children, d.decode(m.Type, child, document.Node{}).Named(m.Name))
		}
	}
	return out
}

// member returns the member of a structure that kubelet takes a key for, or nil.
func (d *decoder) member(t kubelet.FieldType, n document.Node) *kubelet.Member {
	var names []string
	for i := range kubelet.Members {
		m := &kubelet.Members[i]
		switch {
		case m.Of != t || !m.Has(d.release):
		case m.Name == n.Key:
			return m
		case strings.EqualFold(m.Name, n.Key):
			d.reportCase(n, n.Source, m.Name)
			if d.dropIn {
				return m
			}
			return nil
		default:
			names = append(names, m.Name)
		}
	}
	d.unknownKey(kubeletargs.Problem{Code: kubeletargs.UnknownField, Source: n.Source, Field: d.value.Setting.FieldPath(),
		Cause: "kubelet ignores the key " + report.Quote(report.PathKey(n.Key)) + ", which is not " + report.Or(names),
		Fix:   report.Nearest(n.Key, slices.Values(names))}, "")
	return nil
}
