package source

import "github.com/kubeletargs/kubeletargs/internal/document"

// A Literal is a value in a language that is not evaluated.
type Literal struct {
	Node  document.Node
	Typed Span
	// Parts are the literals of the node's children or, if it is a single value, those that it is computed from.
	Parts []Literal
	// IsPiece says that it may yet be joined to other values, which may give what it lacks.
	IsPiece bool
}

// Adopt returns a node that was made of the content as one of the file. Its children must have been adopted.
func (t Text) Adopt(n document.Node) document.Node {
	t.adoptOne(&n)
	return n
}

func (t Text) adoptOne(n *document.Node) {
	t.nodes++
	n.ID = t.nodes
	n.File, n.Line = t.file, t.lines.at(n.Line)
	n.Open = t.IsUnknown(n.Text)
	n.OpenKey = t.mask.Hides(n.Key)
}
