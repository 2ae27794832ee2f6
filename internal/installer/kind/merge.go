package kind

import (
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A draft is one of the documents that kind writes, as far as it holds kubelet's settings, while its patches are applied.
type draft struct {
	apiVersion string
	root       document.Node // in which kind's own values have no line
	mask       *hole.Mask

	// errors stop kind, and losses are what it drops in silence.
	errors, losses report.Report
	// isPartial says that a patch did something that was not followed.
	isPartial bool
}

func (c cluster) newDraft(apiVersion string, root document.Node) *draft {
	root.Source = c.LineOf(c.Root)
	return &draft{apiVersion: apiVersion, root: root, mask: c.Text.Mask()}
}

// fits reports whether kind could apply the patches, and they have left the extra arguments in the version's shape.
func (d *draft) fits() bool {
	shape := d.root.Peek(registrationKey, argsKey).Kind
	return !d.errors.Failed() && shape == apis[d.apiVersion].Shape
}

func (d *draft) hasProblems() bool { return d.errors.Failed() || d.losses.Failed() }

func (d *draft) apply(patches []patch) {
	for _, p := range patches {
		switch {
		case !p.matches(d.apiVersion):
		case p.body.Kind == document.Null:
			d.isPartial = true
		case p.body.Kind == document.List:
			d.operate(p.body)
		default:
			// Kind's removeMetadata takes out the name by which its first releases matched a patch.
			p.body.Children = slices.DeleteFunc(slices.Clone(p.body.Children), func(field document.Node) bool {
				return field.Key == "apiVersion" || field.Key == "kind" || field.Key == "metadata"
			})
			d.root = d.merge(d.root, p.body, p)
		}
	}
}

// merge returns a value as a part of a merge patch (RFC 7386) leaves it.
func (d *draft) merge(target, change document.Node, p patch) document.Node {
	if change.Key == argsKey && d.apiVersion == listVersion && !change.Open {
		return d.mergeArguments(target, change, p)
	}
	if change.Kind != document.Map {
		return change
	}
	merged := change
	merged.Children = nil
	if target.Kind == document.Map {
		merged.Children = slices.Clone(target.Children)
	}
	index := merged.ByKey()
	for _, field := range d.lastOfEachKey(change) {
		i, exists := index[field.Key]
		if !exists {
			i, merged.Children = len(merged.Children), append(merged.Children, document.Node{})
		}
		merged.Children[i] = d.merge(merged.Children[i], field, p)
	}
	merged.Children = slices.DeleteFunc(merged.Children, isNull)
	return merged
}

func isNull(n document.Node) bool { return n.Kind == document.Null }

// lastOfEachKey returns the fields of a map that a YAML converter keeps, and reports the others.
func (d *draft) lastOfEachKey(n document.Node) (fields []document.Node) {
	last := n.ByKey()
	for i, field := range n.Children {
		if last[field.Key] == i {
			fields = append(fields, field)
		} else {
			d.reportRepeat(field.Key, field)
		}
	}
	return fields
}

func (d *draft) reportRepeat(key string, lost document.Node) {
	key = report.KeyName(key)
	cause := report.Quote(key) + " is given again in this patch, and kind keeps only the last"
	d.losses.Add(kubeletargs.Problem{Code: kubeletargs.Duplicate, Strict: true, Source: d.at(lost), Key: key, Cause: cause})
}

// at returns the file and line of a node of a patch.
func (d *draft) at(n document.Node) kubeletargs.Source {
	return kubeletargs.Source{File: d.root.File, Line: n.Line}
}

// mergeArguments mirrors kind's mergeExtraArgs, which merges a list by name. An item with no value deletes.
func (d *draft) mergeArguments(target, change document.Node, p patch) document.Node {
	var items []document.Node
	switch {
	case change.Kind == document.List:
		items = change.Children
	case change.Kind == document.Map && p.apiVersion == "":
		for _, field := range d.lastOfEachKey(change) {
			items = append(items, listedArgument(field))
		}
	case change.Kind != document.Null:
		d.losses.Add(installer.Ignored(d.at(change), "in v1beta4 kind passes over this, since it is no list of names and values"))
	}

	merged := document.Node{Kind: document.List, Key: argsKey, Source: change.Source, Children: slices.Clone(target.Children)}
	index := map[string]int{}
	for i, item := range slices.Backward(merged.Children) {
		index[item.Peek("name").Text] = i
	}
	given := map[string]document.Node{}
	for _, item := range items {
		name, value := item.Peek("name"), item.Peek("value")
		i, exists := index[name.Text]
		switch {
		case item.Open:
			merged.Children = append(merged.Children, item)
			continue
		case name.Kind != document.Scalar || name.Bare:
			d.losses.Add(installer.Ignored(d.at(item), "kind passes over an argument that has no name"))
			continue
		case !exists && value.Line == 0:
			d.losses.Add(installer.Ignored(d.at(item), "kind passes over an argument that has no value"))
			continue
		case !exists:
			i, merged.Children = len(merged.Children), append(merged.Children, document.Node{})
			index[name.Text] = i
		}
		if earlier := given[name.Text]; !isNull(earlier) {
			d.reportRepeat(name.Text, earlier)
		}
		merged.Children[i], given[name.Text] = document.Node{}, value
		if !isNull(value) {
			merged.Children[i] = document.Node{Kind: document.Map, Source: item.Source, Children: []document.Node{name, value}}
		}
	}
	merged.Children = slices.DeleteFunc(merged.Children, isNull)
	return merged
}

// listedArgument returns an entry of a map of arguments as an item of a list.
func listedArgument(entry document.Node) document.Node {
	name := document.Node{Kind: document.Scalar, Key: "name", Text: entry.Key, Source: entry.Source}
	return document.Node{Kind: document.Map, Source: entry.Source, Children: []document.Node{name, entry.Named("value")}}
}
