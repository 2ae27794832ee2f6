package find

import (
	"slices"
	"strings"
	"unicode"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// isBlank reports whether a word is one that people write only for printf or sed to replace. Nobody expects a node
// to fill these in, as they may with ${NAME}, so some tool is likely to, though the file does not say which.
func isBlank(word string) bool {
	name := strings.Trim(word, "_")
	isForSed := name != "" && word == "__"+name+"__" && name == strings.ToUpper(name)
	return isForSed || word == "%s" || word == "%d" || word == "%v"
}

// doubtBlanks replaces each error that quotes a blank with a warning. Only the quotation has the
// text at fault, since the rest of a foreign text is not kept.
func doubtBlanks(problems kubeletargs.Problems) {
	endsWord := func(r rune) bool { return r != '%' && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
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
