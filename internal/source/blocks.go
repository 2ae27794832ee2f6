package source

import (
	"slices"
	"strings"
)

// blocks holds the blocks of a template that are open, and for each whether it is a definition.
// That is a block which writes nothing where it stands, such as Jinja's macro or Go's define.
type blocks []bool

// follow goes through the directives among the marks of a text, and reports whether they start or end a definition.
func (b *blocks) follow(text string, marks []mark) (starts, ends bool) {
	for _, m := range marks {
		if m.role != directive {
			continue
		}
		word, inside := m.directiveIn(text)
		switch {
		case word == "define", word == "macro", word == "set" && !strings.Contains(inside, "="):
			*b, starts = append(*b, true), true
		case slices.Contains([]string{"if", "for", "range", "with", "block", "raw", "filter", "call"}, word):
			*b = append(*b, false)
		case strings.HasPrefix(word, "end") && len(*b) > 0:
			last := len(*b) - 1
			*b, ends = (*b)[:last], ends || (*b)[last]
		}
	}
	return starts, ends
}

// directiveIn returns the first word of a directive, and its text from that word on.
func (m mark) directiveIn(text string) (word, inside string) {
	inside = strings.TrimLeft(text[m.start+len("{{"):m.end], "-+~ \t\n")
	return inside[:nameSize(inside)], inside
}

// hasElse reports whether one of some directives starts another branch.
func hasElse(text string, directives []mark) bool {
	return slices.ContainsFunc(directives, func(m mark) bool {
		word, _ := m.directiveIn(text)
		return word == "else" || word == "elif"
	})
}
