package source

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// ParseTOML is [Text.Parse] for TOML. A value that is no string is bare, and an integer is in decimal.
// A key or table that is defined twice is in the tree twice, as in YAML, since a template may write only one.
func (t Text) ParseTOML() (Text, document.Node, error) {
	t = t.withoutGaps(func(string) bool { return true })
	if err := report.CheckSize(len(t.Content)); err != nil {
		return t, document.Node{}, t.placed(err)
	}
	for t.Spend(len(t.Content)) {
		root, fault := parseTOML(t.Content)
		if fault == nil {
			t.adopt(&root)
			return t, root, nil
		}
		quoted, isPlaceholder := t.quotingPlaceholderAt(fault.Offset)
		if !isPlaceholder {
			return t, document.Node{}, t.placed(report.Fail(*fault))
		}
		t.Content = quoted
	}
	return t, document.Node{}, nil
}

// quotingPlaceholderAt returns the content with an unknown string in place of the bare value at an offset, if
// that has a placeholder. TOML has no bare strings, and only its parser can tell where a value starts.
func (t Text) quotingPlaceholderAt(offset int) (string, bool) {
	const delimiters = " \t\n\"'#,=[]{}"
	start := strings.LastIndexAny(t.Content[:offset], delimiters) + 1
	end := offset + strings.IndexAny(t.Content[offset:]+"\n", delimiters)
	before, word := t.Content[:start], t.Content[start:end]
	if !t.mask.Hides(word) || strings.HasSuffix(before, `"`) {
		return "", false
	}
	return before + `"` + t.Placeholder(word) + `"` + t.Content[end:], true
}

// maxTOMLDepth bounds tables and arrays within each other.
const maxTOMLDepth = 64

// A table is a map, or an array of tables, that later lines may add to.
type table struct {
	node      document.Node // without its children
	children  []*table
	open      map[string]*table // the last child of each key, if it is a table that can still be added to
	depth     int
	isDefined bool // by a header of its own, or by a dotted key
}

// A tomlParser builds a tree of the expressions that go-toml finds. Only those have lines.
type tomlParser struct {
	unstable.Parser
	lineEnds []int // the offset of each
	fault    *kubeletargs.Problem
}

func parseTOML(content string) (document.Node, *kubeletargs.Problem) {
	var p tomlParser
	p.Reset([]byte(content))
	for i := range len(content) {
		if content[i] == '\n' {
			p.lineEnds = append(p.lineEnds, i)
		}
	}

	root := &table{node: document.Node{Kind: document.Map, Source: kubeletargs.Source{Line: 1}}}
	current := root
	for p.fault == nil && p.NextExpression() {
		if expression := p.Expression(); expression.Kind == unstable.KeyValue {
			p.assign(current, expression)
		} else {
			current = p.header(root, expression)
		}
	}
	if syntax := new(unstable.ParserError); errors.As(p.Error(), &syntax) {
		offset := min(cap(p.Data())-cap(syntax.Highlight), len(content))
		p.fail(kubeletargs.Syntax, offset, "this is not valid TOML: "+syntax.Message)
	}
	return root.tree(), p.fault
}

func (p *tomlParser) fail(code kubeletargs.Code, offset int, cause string) {
	if p.fault == nil {
		p.fault = &kubeletargs.Problem{Code: code, Source: p.lineAt(offset), Offset: offset, Cause: cause}
	}
}

func (p *tomlParser) lineAt(offset int) kubeletargs.Source {
	before, _ := slices.BinarySearch(p.lineEnds, offset)
	return kubeletargs.Source{Line: before + 1}
}

// header returns the table that a line in brackets starts.
func (p *tomlParser) header(root *table, header *unstable.Node) *table {
	parent, key := p.follow(root, header)
	t := parent.open[string(key.Data)]
	if header.Kind == unstable.ArrayTable {
		if t == nil || t.node.Kind != document.List {
			t = p.addTable(parent, key, document.List)
		}
		return p.add(t, document.Node{Kind: document.Map}, key.Raw)
	}
	if t == nil || t.isDefined || t.node.Kind != document.Map {
		t = p.addTable(parent, key, document.Map)
	}
	t.isDefined = true
	return t
}

// follow returns the last part of an expression's dotted key, and the table that the other parts lead to.
func (p *tomlParser) follow(t *table, expression *unstable.Node) (parent *table, last *unstable.Node) {
	for parts := expression.Key(); parts.Next(); {
		if last = parts.Node(); parts.IsLast() || p.fault != nil {
			break
		}
		next := t.open[string(last.Data)]
		switch {
		case next == nil:
			next = p.addTable(t, last, document.Map)
			next.isDefined = expression.Kind == unstable.KeyValue
		case next.node.Kind == document.List:
			next = next.children[len(next.children)-1]
		}
		t = next
	}
	return t, last
}

// assign adds a key with its value.
func (p *tomlParser) assign(t *table, pair *unstable.Node) {
	parent, key := p.follow(t, pair)
	p.addValue(parent, string(key.Data), pair.Value(), key.Raw)
}

// addValue adds a value that stands at a place.
func (p *tomlParser) addValue(parent *table, key string, value *unstable.Node, at unstable.Range) {
	n := document.Node{Kind: document.Scalar, Key: key, Text: string(value.Data), Bare: value.Kind != unstable.String}
	switch value.Kind {
	case unstable.Array:
		n = document.Node{Kind: document.List, Key: key}
	case unstable.InlineTable:
		n = document.Node{Kind: document.Map, Key: key}
	case unstable.Integer: // whose every spelling is one of Go's too
		if number, err := strconv.ParseInt(n.Text, 0, 64); err == nil {
			n.Text = strconv.FormatInt(number, 10)
		}
	}
	t := p.add(parent, n, at)
	for children := value.Children(); p.fault == nil && children.Next(); {
		child := children.Node()
		if child.Kind == unstable.KeyValue {
			p.assign(t, child)
			continue
		}
		if child.Raw.Length > 0 {
			at = child.Raw
		}
		p.addValue(t, "", child, at)
	}
}

func (p *tomlParser) addTable(parent *table, key *unstable.Node, kind document.Kind) *table {
	t := p.add(parent, document.Node{Kind: kind, Key: string(key.Data)}, key.Raw)
	if parent.open == nil {
		parent.open = map[string]*table{}
	}
	parent.open[t.node.Key] = t
	return t
}

func (p *tomlParser) add(parent *table, n document.Node, at unstable.Range) *table {
	if parent.depth >= maxTOMLDepth {
		p.fail(kubeletargs.Limit, int(at.Offset), "the document is nested too deeply")
	}
	n.Source = p.lineAt(int(at.Offset))
	t := &table{node: n, depth: parent.depth + 1}
	parent.children = append(parent.children, t)
	return t
}

func (t *table) tree() document.Node {
	n := t.node
	for _, child := range t.children {
		n.Children = append(n.Children, child.tree())
	}
	return n
}
