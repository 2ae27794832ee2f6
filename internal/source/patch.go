package source

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
)

// A Patch is what a JSON patch (RFC 6902) adds to an object that is not seen.
type Patch struct {
	// Adds is the object as it would be if it had had nothing else.
	Adds document.Node
	// Rest holds a tree for each operation that changes the object in a way that Adds does not show.
	Rest []document.Node
	// KeyLines gives the line of an operation's path by that of its value. A key is typed in the first.
	KeyLines map[int]int
}

// IsPatch reports whether a node is a list of a JSON patch's operations.
func IsPatch(n document.Node) bool {
	return n.Kind == document.List && slices.ContainsFunc(n.Children, func(item document.Node) bool {
		return item.Peek("op").Text != "" && item.Peek("path").Text != ""
	})
}

// ReadPatch returns what the operations, which were typed at the given place, add.
func (t Text) ReadPatch(operations []document.Node, at kubeletargs.Source) Patch {
	const most = 1000 // operations; each looks through the keys of those before it
	at.Path = ""
	p := Patch{Adds: document.Node{Kind: document.Map, Source: at}, KeyLines: map[int]int{}}
	for i, operation := range operations {
		verb, pointer, value := operation.Peek("op").Text, operation.Peek("path"), operation.Peek("value")
		steps, isWhole := stepsOf(pointer.Text)
		switch {
		case verb == "remove", verb == "test":
		case i < most && (verb == "add" || verb == "replace") && isWhole && value.Line > 0:
			graft(&p.Adds, steps, pointer.Line, value)
			if !isIndex(steps[len(steps)-1]) && value.Kind == document.Scalar {
				p.KeyLines[value.Line] = pointer.Line
			}
		default:
			if value.Line == 0 {
				value = pointer
			}
			rest := document.Node{Source: kubeletargs.Source{File: at.File, Line: pointer.Line}}
			value.Line = pointer.Line
			graft(&rest, steps[:min(len(steps), maxSteps)], pointer.Line, value)
			p.Rest = append(p.Rest, rest)
		}
	}
	t.number(&p.Adds)
	return p
}

// number gives an ID to each node that was made on the way to a value.
func (t Text) number(n *document.Node) {
	if n.ID != 0 {
		return
	}
	t.nodes++
	n.ID = t.nodes
	for i := range n.Children {
		t.number(&n.Children[i])
	}
}

const maxSteps = 20

// stepsOf returns the steps of a JSON pointer, and whether it leads to a whole
// value. A part of a list's item is none, since the item's other parts are not seen.
func stepsOf(pointer string) (steps []string, isWhole bool) {
	steps = Steps(pointer)
	isInItem := isIndex(steps[0]) || slices.ContainsFunc(steps[:len(steps)-1], isIndex)
	return steps, len(steps) <= maxSteps && !isInItem
}

func isIndex(step string) bool { return step == "-" || strings.Trim(step, "0123456789") == "" }

// Steps returns the keys and indexes that a JSON pointer (RFC 6901) names, of which there is at least one.
func Steps(pointer string) []string {
	steps := strings.Split(strings.TrimPrefix(pointer, "/"), "/")
	for i, step := range steps {
		steps[i] = unescapeStep.Replace(step)
	}
	return steps
}

var unescapeStep = strings.NewReplacer("~1", "/", "~0", "~")

// graft puts a value into a tree at the end of the steps, which were typed on a line. It changes no value that it was given.
func graft(n *document.Node, steps []string, line int, value document.Node) {
	for _, step := range steps {
		shape, key := document.Map, step
		if isIndex(step) {
			shape, key = document.List, ""
		}
		if n.Kind != shape {
			*n = document.Node{Kind: shape, Key: n.Key, Source: n.Source}
		}
		if n.ID != 0 { // it is an earlier operation's value
			n.ID, n.Children = 0, slices.Clone(n.Children)
		}
		i := n.Find(key)
		if i < 0 {
			i = len(n.Children)
			n.Children = append(n.Children, document.Node{Key: key, Source: kubeletargs.Source{Line: line}})
		}
		n = &n.Children[i]
	}
	if value.Kind == document.Map && len(value.Children) > 0 && n.Key == "" {
		value.Line = value.Children[0].Line // where an item starts
	}
	value.Key, value.Source = n.Key, kubeletargs.Source{Line: value.Line}
	*n = value
}
