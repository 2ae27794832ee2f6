package clusterapi

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// Cluster API marshals kubeadm's file from Go values, and only then does cloud-init fill in
// the Jinja. So the marshaller, which is go-yaml v2 under sigs.k8s.io/yaml, quotes and folds
// the expressions, and kubeadm reads the fillings under quotes that were not chosen for them.
// Variables are another matter: clusterctl has filled them in before, with text that we do not know.

// alteredByMarshalling returns the problem of a text that, for some filling, would not reach
// kubeadm from a marshalled nodeRegistration. The text is the flag's value or a part of a taint.
// The keys are those under which it may stand in kubeadm's file: for an extra argument these
// are "value" and, in v1beta3, the flag's name.
//
// One fault cannot be told from the text, and is left to the filling: a last colon.
func alteredByMarshalling(flag string, text hole.Text, keys ...string) (kubeletargs.Problem, bool) {
	f := marshallingFault(text, keys)
	if f == nil {
		return kubeletargs.Problem{}, false
	}
	p := f.Problem(text.String(), func(fix string) *report.Fault {
		fixed, _ := (hole.Jinja | hole.Variables).Find(fix) // it has the text's own placeholders
		return marshallingFault(fixed, keys)
	})
	return installer.AboutValue(p, flag, text), true
}

func marshallingFault(text hole.Text, keys []string) *report.Fault {
	if text.Known() || hole.IndexJinja(text.String()) < 0 {
		return nil
	}
	quote := quoteAround(text.String())
	if mayLoseItsQuotes(text) {
		return report.Faultf(kubeletargs.CannotCarry, 0,
			"Cluster API drops the quotes around the value before Jinja fills it in, so kubeadm may get a number, "+
				"a boolean or null, where it needs a string; start the value with an expression").
			Suggest(`{{ "" }}` + text.String())
	}
	if quote == "" && variableMayBringQuotes(text) {
		quote = "'"
	}
	if f := escapedQuote(text, quote); f != nil {
		return f
	}
	for _, key := range keys {
		if at := indexHarmfulFold(text, quote, key); at >= 0 {
			return report.Faultf(kubeletargs.CannotCarry, at,
				"Cluster API may fold the line at the space at byte %d, which changes the Jinja; "+
					"do without that space, or move it nearer to the start", at)
		}
	}
	return nil
}

// mayLoseItsQuotes reports whether the marshaller writes a text bare, though some filling of it is then no string.
func mayLoseItsQuotes(text hole.Text) bool {
	return quoteAround(text.String()) == "" && text.Fits(notAString)
}

// notAString is what go-yaml v2 does not read as a string when it has no quotes. Underscores
// count for nothing in a number. A date is missing, since it is given back as its text.
const notAString = hole.Shape(`([-+]_*)?(` + decimal + `|` + otherBase + `)|` + keywords)

const (
	decimal   = `((\d_*)+(\.[\d_]*)?|\._*(\d_*)+)([eE]_*([-+]_*)?(\d_*)+)?`
	otherBase = `0_*([xX][0_]*([\da-fA-F]_*){1,16}|[oO][0-7_]+|[bB][-+01_]+)`
	keywords  = `[yYnN~?]|[yY]es|YES|[nN]o|NO|[oO]n|ON|[oO]ff|OFF|true|True|TRUE|false|False|FALSE|` +
		`null|Null|NULL|[-+]?\.([iI]nf|INF)|\.(nan|NaN|NAN)`
)

// quoteAround returns the quote that the marshaller puts around a printable text with Jinja in it, or "".
func quoteAround(s string) string {
	startsWithSyntax := strings.ContainsAny(s[:1], "#,[]{}&*!|>'\"%@`")
	looksLikeMarker := strings.HasPrefix(s, "---") || strings.HasPrefix(s, "...")
	looksLikeKey := strings.Contains(s, ": ") || strings.HasSuffix(s, ":")
	switch {
	case strings.ContainsFunc(s, isEscapedInYAML):
		return `"`
	case startsWithSyntax, looksLikeMarker, looksLikeKey, strings.Contains(s, " #"):
		return "'"
	}
	return ""
}

// isEscapedInYAML reports whether the marshaller writes a printable character as \U and eight digits.
func isEscapedInYAML(r rune) bool { return r > 0xFFFF }

// variableMayBringQuotes reports whether a variable's filling can decide how the text starts.
func variableMayBringQuotes(text hole.Text) bool {
	head := text.Head()
	mayStartWithSyntax := slices.Contains([]string{"", "-", "--", ".", ".."}, head)
	return mayStartWithSyntax && !hole.IsJinja(text.String()[len(head):])
}

// escapedQuote returns the fault of a text whose Jinja changes when the marshaller escapes the quote.
func escapedQuote(text hole.Text, quote string) *report.Fault {
	if quote == "" {
		return nil
	}
	other := strings.Trim(`'"`, quote)
	first := -1
	fix := []byte(text.String())
	for at, literal := range installer.JinjaStrings(text) {
		i := strings.Index(literal, quote)
		// Jinja reads four single quotes as it does two, and undoes a backslash within a string.
		survives := literal == "''" || quote == `"` && i > 0
		if i < 0 || survives {
			continue
		}
		if first < 0 {
			first = at + i
		}
		if !strings.Contains(literal, other) {
			copy(fix[at:], strings.ReplaceAll(literal, quote, other))
		}
	}
	if first < 0 {
		return nil
	}
	return report.Faultf(kubeletargs.CannotCarry, first,
		"Cluster API puts the value in quotes, and escapes those of the same kind in its Jinja, "+
			"which cloud-init then fails on or misreads; use the other kind of quote").Suggest(string(fix))
}

// indexHarmfulFold returns the offset of a space at which the marshaller may break the line to
// Jinja's harm, or -1. A line end between tokens does none, but one in a string does. So does
// the backslash that, within double quotes, keeps a second space after the break.
func indexHarmfulFold(text hole.Text, quote, key string) int {
	const width, keyIndent, foldIndent = 80, 4, 6
	s := text.String()
	inString := make([]bool, len(s))
	for at, literal := range installer.JinjaStrings(text) {
		for i := range len(literal) {
			inString[at+i] = true
		}
	}
	columns := []int{keyIndent + len(key) + len(": ") + len(quote)} // those at which the line may have arrived
	inVariable := false
	for i, r := range s {
		if strings.HasPrefix(s[i:], "${") {
			inVariable = true
			columns = upTo(slices.Min(columns), width+1)
		}
		if inVariable {
			inVariable = r != '}'
			continue
		}
		hasSecondSpace := strings.HasPrefix(s[i:], "  ")
		mayFold := r == ' ' && !strings.HasSuffix(s[:i], " ") && (!hasSecondSpace || quote == `"`)
		for j, column := range columns {
			switch {
			case !mayFold || column <= width:
				columns[j] += writtenWidth(r, quote)
			case inString[i] || hasSecondSpace:
				return i
			default:
				columns[j] = foldIndent
			}
		}
	}
	return -1
}

// upTo returns first, and the numbers after it up to last.
func upTo(first, last int) []int {
	numbers := []int{first}
	for n := first + 1; n <= last; n++ {
		numbers = append(numbers, n)
	}
	return numbers
}

// writtenWidth returns the number of columns that the marshaller fills for a character.
func writtenWidth(r rune, quote string) int {
	switch {
	case isEscapedInYAML(r):
		return len(`\U0001F600`)
	case string(r) == quote:
		return len(`''`)
	}
	return 1
}
