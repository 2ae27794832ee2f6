package find

import (
	"slices"
	"strings"
	"unicode"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// isBlank reports whether a word is one that people write only for printf or sed to replace. Nobody expects a node
// to fill these in, as they may with ${NAME}, so some tool is likely to, though the file does not say which.
func isBlank(word string) bool {
	name := strings.Trim(word, "_{}")
	isName := strings.ToUpper(name) == name && strings.ToLower(name) != name
	isForSed := isName && (word == "__"+name+"__" || word == "{"+name+"}")
	return isForSed || word == "%s" || word == "%d" || word == "%v"
}

// hasVariableBy reports whether a line of the file, or one beside it, has a ${name}, whose value may make it valid YAML.
// The parser's line is that of the construct at fault, or of what follows it.
func hasVariableBy(t source.Text, line int) bool {
	for number, text := range source.Numbered(t.Content) {
		distance := t.At(number).Line - line
		uncommented, _, _ := strings.Cut(t.Show(text), "#")
		if -1 <= distance && distance <= 1 && strings.Contains(uncommented, "${") {
			return true
		}
	}
	return false
}

// doubtBlanks replaces each error that quotes a blank with a warning. Only the quotation has the
// text at fault, since the rest of a foreign text is not kept.
func doubtBlanks(problems kubeletargs.Problems) {
	endsWord := func(r rune) bool {
		return !strings.ContainsRune("%_${}", r) && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}
	for i, p := range problems {
		if p.Warning {
			continue
		}
		words := strings.FieldsFunc(p.Cause, endsWord)
		if at := slices.IndexFunc(words, isBlank); at >= 0 {
			cause := report.Quote(words[at]) + " looks like a blank that some tool fills in, so this was not judged"
			problems[i] = report.NotJudged(p.Source, cause)
			problems[i].Flag, problems[i].Field = p.Flag, p.Field
		}
	}
}
