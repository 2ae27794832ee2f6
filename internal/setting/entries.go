package setting

import (
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/grammar"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// This file finds the keys in text that may be malformed in any way, so that
// shown.go can tell whose values it holds.

// An entry is a key of a map with its value, as far as they can be made out.
type entry struct{ key, value string }

// anyText stands for a placeholder, which may be filled in with anything.
const anyText = "\x00"

// entries returns those in one of the flag's values. It has none if the flag takes no pairs.
func (f Flag) entries(text string) (entries []entry) {
	if f.Grammar.Items == nil || f.Grammar.Items.Sep == 0 {
		return nil
	}
	endsItem := func(r rune) bool { return r == ',' || r == ';' }
	for item := range strings.FieldsFuncSeq(withoutPlaceholders(text), endsItem) {
		entries = append(entries, f.entryOf(item))
		for _, word := range strings.Fields(item) { // a space may have been meant for a comma
			if e := f.entryOf(word); e.key != "" && word != item {
				entries = append(entries, e)
			}
		}
	}
	return entries
}

// entryOf cuts an item after its key, which ends at any byte that people take for a separator.
func (f Flag) entryOf(item string) entry {
	const separators = "=<>: \t\\&" // the last two start an escaped "<"
	item = report.Tidy(item)
	if node, limit, found := strings.Cut(item, ":"); found && f.Grammar == &grammar.ReservedMemory && isNumber(node) {
		item = limit
	}
	end := strings.IndexAny(item, separators)
	if end < 0 {
		return entry{key: item}
	}
	return entry{key: report.Tidy(item[:end]), value: strings.TrimLeft(item[end:], separators)}
}

func isNumber(s string) bool { return strings.Trim(s, "+-0123456789"+anyText) == "" }

func withoutPlaceholders(text string) string {
	found, _ := (hole.Jinja | hole.Variables).Find(text) // what is malformed stays as it is
	return found.Spell(func(string) string { return anyText })
}
