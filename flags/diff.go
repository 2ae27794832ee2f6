package flags

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// A ChangeKind says how a flag or key differs between two sets.
type ChangeKind string

// The kinds of change.
const (
	Added   ChangeKind = "added"
	Removed ChangeKind = "removed"
	Changed ChangeKind = "changed"
	Failed  ChangeKind = "failed" // one of the sets has an error, so nothing is known of their differences
)

// A Change is one difference between two sets. The value of a flag that is
// secret or unknown is given as "(hidden)".
type Change struct {
	Kind  ChangeKind `json:"kind"`
	Flag  string     `json:"flag,omitempty"`
	Field string     `json:"field,omitempty"` // the path of a config field, where configurations were compared
	Key   string     `json:"key,omitempty"`   // in a map or set; for a taint, key:Effect
	Old   string     `json:"old,omitempty"`
	New   string     `json:"new,omitempty"`
}

// String returns the change on one line, after "+", "-" or "~".
func (c Change) String() string {
	if c.Kind == Failed {
		return "! a set with an error cannot be compared"
	}
	subject := "--" + c.Flag
	if c.Field != "" {
		subject = c.Field
	}
	if c.Key != "" {
		subject += " " + shown(c.Key)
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
	if strings.ContainsFunc(value, unicode.IsControl) { // as only a config file's may be
		return strconv.Quote(value)
	}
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
// taints and sysctls, and else by flag. It is empty if the sets give kubelet the
// same arguments. If either set has failed, it is one change of the kind [Failed].
func Diff(from, to Set) Changes {
	if from.Err() != nil || to.Err() != nil {
		return Changes{{Kind: Failed}}
	}
	return diff(from.inner().Given(), to.inner().Given())
}

func diff(from, to []setting.Given) Changes {
	var changes Changes
	for p := range align(from, to, func(a, b setting.Given) int { return strings.Compare(a.Name, b.Name) }) {
		if p.kind() != Changed || !p.before.Same(p.after) {
			changes = appendChanges(changes, p)
		}
	}
	return changes
}

// appendChanges appends the differences in one flag.
func appendChanges(changes Changes, p pair[setting.Given]) Changes {
	flag := p.either()
	whole := func() Change {
		return p.change(flag.Name, "", func(g *setting.Given) string { return g.Shown(g.Text()) })
	}
	before, after := p.texts(func(g *setting.Given) string { return g.Value })
	if !flag.Keyed() || !flag.Public() || before == "" && after == "" {
		return append(changes, whole())
	}
	grammar := flag.Grammar.Items
	for items := range align(slices.Collect(grammar.Items(before)), slices.Collect(grammar.Items(after)), list.Compare) {
		if items.kind() == Changed && *items.before == *items.after {
			continue
		}
		key := items.either().Key
		if grammar.HasEffect {
			key += ":" + items.either().Effect
		}
		value := func(it *list.Item) string { return flag.ShownUnder(it.Key, it.Value) }
		changes = append(changes, items.change(flag.Name, flag.ShownKey(key), value))
	}
	// Losing every key does not say whether the flag is now empty or absent.
	if p.kind() == Changed && (before == "" || after == "") {
		changes = append(changes, whole())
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

// texts returns the text of each side, which is empty for one that lacks the thing.
func (p pair[T]) texts(text func(*T) string) (before, after string) {
	if p.before != nil {
		before = text(p.before)
	}
	if p.after != nil {
		after = text(p.after)
	}
	return before, after
}

func (p pair[T]) change(flag, key string, text func(*T) string) Change {
	before, after := p.texts(text)
	return Change{Kind: p.kind(), Flag: flag, Key: key, Old: before, New: after}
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
				p.before = &before[0]
				before = before[1:]
			}
			if order >= 0 {
				p.after = &after[0]
				after = after[1:]
			}
			if !yield(p) {
				return
			}
		}
	}
}
