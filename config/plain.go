package config

import (
	"strconv"

	"github.com/kubeletargs/kubeletargs/internal/document"
)

// plain returns a tree as the values that encoding/json and apimachinery's unstructured objects
// hold: nil, bool, int64, float64, string, []any and map[string]any.
func plain(n document.Node) any {
	switch n.Kind {
	case document.Null:
		return nil
	case document.List:
		items := make([]any, len(n.Children))
		for i, child := range n.Children {
			items[i] = plain(child)
		}
		return items
	case document.Map:
		entries := make(map[string]any, len(n.Children))
		for _, child := range n.Children {
			entries[child.Key] = plain(child)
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
