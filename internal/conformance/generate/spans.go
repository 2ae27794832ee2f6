package main

import (
	"fmt"
	"log"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
)

// A span is a run of releases. All those before oldest count as one.
type span struct{ since, until int }

func (s span) String() string { return fmt.Sprintf("Span{%d, %d}", s.since, s.until) }

// spans records which releases have each thing.
type spans[K comparable] map[K]span

func (m spans[K]) add(key K, r programs.Release) {
	minor := max(r.Minor, oldest-1)
	s, seen := m[key]
	if !seen {
		s.since = minor
	} else if minor > s.until+1 && s.until >= oldest {
		log.Fatalf("%v is in 1.%d and %s, but not between them", key, s.until, r)
	}
	s.until = minor
	m[key] = s
}

// A run is a span of releases with equal facts, which are written as Go.
type run struct {
	span
	facts string
}

// A history holds the runs of one flag or field, oldest first.
type history []run

func (h history) with(r programs.Release, facts string) history {
	minor := max(r.Minor, oldest-1)
	if len(h) > 0 {
		// Of the releases before oldest only names are known, so they join the run that follows.
		last := &h[len(h)-1]
		if last.until >= minor-1 && (last.facts == facts || last.until < oldest) {
			last.until, last.facts = minor, facts
			return h
		}
	}
	return append(h, run{span{minor, minor}, facts})
}

// literal returns the elements of a Go slice, with each run on a line of its own.
func (h history) literal() string {
	var b strings.Builder
	for _, r := range h {
		fmt.Fprintf(&b, "\n{Span: %v%s},", r.span, r.facts)
	}
	return "{" + b.String() + "\n}"
}

// keyed returns `, name: "value"`, or nothing for an empty value.
func keyed(name, value string) string {
	if value == "" {
		return ""
	}
	return fmt.Sprintf(", %s: %q", name, value)
}

// traits names a flag's or field's traits, as package kubelet does.
type traits []string

func (t *traits) addIf(condition bool, name string) {
	if condition {
		*t = append(*t, name)
	}
}

func (t traits) keyed() string {
	if len(t) == 0 {
		return ""
	}
	return ", Traits: " + strings.Join(t, " | ")
}
