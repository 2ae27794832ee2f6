// Package terraform reads the literal values of a Terraform file.
//
// Nothing is evaluated, and no module or provider is known. A string, a list and an object are what they
// say, with a placeholder for each interpolation. Any other expression is unknown, but may hold literals.
package terraform

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// Read returns a file as one unknown value that holds its literals, or as null if it cannot be parsed.
func Read(t source.Text) source.Literal {
	if report.CheckSize(len(t.Content)) != nil || !t.Spend(len(t.Content)) {
		return source.Literal{}
	}
	tokens, faults := hclsyntax.LexConfig([]byte(t.Content), "", hcl.InitialPos)
	if faults.HasErrors() {
		return source.Literal{}
	}
	if line, isTooDeep := firstTooDeep(tokens); isTooDeep {
		t.Exceed(line)
		return source.Literal{}
	}
	file, faults := hclsyntax.ParseConfig(withPlainNames(t.Content, tokens), "", hcl.InitialPos)
	body, isBody := file.Body.(*hclsyntax.Body)
	if faults.HasErrors() || !isBody {
		return source.Literal{}
	}
	r := reader{text: t, tokens: tokens, open: []entered{{}}}
	_ = hclsyntax.Walk(body, &r) // which returns only the reader's own faults
	return r.open[0].parts[0]
}

// withPlainNames returns a file with "__" for each "::" in the name of a provider's function. The releases
// of the parser that know such names would raise our importers' golang.org/x/tools.
func withPlainNames(content string, tokens hclsyntax.Tokens) []byte {
	data := []byte(content)
	for _, token := range tokens {
		if at := token.Range.Start.Byte; token.Type == hclsyntax.TokenColon && strings.HasPrefix(content[at:], "::") {
			copy(data[at:], "__")
		}
	}
	return data
}

// A reader makes a literal of each node of the syntax, once it has made one of each of its parts.
type reader struct {
	text   source.Text
	tokens hclsyntax.Tokens
	open   []entered
}

// An entered is a node of the syntax whose parts are being read.
type entered struct {
	parts []source.Literal // so far
	use
}

func (r *reader) Enter(node hclsyntax.Node) hcl.Diagnostics {
	r.open = append(r.open, entered{use: r.open[len(r.open)-1].within(node)})
	return nil
}

func (r *reader) Exit(node hclsyntax.Node) hcl.Diagnostics {
	last := len(r.open) - 1
	literal := r.literal(node, r.open[last].parts)
	r.open = r.open[:last]
	around := &r.open[last-1]
	literal.IsPiece, literal.Node.Converts = around.isPiece, around.converts
	around.parts = append(around.parts, literal)
	return nil
}

func (r *reader) literal(node hclsyntax.Node, parts []source.Literal) source.Literal {
	switch node := node.(type) {
	case *hclsyntax.ParenthesesExpr, *hclsyntax.TemplateWrapExpr: // "${a}" is a, whatever its type
		return parts[0]
	case *hclsyntax.Attribute:
		return named(parts[0], node.Name)
	case *hclsyntax.ObjectConsKeyExpr:
		if name := hcl.ExprAsKeyword(node.Wrapped); name != "" && !node.ForceNonLiteral {
			return r.made(node, document.String(name), nil)
		}
		if parts != nil {
			return parts[0]
		}
	case *hclsyntax.ObjectConsExpr:
		return r.object(node, parts)
	case *hclsyntax.TupleConsExpr:
		return r.made(node, document.Node{Kind: document.List, Children: nodesOf(parts)}, parts)
	case *hclsyntax.LiteralValueExpr:
		return r.made(node, r.plain(node), nil)
	case *hclsyntax.UnaryOpExpr:
		if node.Op == hclsyntax.OpNegate && parts[0].Node.Bare {
			return r.made(node, bare("-"+parts[0].Node.Text), nil)
		}
	case *hclsyntax.TemplateExpr:
		return r.template(node, parts)
	case *hclsyntax.FunctionCallExpr:
		if !slices.Contains(keeping[:], node.Name) {
			parts = nil
		}
	case hclsyntax.Attributes: // which are a map, and so come in any order
		slices.SortFunc(parts, func(a, b source.Literal) int { return a.Typed.Start - b.Typed.Start })
	}
	return r.made(node, document.String(r.unknown(node)), parts)
}

// keeping holds the functions that pass on each text and object which they are given. Any other,
// such as format or replace, may make something else of it, so its arguments are not offered.
var keeping = [...]string{
	"base64encode", "base64gzip", "chomp", "coalesce", "compact", "concat", "distinct", "flatten", "jsondecode", "jsonencode",
	"merge", "sensitive", "tolist", "tomap", "toset", "trimspace", "try", "yamldecode", "yamlencode",
}

// made returns the literal that was typed as a node of the syntax.
func (r *reader) made(typed hclsyntax.Node, n document.Node, parts []source.Literal) source.Literal {
	at := typed.Range()
	n.Line = at.Start.Line
	return source.Literal{Node: r.text.Adopt(n), Typed: source.Span{Start: at.Start.Byte, End: at.End.Byte}, Parts: parts}
}

// unknown returns a placeholder for an expression. Only a plain name is shown as it was typed, since the rest may hold anything.
func (r *reader) unknown(node hclsyntax.Node) string {
	if _, isName := node.(*hclsyntax.ScopeTraversalExpr); isName {
		return r.text.Placeholder("${" + r.typed(node.Range()) + "}")
	}
	return r.text.Placeholder("${...}")
}

func (r *reader) typed(at hcl.Range) string { return r.text.Content[at.Start.Byte:at.End.Byte] }

// plain returns null, a number, a boolean, or a piece of a string between its interpolations.
func (r *reader) plain(node *hclsyntax.LiteralValueExpr) document.Node {
	switch {
	case node.Val.IsNull():
		return document.Node{}
	case node.Val.Type().FriendlyName() == "string":
		return document.String(node.Val.AsString())
	}
	return bare(r.typed(node.Range()))
}

func bare(text string) document.Node {
	return document.Node{Kind: document.Scalar, Bare: true, Text: text}
}

// object returns the literal of an object, whose parts are its keys and values in turn.
func (r *reader) object(node hclsyntax.Node, parts []source.Literal) source.Literal {
	var fields []source.Literal
	for entry := range slices.Chunk(parts, 2) {
		field := named(entry[1], entry[0].Node.Text)
		field.Node.OpenKey = r.text.Mask().Hides(field.Node.Key)
		fields = append(fields, field)
	}
	return r.made(node, document.Node{Kind: document.Map, Children: nodesOf(fields)}, fields)
}

// template returns the literal of a string or a here-document. Its parts are what it interpolates.
func (r *reader) template(node *hclsyntax.TemplateExpr, parts []source.Literal) source.Literal {
	var text strings.Builder
	var interpolated []source.Literal
	for i, part := range parts {
		if _, isText := node.Parts[i].(*hclsyntax.LiteralValueExpr); isText {
			text.WriteString(part.Node.Text)
			continue
		}
		text.WriteString(r.unknown(node.Parts[i]))
		interpolated = append(interpolated, part)
	}
	if lines, isHere := r.hereDocument(node.Range()); isHere {
		return r.made(node, document.Node{Kind: document.Scalar, Block: true, Text: r.withoutLater(lines)}, interpolated)
	}
	return r.made(node, document.String(r.withoutLater(text.String())), interpolated)
}

// withoutLater returns a text with a placeholder for each ${...} that was escaped, and so is for a later template or a shell.
func (r *reader) withoutLater(text string) string {
	return r.text.Part(1, text).FillWithoutDefaults(source.Variables).Content
}

func named(literal source.Literal, key string) source.Literal {
	literal.Node.Key = key
	return literal
}

func nodesOf(literals []source.Literal) []document.Node {
	nodes := make([]document.Node, len(literals))
	for i, literal := range literals {
		nodes[i] = literal.Node
	}
	return nodes
}
