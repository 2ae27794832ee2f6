// Package document reads YAML and JSON into one small tree, in which every
// scalar keeps its text and every node knows its place.
package document

import (
	"iter"
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A Kind is the shape of a [Node].
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Scalar
	List
	Map
)

func (k Kind) String() string { return [...]string{"null", "a single value", "a list", "a map"}[k] }

const (
	maxDepth = 64
	// maxWeight bounds the nodes and bytes of a tree whose aliases are expanded.
	maxWeight = 2 * report.MaxText
)

// A Node is a value, and its key if it is in a map. The zero Node is null.
type Node struct {
	Kind     Kind
	Bare     bool // the scalar is a number or a boolean to a typed reader
	FromJSON bool // a YAML converter may already have respelt a bare scalar
	Block    bool // the scalar was written after "|", so its lines are those that follow Line
	Open     bool // the scalar is nothing but placeholders, so it may turn out to have any shape
	Converts bool // the scalar becomes text, a number or a boolean, whichever its reader takes
	OpenKey  bool // the key has a placeholder
	// ID tells the node from all others of its file, if package source read it. It is 0 otherwise.
	ID       uint32
	Key      string
	Text     string
	Children []Node
	kubeletargs.Source
}

// Get returns the node at the end of the keys, with its file and path, or a null node.
func (n Node) Get(keys ...string) Node {
	for _, key := range keys {
		i := n.Find(key)
		if i < 0 {
			return Node{}
		}
		n = n.field(n.Children[i])
	}
	return n
}

// Peek returns the node at the end of the keys, or a null node. It is for a look at
// the value, and spares the work of finding its file and path.
func (n Node) Peek(keys ...string) Node {
	at := &n
	for _, key := range keys {
		i := at.Find(key)
		if i < 0 {
			return Node{}
		}
		at = &at.Children[i]
	}
	return *at
}

func (n Node) field(child Node) Node {
	child.Source = report.Within(n.Source, kubeletargs.Source{Line: child.Line, Path: report.PathKey(child.Key)})
	return child
}

// Items returns the children of a list, or of a map whose keys are data. It
// stops when r is full, and reports a repeated key to r in place of returning it.
func (n Node) Items(r *report.Report) iter.Seq[Node] {
	return n.children(r, func(i int, _ Node) Node { return n.item(i) })
}

// item returns child i of a list, or of a map whose keys are data, with its place.
func (n Node) item(i int) Node {
	child := n.Children[i]
	at := report.Index(i)
	if n.Kind == Map {
		at = report.Entry(child.Key)
	}
	at.Line = child.Line
	child.Source = report.Within(n.Source, at)
	return child
}

// Fields is [Node.Items] for a map whose keys are field names: if any are
// given, only those.
func (n Node) Fields(r *report.Report, names ...string) iter.Seq[Node] {
	known := func(key string) *report.Fault { return report.OneOf(kubeletargs.InvalidKey, "key", key, names...) }
	return func(yield func(Node) bool) {
		for child := range n.children(r, func(_ int, child Node) Node { return n.field(child) }) {
			switch {
			case names != nil && child.OpenKey:
				r.Add(report.StandsFor(child.Source, "a key"))
			case names != nil && !slices.Contains(names, child.Key):
				name := report.KeyName(child.Key)
				p := known(name).Problem(name, known)
				p.Source = child.Source
				r.Add(p)
			case !yield(child):
				return
			}
		}
	}
}

func (n Node) children(r *report.Report, place func(int, Node) Node) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		seen := map[string]bool{}
		for i := 0; i < len(n.Children) && !r.Full(); i++ {
			child := place(i, n.Children[i])
			if seen[child.Key] {
				r.Add(kubeletargs.Problem{Code: kubeletargs.Duplicate, Source: child.Source, Key: report.KeyName(child.Key),
					Cause: "key " + report.Quote(report.KeyName(child.Key)) + " is given twice"})
				continue
			}
			if n.Kind == Map {
				seen[child.Key] = true
			}
			if !yield(child) {
				return
			}
		}
	}
}

// Is reports whether n is one of the kinds, and reports to r if it is not. Of a placeholder it only warns.
func (n Node) Is(r *report.Report, kinds ...Kind) bool {
	if slices.Contains(kinds, n.Kind) {
		return true
	}
	var names []string
	for _, k := range kinds {
		if k != Null {
			names = append(names, k.String())
		}
	}
	if n.Open {
		r.Add(report.StandsFor(n.Source, report.Or(names)))
		return false
	}
	r.Add(kubeletargs.Problem{Code: kubeletargs.Syntax, Source: n.Source, Cause: "expected " + report.Or(names) + ", found " + n.Kind.String()})
	return false
}

func tooDeep(line int) error {
	return report.Fail(kubeletargs.Problem{Code: kubeletargs.Limit, Source: kubeletargs.Source{Line: line},
		Cause: "the document is nested too deeply, or its aliases expand to too much"})
}
