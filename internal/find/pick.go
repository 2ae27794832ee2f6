package find

import (
	"fmt"
	"slices"
	"strings"
)

// label returns the place's file, line and name, as check lists them.
func (p Place) label() string { return fmt.Sprintf("%s:%d: %s", p.At.File, p.At.Line, p.Name) }

// matchers are the ways in which a text may name a place, from the closest to the loosest.
// The closest counts, or else "pool" could not be told from "pool-2", nor line 1 from line 12.
var matchers = []func(name, label, text string) bool{
	func(name, _, text string) bool { return strings.Contains(" "+name+",", " "+text+",") },
	func(_, label, text string) bool { return strings.Contains(label, text+": ") },
	func(name, _, text string) bool { return strings.Contains(name, text) },
	func(_, label, text string) bool { // but not for a part of a line's number
		return strings.Contains(label, text) && !strings.HasSuffix(strings.TrimRight(text, "0123456789"), ":")
	},
}

// Pick returns the result with only the place that a text names, in any letter case.
// If it names none or several, the error lists the places to choose from.
func (r Result) Pick(text string) (Result, error) {
	for _, matches := range matchers {
		picked := slices.DeleteFunc(slices.Clone(r.Places), func(p Place) bool {
			return !matches(strings.ToLower(p.Name), strings.ToLower(p.label()), strings.ToLower(text))
		})
		switch labels := labelsOf(picked); {
		case len(labels) > 1:
			return r, fmt.Errorf("%q matches %d places: %s", text, len(labels), inQuotes(labels))
		case len(labels) == 1:
			r.Places = picked
			return r, nil
		}
	}
	return r, fmt.Errorf("%q matches no place of %s, which has %s", text, r.Name, inQuotes(labelsOf(r.Places)))
}

// HasSeveral reports whether there are places to choose from.
func (r Result) HasSeveral() bool { return len(labelsOf(r.Places)) > 1 }

// labelsOf returns each label once, since the branches of a template are one place to whoever wrote them.
func labelsOf(places []Place) []string {
	labels := make([]string, len(places))
	for i, place := range places {
		labels[i] = place.label()
	}
	return slices.Compact(labels)
}

func inQuotes(labels []string) string {
	const most = 20
	text := `"` + strings.Join(labels[:min(len(labels), most)], `", "`) + `"`
	if len(labels) > most {
		text += fmt.Sprintf(" and %d more, which check lists", len(labels)-most)
	}
	return text
}
