package scan

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
)

// readClusterClass judges each definition of each of a ClusterClass's patches alone.
func (s *scanner) readClusterClass(o object, spec document.Node) {
	take(spec, "variables") // whose schemas describe settings, and give none
	for _, patch := range items(spec.Get("patches")) {
		at := o.called("patch " + printable(s.show(patch.Peek("name").Text)))
		take(patch, "enabledIf")
		take(patch, "name")
		for _, definition := range items(patch.Get("definitions")) {
			selector := definition.Get("selector")
			s.readPatch(take(definition, "jsonPatches"), at, selector.Get("apiVersion"), selector.Get("kind"))
		}
	}
}

// readPatchLists judges and removes each JSON patch within a tree.
func (s *scanner) readPatchLists(n *document.Node, around site) {
	isOperation := func(item document.Node) bool { return item.Peek("op").Text != "" && item.Peek("path").Text != "" }
	if n.Kind == document.List && slices.ContainsFunc(n.Children, isOperation) {
		list := *n
		list.Source = around.onLine(n.Line)
		s.readPatch(list, around.called("JSON patch"))
		n.Children = nil
	}
	for i := range n.Children {
		s.readPatchLists(&n.Children[i], around)
	}
}

// readPatch judges what a JSON patch adds, as an object that has nothing else. The
// fields are the apiVersion and kind of the object that it is for, where known.
func (s *scanner) readPatch(operations document.Node, around site, fields ...document.Node) {
	root := document.Node{Kind: document.Map, Source: around.onLine(operations.Line)}
	for _, field := range fields {
		if field.Kind == document.Scalar {
			root.Children = append(root.Children, field)
		}
	}
	const most = 1000 // operations; each looks through the keys of those before it
	pathLines := map[int]int{}
	for i, operation := range items(operations) {
		pointer := operation.Get("path")
		isOurs := strings.Contains(pointer.Text, "ubelet") || strings.Contains(pointer.Text, "nodeRegistration")
		template := operation.Peek("valueFrom", "template").Text
		switch verb := operation.Peek("op").Text; {
		case verb == "remove" || verb == "test":
		case template != "" && !hasMarker(pointer.Text) && !hasMarker(template): // which is not worth parsing
		case i < most && (verb == "add" || verb == "replace") && s.graft(&root, operation, around):
			pathLines[operation.Get("value").Line] = pointer.Line
		case isOurs:
			s.notJudged(around, around.onLine(pointer.Line), "that a patch changes in part")
		}
	}

	first := len(s.places)
	s.readObject(object{Node: root, site: around, isPatch: true}, neighbours{})
	for _, place := range s.places[first:] {
		for i, p := range place.Problems {
			// The name of a flag is typed in the path, and its value under that.
			isOfName := p.Code == kubeletargs.UnknownFlag || p.Code == kubeletargs.RemovedFlag
			if line := pathLines[p.Line]; isOfName && line > 0 && !strings.HasSuffix(p.Path, "[0]") {
				place.Problems[i].Line = line
			}
		}
	}
}

// graft adds an operation's value to a tree, at its path. It returns false if the
// value is not known, or is a part of a list's item, whose other parts are not.
func (s *scanner) graft(root *document.Node, operation document.Node, around site) bool {
	pointer := operation.Get("path")
	value, ok := s.valueOf(operation, around)
	steps := strings.Split(strings.TrimPrefix(pointer.Text, "/"), "/")
	isIndex := func(step string) bool { return step == "-" || strings.Trim(step, "0123456789") == "" }
	if !ok || len(steps) > 20 || isIndex(steps[0]) || slices.ContainsFunc(steps[:len(steps)-1], isIndex) {
		return false
	}
	unescape := strings.NewReplacer("~1", "/", "~0", "~")
	n := root
	for _, step := range steps {
		shape, key := document.Map, unescape.Replace(step)
		if isIndex(step) {
			shape, key = document.List, ""
		}
		if n.Kind != shape {
			n.Kind, n.Text, n.Children = shape, "", nil
		}
		next := find(n, key)
		if next == nil {
			n.Children = append(n.Children, document.Node{Key: key, Source: kubeletargs.Source{Line: pointer.Line}})
			next = &n.Children[len(n.Children)-1]
		}
		n = next
	}
	if value.Kind == document.Map && len(value.Children) > 0 && n.Key == "" {
		value.Line = value.Children[0].Line // where an item starts
	}
	value.Key, value.Source = n.Key, kubeletargs.Source{Line: value.Line}
	*n = value
	return true
}

// valueOf returns an operation's value. In a ClusterClass it may come from a
// variable, or from a Go template that is rendered and then parsed as YAML.
func (s *scanner) valueOf(operation document.Node, around site) (document.Node, bool) {
	if variable := operation.Get("valueFrom", "variable"); variable.Line > 0 {
		variable.Text = s.token("{{ ." + s.show(variable.Text) + " }}")
		return variable, true
	}
	template := operation.Get("valueFrom", "template")
	if template.Line == 0 {
		return operation.Get("value"), true
	}
	t := textOf(template, around)
	content, ok := withoutStatements(t.content)
	value, err := document.ParseOneYAML(s.hideJinja(content))
	if !ok || err != nil {
		if !strings.Contains(operation.Peek("path").Text, "ubelet") {
			s.warnOfMention(t, mustBeRendered)
		}
		return value, false
	}
	t.moveLines(&value)
	return value, true
}
