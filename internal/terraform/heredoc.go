package terraform

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// escapes undoes the only two that a here-document has.
var escapes = strings.NewReplacer("$${", "${", "%%{", "%{")

// hereDocument returns the text of the here-document that was typed at a range, or false if none was. It goes by the
// tokens, since the parser joins lines. Each line keeps its number, and directives stay for the reader of templates.
func (r *reader) hereDocument(at hcl.Range) (string, bool) {
	first, found := slices.BinarySearchFunc(r.tokens, at.Start.Byte, func(t hclsyntax.Token, start int) int {
		return t.Range.Start.Byte - start
	})
	if !found || r.tokens[first].Type != hclsyntax.TokenOHeredoc {
		return "", false
	}
	var text strings.Builder
	owed := 0 // line ends that lay within an interpolation, and are put after its line
	for rest := r.tokens[first+1:]; rest[0].Type != hclsyntax.TokenCHeredoc; {
		size := sequenceSize(rest)
		piece := r.typed(hcl.RangeBetween(rest[0].Range, rest[size-1].Range))
		switch rest[0].Type {
		case hclsyntax.TokenTemplateInterp:
			text.WriteString(r.text.Placeholder("${...}"))
			owed += strings.Count(piece, "\n")
		case hclsyntax.TokenTemplateControl:
			text.WriteString(piece)
		default:
			text.WriteString(escapes.Replace(piece))
			if strings.HasSuffix(piece, "\n") && !strings.HasSuffix(piece, "\\\n") { // which a shell continues
				text.WriteString(strings.Repeat("\n", owed))
				owed = 0
			}
		}
		rest = rest[size:]
	}
	if strings.HasPrefix(string(r.tokens[first].Bytes), "<<-") {
		return flush(text.String()), true
	}
	return text.String(), true
}

// sequenceSize returns the number of tokens of the interpolation or directive that starts them, or else 1.
func sequenceSize(tokens hclsyntax.Tokens) int {
	open := 0
	for i, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			open++
		case hclsyntax.TokenTemplateSeqEnd:
			open--
		}
		if open == 0 {
			return i + 1
		}
	}
	return len(tokens)
}

// flush returns a text without the indentation that all its lines share, as hclsyntax's flushHeredocTemplateParts does.
func flush(text string) string {
	shared := math.MaxInt
	for line := range strings.Lines(text) {
		if rest := strings.TrimLeftFunc(line, unicode.IsSpace); rest != "" {
			shared = min(shared, len(line)-len(rest))
		}
	}
	var flushed strings.Builder
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) != "" {
			line = line[shared:]
		}
		flushed.WriteString(line)
	}
	return flushed.String()
}
