package source

import (
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/chars"
)

// A Statement is a line of a unit or an environment file, with the lines that a backslash joins to it.
type Statement struct {
	Text  string
	Line  int // of the content
	Typed Span
}

// Statements returns those of t that are not blank or a comment.
func (t Text) Statements() []Statement {
	var statements []Statement
	offset, isContinued := 0, false
	for number, line := range Numbered(t.Content) {
		start := offset
		offset += len(line)
		switch {
		case !isStatement(line) || strings.HasPrefix(strings.TrimSpace(line), ";"):
			isContinued = isContinued && strings.TrimSpace(line) != ""
			continue
		case !isContinued:
			statements = append(statements, Statement{Line: number, Typed: Span{Start: start}})
		}
		last := &statements[len(statements)-1]
		last.Typed.End = offset
		last.Text = t.Content[last.Typed.Start:offset]
		isContinued = strings.HasSuffix(strings.TrimRight(line, "\n"), `\`)
	}
	return statements
}

// SpanOf returns the bytes of some lines of the content.
func (t Text) SpanOf(first, last int) Span {
	var span Span
	for number, line := range Numbered(t.Content) {
		if number < first {
			span.Start += len(line)
		}
		if number <= last {
			span.End += len(line)
		}
	}
	span.Start = min(span.Start, span.End)
	return span
}

// GuessesAt returns the guesses about some bytes of the content.
func (t Text) GuessesAt(spans []Span) []Guess {
	var guesses []Guess
	for _, span := range spans {
		if len(t.guesses) == 0 || !t.Spend(span.End/64) { // counting lines is that much cheaper than parsing
			break
		}
		first, last := chars.LineAt(t.Content, span.Start), chars.LineAt(t.Content, max(span.End-1, span.Start))
		guesses = append(guesses, t.GuessesIn(Lines{First: t.lines.at(first), Last: t.lines.at(last)})...)
	}
	return guesses
}
