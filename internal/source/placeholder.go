package source

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/hole"
)

// A Syntax is a set of ways to write what a tool fills in later.
type Syntax uint8

// The syntaxes.
const (
	// Variables is ${NAME} and ${NAME:=default}, as envsubst, clusterctl and Terraform have them.
	// "$$" is "$", but $${NAME} is unknown too, since it is left for the node to fill in.
	Variables Syntax = 1 << iota
	// BareVariables is $NAME.
	BareVariables
	// Actions is {{ expression }} and the directives of Go's, Jinja's and Terraform's templates.
	Actions
	// Ciphers is ENC[...], as SOPS writes it.
	Ciphers

	// Template is what a template may hold, whichever tool it is for.
	Template = Variables | Actions
)

// SyntaxOf returns the syntax of the placeholders that a formats.Template may have.
func SyntaxOf(kinds hole.Kinds) Syntax {
	var syntax Syntax
	if kinds&hole.Variables != 0 {
		syntax |= Variables
	}
	if kinds&hole.Jinja != 0 {
		syntax |= Actions
	}
	return syntax
}

// A mark is something in a text that a tool replaces.
type mark struct {
	start, end int
	role       role
	text       string // what takes its place, for a literal or a fallback
}

type role int

const (
	expression role = iota // its value is unknown
	directive              // it writes nothing itself, but decides what is written
	literal                // it is an escape
	fallback               // it is a variable with a default
)

// brackets holds a row for each way in which a mark starts. Read gets the text from
// there on, and returns the mark with its size as its end, or the zero mark for none.
var brackets = [...]struct {
	syntax Syntax
	open   string
	read   func(text string) mark
}{
	{Variables, "$${", readEscapedVariable},
	{Variables, "$$", func(string) mark { return mark{end: len("$$"), role: literal, text: "$"} }},
	{Variables, "${", readVariable},
	{BareVariables, "$", readBareVariable},
	{Actions, "{{", readAction},
	{Actions, "{%", readStatement},
	{Actions, "{#", readComment},
	{Actions, "%{", readTerraformDirective},
	{Ciphers, "ENC[AES256_GCM,", func(text string) mark { return closedBy("]", text, expression) }},
}

// longestMark bounds the search for the end of a mark.
const longestMark = 4 << 10

// marksIn returns the marks of a text, in order. Each search in vain counts against the budget.
func (t Text) marksIn(text string, syntax Syntax) []mark {
	var marks []mark
	for _, row := range brackets {
		if syntax&row.syntax == 0 {
			continue
		}
		for at := 0; ; at++ {
			offset := strings.Index(text[at:], row.open)
			if offset < 0 {
				break
			}
			at += offset
			marks = append(marks, mark{start: at})
		}
	}
	slices.SortFunc(marks, func(a, b mark) int { return a.start - b.start })

	found, end := marks[:0], 0
	for _, candidate := range marks {
		if candidate.start < end {
			continue
		}
		rest := text[candidate.start:min(candidate.start+longestMark, len(text))]
		m := readMark(rest, syntax)
		if m.end == 0 {
			if !t.Spend(len(rest) / 64) { // a search for a bracket is that much cheaper than parsing
				break
			}
			continue
		}
		m.start, m.end = candidate.start, candidate.start+m.end
		found, end = append(found, m), m.end
	}
	return found
}

// readMark returns the mark that starts a text, or the zero mark.
func readMark(text string, syntax Syntax) mark {
	for _, row := range brackets {
		if syntax&row.syntax == 0 || !strings.HasPrefix(text, row.open) {
			continue
		}
		if m := row.read(text); m.end > 0 {
			return m
		}
	}
	return mark{}
}

// closedBy returns the mark that runs to the first closing bracket.
func closedBy(bracket, text string, r role) mark {
	const open = 2 // bytes, at the least
	i := strings.Index(text[open:], bracket)
	if i < 0 {
		return mark{}
	}
	return mark{end: open + i + len(bracket), role: r}
}

// readVariable reads a ${NAME...}, which may hold others and ends on its line.
func readVariable(text string) mark {
	if strings.HasPrefix(text, "${{") { // a dollar sign, and then an action
		return mark{}
	}
	open := 0
	for i := 1; i < len(text) && text[i] != '\n' && open <= maxDepth; i++ {
		switch {
		case text[i] == '{' && text[i-1] == '$':
			open++
		case text[i] == '}':
			open--
		}
		if open == 0 {
			return variable(text[:i+1])
		}
	}
	return mark{}
}

func variable(written string) mark {
	inside := written[len("${") : len(written)-len("}")]
	afterName := inside[nameSize(inside):]
	for _, operator := range [...]string{":=", ":-", "="} {
		if value, ok := strings.CutPrefix(afterName, operator); ok && value != "" {
			return mark{end: len(written), role: fallback, text: value}
		}
	}
	return mark{end: len(written)}
}

func readEscapedVariable(text string) mark {
	if m := readVariable(text[len("$"):]); m.end > 0 {
		return mark{end: len("$") + m.end}
	}
	return mark{}
}

func readBareVariable(text string) mark {
	if size := nameSize(text[len("$"):]); size > 0 {
		return mark{end: len("$") + size}
	}
	return mark{}
}

// nameSize returns the size of the variable's name that starts a text.
func nameSize(text string) int { return chars.Word.Span(text) }

// goDirectives are the first words of those actions of Go's templates that write nothing.
var goDirectives = [...]string{"if", "else", "end", "range", "with", "define", "block", "break", "continue"}

// readAction reads a {{ ... }} of Go's or Jinja's.
func readAction(text string) mark {
	inside := strings.TrimLeft(text[len("{{"):], "- \t\n")
	if strings.HasPrefix(inside, "/*") {
		return readGoComment(text)
	}
	m := mark{end: endOutsideQuotes(text, "}}")}
	word := inside[:nameSize(inside)]
	assigns := strings.HasPrefix(inside, "$") && isAssignment(inside[len("$"):])
	// As {{ "{{" }} does in a chart, for cloud-init. What lies between it and its end is no text either.
	opensAnother := strings.HasPrefix(inside, `"{{"`)
	if assigns || opensAnother || slices.Contains(goDirectives[:], word) {
		m.role = directive
	}
	return m
}

func isAssignment(text string) bool {
	rest := strings.TrimLeft(text[nameSize(text):], " ")
	return strings.HasPrefix(rest, ":=") || strings.HasPrefix(rest, "=")
}

func readGoComment(text string) mark {
	comment := closedBy("*/", text, directive)
	if size := strings.Index(text[comment.end:], "}}"); comment.end > 0 && size >= 0 {
		return mark{end: comment.end + size + len("}}"), role: directive}
	}
	return mark{}
}

// readStatement reads a {% ... %} of Jinja's. An include writes a file that is not seen.
func readStatement(text string) mark {
	m := mark{end: endOutsideQuotes(text, "%}"), role: directive}
	if strings.HasPrefix(strings.TrimLeft(text[len("{%"):], "-+ "), "include") {
		m.role = expression
	}
	return m
}

// readComment reads a {# ... #} of Jinja's, and not the start of a shell's ${#name}.
func readComment(text string) mark {
	if nameSize(text[len("{#"):]) > 0 {
		return mark{}
	}
	return closedBy("#}", text, directive)
}

// readTerraformDirective reads a %{ ... } of Terraform's, and not curl's %{http_code}.
func readTerraformDirective(text string) mark {
	inside := strings.TrimLeft(text[len("%{"):], "~ ")
	switch inside[:nameSize(inside)] {
	case "if", "else", "endif", "for", "endfor":
		return mark{end: endOutsideQuotes(text, "}"), role: directive}
	}
	return mark{}
}

// endOutsideQuotes returns the offset after the first closing bracket that is in no quoted string, or 0.
func endOutsideQuotes(text, bracket string) int {
	var quote byte
	for i := len("{{"); i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'' || c == '`':
			quote = c
		case c == bracket[0] && strings.HasPrefix(text[i:], bracket):
			return i + len(bracket)
		}
	}
	return 0
}

// Placeholder returns a new token, which stands for an unknown value that was written as given.
func (t Text) Placeholder(written string) string {
	if t.mask == nil {
		t.mask = hole.NewMask(t.whole, "")
	}
	return t.mask.Token(t.Show(written))
}

// Mask returns what turns the tokens of t's file back into placeholders. It is nil while there are none.
func (t Text) Mask() *hole.Mask { return t.mask }

// Show returns a text with its placeholders as they were written.
func (t Text) Show(text string) string { return t.mask.Restore(text).String() }

// IsUnknown reports whether a text is nothing but placeholders.
func (t Text) IsUnknown(text string) bool {
	return t.mask.Starts(strings.TrimSpace(text)) && strings.TrimSpace(t.mask.Restore(text).Literals()) == ""
}

// VariableAt returns the shell's $NAME or ${NAME...} that starts at an offset in a text, or "" if none does.
// To a shell, a template's ${var.name} is none but a bad substitution.
func VariableAt(text string, offset int) string {
	rest := text[offset:min(offset+longestMark, len(text))]
	if strings.HasPrefix(rest, "$$") {
		return ""
	}
	variable := rest[:readMark(rest, Variables|BareVariables).end]
	for _, inside := range strings.Split(variable, "${")[1:] {
		if !startsExpansion(inside) {
			return ""
		}
	}
	return variable
}

// startsExpansion reports whether a text starts as a shell allows after "${": with
// a length such as #NAME}, or with a parameter and then the end or an operator.
func startsExpansion(text string) bool {
	if counted, isLength := strings.CutPrefix(text, "#"); isLength {
		return strings.HasPrefix(afterParameter(counted), "}")
	}
	rest := afterParameter(strings.TrimPrefix(text, "!"))
	return strings.IndexAny(rest, "}:-=?+#%/^,") == 0 && !strings.HasPrefix(rest, ":}")
}

// afterParameter returns what follows a script's argument, or a name with any index of bash's. It is "" if a text starts with neither.
func afterParameter(text string) string {
	if rest := strings.TrimLeft(text, "0123456789"); rest != text {
		return rest
	}
	if strings.IndexAny(text, "@*") == 0 {
		return text[1:]
	}
	size := nameSize(text)
	if size == 0 {
		return ""
	}
	rest := text[size:]
	if strings.HasPrefix(rest, "[") {
		_, rest, _ = strings.Cut(rest, "]")
	}
	return rest
}
