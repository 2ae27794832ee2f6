package terraform

import "github.com/hashicorp/hcl/v2/hclsyntax"

// maxNesting bounds the depth of an expression. The parser has no such limit, and would exhaust the stack.
const maxNesting = 500

// firstTooDeep returns the line on which the tokens pass the limit, and whether they do. Each open bracket
// counts, and so does each operator, index and directive of the expression that it is in, since those nest too.
func firstTooDeep(tokens hclsyntax.Tokens) (line int, isTooDeep bool) {
	type bracket struct {
		kind  hclsyntax.TokenType
		depth int // of what starts within it
	}
	open := []bracket{{kind: hclsyntax.TokenOBrace}}
	depth := 0
	for _, token := range tokens {
		inner := open[len(open)-1]
		switch token.Type {
		case hclsyntax.TokenOBrack, hclsyntax.TokenTemplateControl:
			depth += 2
			open = append(open, bracket{token.Type, depth})
		case hclsyntax.TokenOBrace, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp:
			depth++
			open = append(open, bracket{token.Type, depth})
		case hclsyntax.TokenCBrack, hclsyntax.TokenCBrace, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			depth = inner.depth - 1
			open = open[:max(len(open)-1, 1)]
		case hclsyntax.TokenComma, hclsyntax.TokenEqual: // after which another expression starts
			depth = inner.depth
		case hclsyntax.TokenIdent, hclsyntax.TokenNumberLit, hclsyntax.TokenDot, hclsyntax.TokenColon,
			hclsyntax.TokenNewline, hclsyntax.TokenComment, hclsyntax.TokenOQuote, hclsyntax.TokenCQuote,
			hclsyntax.TokenQuotedLit, hclsyntax.TokenStringLit, hclsyntax.TokenOHeredoc, hclsyntax.TokenCHeredoc:
		default: // an operator
			depth++
		}
		if depth > maxNesting {
			return token.Range.Start.Line, true
		}
	}
	return 0, false
}
