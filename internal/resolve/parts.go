package resolve

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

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
