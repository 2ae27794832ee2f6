package document

import (
	"maps"
	"slices"
	"strconv"

	"github.com/kubeletargs/kubeletargs"
)

// Find returns the index of a map's last child with the key, or -1.
func (n Node) Find(key string) int {
	for i := len(n.Children) - 1; i >= 0 && n.Kind == Map; i-- {
		if n.Children[i].Key == key {
			return i
		}
	}
	return -1
}

// ByKey returns the index of each of a map's children. Of a repeated key it has the last.
func (n Node) ByKey() map[string]int {
	index := make(map[string]int, len(n.Children))
	for i := range n.Children {
		index[n.Children[i].Key] = i
	}
	return index
}

// With returns a map like n, with the value at a path of keys. It makes the
// maps on the way that are missing, and does not change n.
func (n Node) With(path []string, value Node) Node {
	if len(path) == 0 {
		return value.Named(n.Key)
	}
	if n.Kind != Map {
		n = Object().Named(n.Key)
	}
	n.Children = slices.Clone(n.Children)
	i := n.Find(path[0])
	if i < 0 {
		i = len(n.Children)
		n.Children = append(n.Children, Node{Key: path[0]})
	}
	n.Children[i] = n.Children[i].With(path[1:], value)
	return n
}

// Equal reports whether two trees hold the same values. Places, and the order of a map's keys, do not count.
func (n Node) Equal(other Node) bool {
	switch {
	case n.Kind != other.Kind || len(n.Children) != len(other.Children):
		return false
	case n.Kind == Scalar:
		return n.Text == other.Text && n.Bare == other.Bare
	case n.Kind == List:
		return slices.EqualFunc(n.Children, other.Children, Node.Equal)
	}
	index := other.ByKey()
	for _, child := range n.Children {
		if i, ok := index[child.Key]; !ok || !child.Equal(other.Children[i]) {
			return false
		}
	}
	return true
}

// Placed returns a copy of n, with each source replaced by what where makes of it. Only n itself keeps a path.
func (n Node) Placed(where func(kubeletargs.Source) kubeletargs.Source) Node {
	n.Source = where(n.Source)
	n.Children = slices.Clone(n.Children)
	for i, child := range n.Children {
		n.Children[i] = child.Placed(where)
		n.Children[i].Path = ""
	}
	return n
}

// AppendValues appends a text that two trees share exactly if they are [Node.Equal].
func (n Node) AppendValues(b []byte) []byte {
	switch {
	case n.Kind == Null:
		return append(b, '~')
	case n.Kind == Scalar && n.Bare:
		return strconv.AppendQuote(append(b, '='), n.Text)
	case n.Kind == Scalar:
		return strconv.AppendQuote(b, n.Text)
	case n.Kind == List:
		b = append(b, '[')
		for _, item := range n.Children {
			b = item.AppendValues(b)
		}
		return append(b, ']')
	}
	index := n.ByKey()
	b = append(b, '{')
	for _, key := range slices.Sorted(maps.Keys(index)) {
		b = strconv.AppendQuote(b, key)
		b = n.Children[index[key]].AppendValues(b)
	}
	return append(b, '}')
}
