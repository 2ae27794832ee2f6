// Package effective works out the configuration that a kubelet ends up with, and
// moves flags into its config file so that this does not change.
package effective

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// A Kubelet is one release, with its flags over its files.
type Kubelet struct {
	Flags   setting.Set
	Config  *configfile.Config
	Release int
}

// Of returns the kubelet that has the flags and files. Their problems are for package check to find.
func Of(flags setting.Set, files configfile.Files, release int, windows bool) Kubelet {
	return Kubelet{Flags: flags, Config: flags.Load(files, release, windows, new(report.Report)), Release: release}
}

// FlagOver returns the flag that changes a setting's field, or nil.
func (k Kubelet) FlagOver(s kubelet.Setting) *setting.Given { return k.Flags.FlagOver(s, k.Release) }

// Field returns the value that a field ends up with (kubeletConfigFlagPrecedence).
func (k Kubelet) Field(s kubelet.Setting) document.Node {
	g := k.FlagOver(s)
	if g == nil {
		return k.Config.Node(s)
	}
	return over(s, k.Config.Node(s), configfile.Decoded(s, k.Release, g.Field()))
}

// over returns a flag's value over its field's. It replaces that, but for the two that add to it.
func over(s kubelet.Setting, field, flag document.Node) document.Node {
	switch {
	case field.Kind != flag.Kind:
	case s == kubelet.Vmodule:
		flag.Children = slices.Concat(field.Children, flag.Children)
	case s == kubelet.FeatureGates:
		index := field.ByKey()
		merged := slices.Clone(field.Children)
		for _, gate := range flag.Children {
			if i, exists := index[gate.Key]; exists {
				merged[i] = gate
			} else {
				merged = append(merged, gate)
			}
		}
		flag.Children = merged
	}
	return flag
}

// A Part is a value or, of a map or set, one entry.
type Part struct {
	Key, Value string
	kubeletargs.Source
}

// Parts returns a field's value as parts, in order of key. An empty value has none.
func Parts(s kubelet.Setting, n document.Node) []Part {
	var parts []Part
	switch g := s.Grammar(); {
	case n.Kind == document.Map:
		for _, entry := range n.Children {
			parts = append(parts, Part{Key: entry.Key, Value: text(entry), Source: entry.Source})
		}
	case n.Kind == document.List && g.Items.Keyed():
		for it, node := range setting.FieldItems(g, n) {
			if g.Items.Canonical != nil {
				it.Key, it.Value = g.Items.Canonical(it.Key, it.Value)
			}
			parts = append(parts, Part{Key: KeyOf(it), Value: it.Value, Source: node.Source})
		}
	case n.Kind == document.List && g.Items != nil && n.Children != nil:
		var items []list.Item
		for it := range setting.FieldItems(g, n) {
			items = append(items, it)
		}
		n = document.Node{Kind: document.Scalar, Text: g.Items.Join(items...), Source: n.Source}
		fallthrough
	default:
		if n.Text != "" && n.Kind == document.Scalar || len(n.Children) > 0 {
			parts = []Part{{Value: text(n), Source: n.Source}}
		}
	}
	slices.SortStableFunc(parts, func(a, b Part) int { return strings.Compare(a.Key, b.Key) })
	return parts
}

// KeyOf returns what tells an item from the others in its list: its key and, for a taint, its effect.
func KeyOf(it list.Item) string {
	if it.Effect != "" {
		return it.Key + ":" + it.Effect
	}
	return it.Key
}

func text(n document.Node) string {
	if n.Kind == document.Scalar {
		return n.Text
	}
	return string(n.JSON())
}

// agrees reports whether two kubelets end up with the same value for a field.
func (k Kubelet) agrees(other Kubelet, s kubelet.Setting) bool {
	same := func(a, b Part) bool { return a.Key == b.Key && a.Value == b.Value }
	return slices.EqualFunc(Parts(s, k.Field(s)), Parts(s, other.Field(s)), same)
}

// Plain returns a tree as the values that encoding/json and apimachinery's unstructured objects
// hold: nil, bool, int64, float64, string, []any and map[string]any.
func Plain(n document.Node) any {
	switch n.Kind {
	case document.Null:
		return nil
	case document.List:
		items := make([]any, len(n.Children))
		for i, child := range n.Children {
			items[i] = Plain(child)
		}
		return items
	case document.Map:
		entries := make(map[string]any, len(n.Children))
		for _, child := range n.Children {
			entries[child.Key] = Plain(child)
		}
		return entries
	}
	if !n.Bare {
		return n.Text
	}
	if i, err := strconv.ParseInt(n.Text, 10, 64); err == nil {
		return i
	}
	if f, err := strconv.ParseFloat(n.Text, 64); err == nil {
		return f
	}
	return n.Text == "true"
}
