// Package grammar says how kubelet reads the value of each kind of flag: what is
// valid, what the canonical text is, and what comes of a flag that is repeated.
package grammar

import (
	"slices"
	"strconv"
	"time"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A Grammar is how kubelet reads one kind of value. It has Scan or Items.
type Grammar struct {
	Scan  report.Scanner // of a single value
	Items *list.Grammar  // of a list's canonical text

	Repeats      Repeats
	OneEach      bool // kubelet does not split at commas, so each item is an argument
	StopsAtEmpty bool // an empty value is ignored, and kubelet fails at any repeat after it
	JudgedLast   bool // kubelet judges only what the repeats come to, and not each of them

	// Shape is that of a value, or of one item of a list, for text with holes.
	// Expected says the same in words.
	Shape    hole.Shape
	Expected string

	spell func(valid string) string         // respells a single value, if it has several spellings
	read  func(text string) (string, error) // for a list whose flag has a syntax of its own
	write func(canonical string) string     // the inverse of read
}

// Repeats says what kubelet makes of a flag that is given several times.
type Repeats uint8

// What kubelet may make of repeats.
const (
	LastWins    Repeats = iota
	Accumulate          // the items of all the repeats count
	ReplaceList         // the last wins, which is refused if an item is lost by that
	Kept                // it is not known, so the repeats are passed on as they are
)

// Read returns the canonical text of one argument's value. With an error it
// returns what kubelet would take of it, for further checks.
func (g *Grammar) Read(text string) (string, error) {
	switch {
	case g.read != nil:
		return g.read(text)
	case g.Items != nil:
		if err := g.checkOneEach(hole.Literal(text)); err != nil {
			return "", err
		}
		return g.Items.Parse(text)
	}
	if f := g.Scan(text); f != nil {
		err := report.Fail(f.Problem(text, g.Scan))
		if f.Keeps() {
			return text, err
		}
		return "", err
	}
	if g.spell != nil {
		return g.spell(text), nil
	}
	return text, nil
}

func (g *Grammar) checkOneEach(text hole.Text) error {
	if !g.OneEach {
		return nil
	}
	first, _, hasComma := text.Cut(',')
	if !hasComma && text.String() != "" {
		return nil
	}
	return report.Fail(kubeletargs.Problem{
		Code:   kubeletargs.Syntax,
		Offset: len(first.String()),
		Cause:  "the flag takes exactly one name=value and does not split on commas; repeat it for each option",
	})
}

// Write returns canonical text in the syntax of the flag.
func (g *Grammar) Write(canonical string) string {
	if g.write != nil {
		return g.write(canonical)
	}
	return canonical
}

// Fold returns what the canonical values of a repeated flag come to, with any
// errors and warnings. There is at least one value.
func (g *Grammar) Fold(repeats []string) (string, kubeletargs.Problems) {
	if empty := slices.Index(repeats, ""); g.StopsAtEmpty && empty >= 0 {
		if empty < len(repeats)-1 {
			return "", AfterEmpty()
		}
		repeats = repeats[:max(empty, 1)]
	}
	switch {
	case g.Repeats == ReplaceList:
		return g.replace(repeats)
	case g.Repeats != Accumulate:
		return repeats[len(repeats)-1], nil
	case g.Items.Twice == list.LastWins:
		return g.Items.Merge(repeats...), nil
	}
	var items []list.Item
	for _, value := range repeats {
		items = slices.AppendSeq(items, g.Items.Items(value))
	}
	canonical, err := g.Items.Collect(items)
	return canonical, kubeletargs.ProblemsOf(err)
}

// AfterEmpty returns the problem of a flag that, given an empty value, forgets where
// it stores its value.
func AfterEmpty() kubeletargs.Problems {
	return kubeletargs.Problems{{
		Code:  kubeletargs.Duplicate,
		Cause: "the flag is repeated after an empty value, at which kubelet fails",
	}}
}

// replace returns the last list, and a problem for each item of the others that it drops or changes.
func (g *Grammar) replace(repeats []string) (string, kubeletargs.Problems) {
	last := repeats[len(repeats)-1]
	earlier := g.Items.Merge(repeats[:len(repeats)-1]...)
	all := g.Items.Merge(earlier, last)
	var r report.Report
	for it := range g.Items.Items(earlier) {
		value, kept := g.Items.Find(last, it)
		if r.Full() || kept && value == it.Value {
			continue
		}
		const cause = "the flag is repeated and only the last counts, so kubelet would "
		item := g.Items.Noun + " " + report.Quote(g.Items.Join(it))
		p := kubeletargs.Problem{Code: kubeletargs.Dropped, Key: it.Key}
		if kept {
			p.Warning = true
			p.Cause = cause + "give the " + item + " the value " + report.Quote(value)
		} else {
			p.Strict = true
			p.Cause = cause + "drop the " + item
			p.Fix = all
		}
		r.Add(p)
	}
	return last, r.Problems()
}

// IsZero reports whether a canonical value is the zero of its type.
func (g *Grammar) IsZero(value string) bool {
	switch g {
	case &Bool:
		return value == "false"
	case &Int32, &Int64:
		n, _ := strconv.ParseInt(value, 0, 64)
		return n == 0
	case &Duration:
		d, _ := time.ParseDuration(value)
		return d == 0
	case &Quantity:
		q, _ := ParseQuantity(value)
		return q.IsZero()
	}
	return value == ""
}
