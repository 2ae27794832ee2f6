package clusterapi

import (
	"slices"

	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// readClass hands on each definition of each of a ClusterClass's patches, to be judged alone.
func readClass(o installer.Object, spec document.Node) installer.Findings {
	// The schemas of its variables describe settings, and give none.
	found := installer.Findings{Passed: []document.Node{spec.Get("variables"), spec.Get("patches")}}
	for _, patch := range source.Items(spec.Get("patches")) {
		for _, definition := range source.Items(patch.Get("definitions")) {
			selector := definition.Get("selector")
			one := installer.Object{
				Site:     o.Called("patch " + o.Quoted(patch.Peek("name").Text)),
				Root:     definition.Get("jsonPatches"),
				Text:     o.Text,
				PatchFor: []document.Node{selector.Get("apiVersion"), selector.Get("kind")},
			}
			one.Root.Children = slices.Clone(one.Root.Children)
			for i, operation := range one.Root.Children {
				if value, from, ok := valueFrom(o.Text, operation.Peek("valueFrom")); ok {
					one.Root.Children[i] = operation.With([]string{"value"}, value)
					one.Text = one.Text.Including(from)
				} else if from.Content != "" {
					found.Texts = append(found.Texts, installer.Inner{Site: one.Site, Text: from, Language: source.Foreign})
				}
			}
			found.Objects = append(found.Objects, one)
		}
	}
	return found
}

// valueFrom returns the value that comes from a variable, or from a Go template that is
// rendered and then parsed as YAML, and whether there is one. It also returns that template.
func valueFrom(t source.Text, from document.Node) (value document.Node, template source.Text, ok bool) {
	if variable := from.Peek("variable"); variable.Line > 0 {
		return t.MapValues(variable, func(name string) string { return t.Placeholder("{{ ." + name + " }}") }), template, true
	}
	if !installer.Has(from, "template") {
		return value, template, false
	}
	template, value, err := t.In(from.Peek("template")).Fill(source.Actions).Parse()
	if value.Line == 0 && err == nil { // all of it was a placeholder
		value = t.MapValues(from.Peek("template"), t.Placeholder)
	}
	return value, template, err == nil
}
