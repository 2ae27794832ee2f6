package flags

import (
	"iter"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A ChangeKind says how a flag or key differs between two sets.
type ChangeKind string

// The kinds of change.
const (
	Added   ChangeKind = "added"
	Removed ChangeKind = "removed"
	Changed ChangeKind = "changed"
)

// A Change is one difference between two sets. A value that may be secret is
// given as "(hidden)".
type Change struct {
	Kind ChangeKind `json:"kind"`
	Flag string     `json:"flag"`
	Key  string     `json:"key,omitempty"` // in a map or set; for a taint, key:Effect
	Old  string     `json:"old,omitempty"`
	New  string     `json:"new,omitempty"`
}

// String returns the change on one line, after "+", "-" or "~".
func (c Change) String() string {
	subject := "--" + c.Flag
	if c.Key != "" {
		subject += " " + c.Key
	}
	switch {
	case c.Kind == Changed:
		return "~ " + subject + ": " + shown(c.Old) + " -> " + shown(c.New)
	case c.Key == "" || c.Old+c.New != "":
		subject += "=" + shown(c.Old+c.New)
	}
	if c.Kind == Added {
		return "+ " + subject
	}
	return "- " + subject
}

func shown(value string) string {
	if value == "" || strings.Contains(value, " ") {
		return `"` + value + `"`
	}
	return value
}

// Changes is a list of changes, in order of flag and then key.
type Changes []Change

// String returns one line for each change.
func (cs Changes) String() string {
	var b strings.Builder
	for _, c := range cs {
		b.WriteString(c.String() + "\n")
	}
	return b.String()
}

// Diff returns what must change to turn one set into the other: by key for maps,
// taints and sysctls, and else by flag. It is empty if the sets are equal.
func Diff(from, to Set) Changes {
	var changes Changes
	for p := range align(from.entries, to.entries, func(a, b entry) int { return strings.Compare(a.name, b.name) }) {
		var before, after entry
		if p.before != nil {
			before = *p.before
		}
		if p.after != nil {
			after = *p.after
		}
		f := p.either().flag
		switch g := f.keys(); {
		case p.kind() == Changed && before.value == after.value:
		case g == nil || before.value+after.value == "" || report.SecretFlag(f.name):
			changes = append(changes, p.change(f.name, "", (*entry).text))
		default:
			for items := range compareItems(g, before.value, after.value) {
				key := items.either().Key
				if g.HasEffect {
					key += ":" + items.either().Effect
				}
				changes = append(changes, items.change(f.name, key, func(it *list.Item) string { return it.Value }))
			}
			// Losing every key does not say whether the flag is now empty or absent.
			if p.kind() == Changed && (before.value == "" || after.value == "") {
				changes = append(changes, p.change(f.name, "", (*entry).text))
			}
		}
	}
	return changes
}

// A pair is one thing as two sides have it. One side may lack it.
type pair[T any] struct{ before, after *T }

func (p pair[T]) either() *T {
	if p.before != nil {
		return p.before
	}
	return p.after
}

func (p pair[T]) kind() ChangeKind {
	switch {
	case p.before == nil:
		return Added
	case p.after == nil:
		return Removed
	}
	return Changed
}

func (p pair[T]) change(flag, key string, value func(*T) string) Change {
	show := func(side *T) string {
		if side == nil {
			return ""
		}
		if text := value(side); !report.SecretFlag(flag) && !report.Secret(text) {
			return text
		}
		return report.Hidden
	}
	return Change{p.kind(), flag, key, show(p.before), show(p.after)}
}

// align pairs the elements of two sorted slices.
func align[T any](before, after []T, compare func(a, b T) int) iter.Seq[pair[T]] {
	return func(yield func(pair[T]) bool) {
		for len(before)+len(after) > 0 {
			order := len(after) - len(before)
			if len(before) > 0 && len(after) > 0 {
				order = compare(before[0], after[0])
			}
			var p pair[T]
			if order <= 0 {
				p.before, before = &before[0], before[1:]
			}
			if order >= 0 {
				p.after, after = &after[0], after[1:]
			}
			if !yield(p) {
				return
			}
		}
	}
}

// compareItems returns the items that differ between two stored lists.
func compareItems(g *list.Grammar, before, after string) iter.Seq[pair[list.Item]] {
	return func(yield func(pair[list.Item]) bool) {
		for p := range align(slices.Collect(g.Items(before)), slices.Collect(g.Items(after)), list.Compare) {
			if (p.kind() != Changed || *p.before != *p.after) && !yield(p) {
				return
			}
		}
	}
}
