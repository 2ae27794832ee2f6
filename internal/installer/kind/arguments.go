package kind

import (
	"slices"

	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
)

// This file mirrors kind's mergeExtraArgs, which merges the extra arguments of v1beta4 by name.

// mergeArguments returns a list of arguments as a patch's leave it. An item with no value deletes.
func (d *draft) mergeArguments(target, change document.Node, p patch) document.Node {
	merged := slices.Clone(target.Children)
	index := map[string]int{}
	for i, item := range slices.Backward(merged) {
		index[item.Peek("name").Text] = i
	}
	given := map[string]document.Node{} // the values in this patch
	for _, item := range d.argumentsIn(change, p) {
		name, value := item.Peek("name"), item.Peek("value")
		i, exists := index[name.Text]
		switch {
		case item.Open:
			merged = append(merged, item)
			continue
		case name.Kind != document.Scalar || name.Bare:
			d.passOver(item, "an argument that has no name")
			continue
		case !exists && value.Line == 0:
			d.passOver(item, "an argument that has no value")
			continue
		case !exists:
			i = len(merged)
			index[name.Text], merged = i, append(merged, document.Node{})
		}
		if earlier := given[name.Text]; !isNull(earlier) {
			d.reportRepeat(name.Text, earlier)
		}
		given[name.Text] = value

		item.Children = []document.Node{name, value}
		if isNull(value) {
			item = document.Node{}
		}
		merged[i] = item
	}
	change.Kind, change.Children = document.List, slices.DeleteFunc(merged, isNull)
	return change
}

// argumentsIn returns a patch's arguments as the items of a list.
// Kind converts a map only if the patch has no apiVersion.
func (d *draft) argumentsIn(change document.Node, p patch) (items []document.Node) {
	switch {
	case change.Kind == document.List:
		return change.Children
	case change.Kind == document.Map && p.apiVersion == "":
		for _, entry := range d.lastOfEachKey(change) {
			items = append(items, listedArgument(entry))
		}
	case !isNull(change):
		d.passOver(change, "these arguments, since v1beta4 has a list of names and values")
	}
	return items
}

func (d *draft) passOver(n document.Node, what string) {
	d.losses.Add(installer.Ignored(d.at(n), "kind passes over "+what))
}

// listedArgument returns an entry of a map of arguments as an item of a list.
func listedArgument(entry document.Node) document.Node {
	name := document.Node{Kind: document.Scalar, Key: "name", Text: entry.Key, Source: entry.Source}
	return document.Node{Kind: document.Map, Source: entry.Source, Children: []document.Node{name, entry.Named("value")}}
}
