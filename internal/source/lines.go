package source

import (
	"slices"
	"sort"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/document"
)

// A lineMap gives the line of the file for each line of a text.
type lineMap struct {
	first int   // with no table, the lines follow each other from here
	table []int // never falls; its last entry stands for all later lines too
}

// oneLine returns the map of a text that was typed on one line, as one in quotes or in base64 is.
func oneLine(line int) lineMap { return lineMap{table: []int{line}} }

// at returns the file's line for one of the text, counted from 1. A line of 0 stands for the first.
func (m lineMap) at(line int) int {
	index := max(line-1, 0)
	if m.table == nil {
		return m.first + index
	}
	return m.table[min(index, len(m.table)-1)]
}

// from returns the map of the text from one of its lines on.
func (m lineMap) from(line int) lineMap {
	if m.table == nil {
		return lineMap{first: m.at(line)}
	}
	return lineMap{table: m.table[min(max(line-1, 0), len(m.table)-1):]}
}

// after returns the map of the text that follows a line of the file.
func (m lineMap) after(fileLine int) lineMap {
	if m.table == nil {
		return lineMap{first: fileLine + 1}
	}
	return m.from(1 + sort.SearchInts(m.table, fileLine+1))
}

// Lines is a run of a file's lines.
type Lines struct{ First, Last int }

// LinesOf returns the lines on which a node of t's tree was typed.
func (t Text) LinesOf(n document.Node) Lines {
	lines := Lines{First: n.Line, Last: n.Line}
	if n.Block {
		lines.Last = t.lines.after(n.Line).at(strings.Count(n.Text, "\n"))
	}
	for _, child := range n.Children {
		lines.Last = max(lines.Last, t.LinesOf(child).Last)
	}
	return lines
}

// A Guess is a line of which the content does not tell all.
type Guess struct {
	Kind GuessKind
	Line int // of the file
	// Near is the line of the content that it belongs to: its own or, if it was taken out, the last that says anything.
	Near int
	// Name is the variable's, for a [Default].
	Name string
	// Parts says that the line starts or ends a definition, whose lines are no part of the document around it.
	Parts bool
	// IsElse says that the line starts another branch of a condition.
	IsElse bool
}

// A GuessKind says what was made of a line.
type GuessKind int

// The kinds.
const (
	Default   GuessKind = iota // a variable's default stands in its place
	Directive                  // a template's line that only holds a directive was taken out
	Gap                        // a placeholder that stands for whole lines was taken out
)

// Guesses returns all the guesses about t.
func (t Text) Guesses() []Guess { return t.guesses }

// GuessesIn returns the guesses about some of the file's lines.
func (t Text) GuessesIn(lines Lines) []Guess {
	start := sort.Search(len(t.guesses), func(i int) bool { return t.guesses[i].Near >= lines.First })
	end := sort.Search(len(t.guesses), func(i int) bool { return t.guesses[i].Near > lines.Last })
	return t.guesses[start:max(start, end)]
}

// HasDirectiveBetween reports whether a template's directive was taken out between two lines of the content.
func (t Text) HasDirectiveBetween(first, last int) bool {
	between := t.GuessesIn(Lines{First: t.lines.at(first), Last: t.lines.at(last) - 1})
	return slices.ContainsFunc(between, func(g Guess) bool { return g.Kind == Directive })
}

// FollowsElse reports whether a line of the content is the first of another branch than the line before it.
func (t Text) FollowsElse(line int) bool {
	if line <= 1 {
		return false
	}
	between := t.GuessesIn(Lines{First: t.lines.at(line - 1), Last: t.lines.at(line) - 1})
	return slices.ContainsFunc(between, func(g Guess) bool { return g.IsElse })
}

// Including returns t with the guesses about a text within it.
func (t Text) Including(inner Text) Text { return t.withGuesses(inner.guesses) }

// withGuesses returns t with further guesses.
func (t Text) withGuesses(more []Guess) Text {
	t.guesses = slices.Concat(t.guesses, more)
	slices.SortStableFunc(t.guesses, func(a, b Guess) int { return a.Near - b.Near })
	return t
}
