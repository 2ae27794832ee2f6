package kind

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// An operation is one of a JSON patch (RFC 6902) that adds, replaces or removes.
type operation struct {
	verb  string
	value document.Node // with the line of the path, which is where its key is typed
}

// operate applies a JSON patch.
func (d *draft) operate(operations document.Node) {
	for _, n := range operations.Children {
		op := operation{verb: n.Peek("op").Text, value: n.Peek("value")}
		path := n.Peek("path")
		steps := source.Steps(path.Text)
		op.value.Line = path.Line
		isKnown := slices.Contains([]string{"add", "replace", "remove"}, op.verb) && !d.text.Mask().Hides(path.Text)
		switch {
		case op.verb == "test", isPhase(d.kind) && steps[0] != registrationKey:
			continue
		case !isKnown || !d.text.Spend(d.size):
			d.errors.Add(report.NotJudged(d.at(n), "what this operation and those after it do was not judged"))
			d.isPartial = true
			return
		}
		root, ok := op.on(d.root, steps)
		if ok {
			d.root = root
		} else if !d.isPartial {
			cause := "kind stops at this operation, since its " + d.kind + " of " + d.apiVersion + " has no such path"
			d.errors.Add(kubeletargs.Problem{Code: kubeletargs.InvalidKey, Source: d.at(path), Cause: cause})
		}
	}
}

// on returns a tree after the operation, and whether the steps lead to a place at which it can be done.
func (op operation) on(n document.Node, steps []string) (_ document.Node, ok bool) {
	i, key := n.Find(steps[0]), steps[0]
	if n.Kind == document.List {
		i, key = indexOf(steps[0], len(n.Children)), ""
	}
	exists := 0 <= i && i < len(n.Children)
	isLast := len(steps) == 1
	n.Line = cmp.Or(n.Line, op.value.Line) // since it is no longer all kind's own
	n.Children = slices.Clone(n.Children)
	switch {
	case isLast && op.verb == "add" && n.Kind == document.List && 0 <= i && i <= len(n.Children):
		n.Children = slices.Insert(n.Children, i, op.value.Named(key))
	case isLast && op.verb == "add" && n.Kind == document.Map && !exists:
		n.Children = append(n.Children, op.value.Named(key))
	case !exists:
		return n, n.Open
	case !isLast:
		n.Children[i], ok = op.on(n.Children[i], steps[1:])
		return n, ok
	case op.verb == "remove":
		n.Children = slices.Delete(n.Children, i, i+1)
	default:
		n.Children[i] = op.value.Named(key)
	}
	return n, true
}

// indexOf returns the index that a step names in a list of some length, or -1. As in
// the library that kind uses, a negative one counts from the end.
func indexOf(step string, length int) int {
	i, err := strconv.Atoi(step)
	switch {
	case step == "-":
		return length
	case err != nil:
		return -1
	case i < 0:
		return length + i
	}
	return i
}
