package scan

import (
	"slices"

	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// find returns the node at the end of the keys, or nil.
func find(n *document.Node, keys ...string) *document.Node {
	for _, key := range keys {
		i := slices.IndexFunc(n.Children, func(child document.Node) bool { return child.Key == key })
		if i < 0 || n.Kind != document.Map {
			return nil
		}
		n = &n.Children[i]
	}
	return n
}

// take returns a node that is about to be judged, with its file and path. It leaves a null in its place,
// so that what remains of an object in the end is what was not judged.
func take(n document.Node, keys ...string) document.Node {
	taken := n.Get(keys...)
	if inTree := find(&n, keys...); inTree != nil {
		*inTree = document.Node{Key: inTree.Key, Source: inTree.Source}
	}
	return taken
}

// items returns the items of a list with their files and paths, or none for anything else.
func items(list document.Node) []document.Node {
	if list.Kind != document.List {
		return nil
	}
	return slices.Collect(list.Items(new(report.Report)))
}

// mapScalars replaces the text of each scalar within n, in place.
func mapScalars(n *document.Node, change func(string) string) {
	n.Text = change(n.Text)
	for i := range n.Children {
		mapScalars(&n.Children[i], change)
	}
}

// clone returns a tree that shares nothing with n.
func clone(n document.Node) document.Node {
	n.Children = slices.Clone(n.Children)
	for i, child := range n.Children {
		n.Children[i] = clone(child)
	}
	return n
}
