package list

import (
	"encoding/csv"
	"fmt"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A Grammar describes one kind of comma-separated list.
type Grammar struct {
	Noun      string // what messages call an item
	Sep       byte   // between key and value; 0 if an item is a key alone
	HasEffect bool   // an item ends in ":Effect"
	SkipEmpty bool   // kubelet skips empty items
	Trim      bool   // kubelet trims keys and values
	CSV       bool   // kubelet reads CSV, where an item may stand in double quotes
	BareKeys  bool   // a key alone has an empty value
	Twice     Twice

	Key, Value report.Scanner
	Canonical  func(key, value string) (string, string) // respells a valid item, if it has several spellings
}

// Twice says what kubelet does with two items of one identity in a list.
type Twice uint8

// What kubelet may do.
const (
	LastWins   Twice = iota // it drops the first, so we refuse two different values
	Refused                 // it refuses even an exact repeat
	BothCount               // it keeps both, in their order
	InSequence              // as BothCount, and the order of all the items has meaning
)

// Keyed reports whether g's items are sorted, merged and compared by identity.
// It is false for a nil Grammar.
func (g *Grammar) Keyed() bool { return g != nil && g.Twice != InSequence }

// Parse reads text as kubelet does, and returns it in canonical form. With an
// error it returns the items that kubelet would take, for further checks.
func (g *Grammar) Parse(text string) (string, error) {
	if err := report.CheckSize(len(text)); err != nil {
		return "", err
	}
	var r report.Report
	canonical := g.parse(text, &r)
	if !r.Failed() {
		return canonical, nil
	}
	if g.CSV && !r.Full() {
		taken, starts := g.asCSV(text)
		if starts {
			canonical = taken
		}
		for i := range r.Problems() {
			r.Problems()[i].Strict = starts
		}
	}
	if f := report.Wrapped("list", text, g.accepts); f != nil {
		f.Strict = r.OnlyStrict()
		return canonical, report.Fail(f.Problem(text, func(string) *report.Fault { return nil }))
	}
	return canonical, r.Err()
}

// asCSV returns what kubelet takes of a faulty list that it reads as CSV, and whether it then
// starts. Its reader stops at the first line end, and takes "a,b" in quotes for one item.
func (g *Grammar) asCSV(text string) (canonical string, starts bool) {
	if strings.Contains(text, "\x00") { // which no argument can hold
		return "", false
	}
	items, err := csv.NewReader(strings.NewReader(text)).Read()
	if err != nil {
		return "", false
	}
	var kept []string
	for _, item := range items {
		switch f := g.Key(item); {
		case f == nil:
			kept = append(kept, item)
		case !f.Strict || !f.Skipped:
			return "", false
		}
	}
	return g.parse(strings.Join(kept, ","), new(report.Report)), true
}

func (g *Grammar) accepts(text string) bool {
	var r report.Report
	g.parse(text, &r)
	return !r.Failed()
}

func (g *Grammar) parse(text string, r *report.Report) string {
	if text == "" {
		return ""
	}
	buffer := spanBuffers.Get().(*[]Span)
	defer spanBuffers.Put(buffer)
	spans := (*buffer)[:0]
	var respelt strings.Builder // follows text, for the items that it does not have in canonical form
	previous := ""
	for start := 0; start <= len(text) && !r.Full(); start += len(previous) + len(",") {
		item := text[start:]
		if comma := strings.IndexByte(item, ','); comma >= 0 {
			item = item[:comma]
		}
		switch {
		case item != "":
			key, value, effect, isCanonical, f := g.scan(item)
			if f == nil && g.BareKeys && value == "" {
				f = g.StrayKey(item, previous)
			}
			if f != nil {
				r.Add(g.Problem(f, key, item, text, start))
			}
			if isCanonical {
				spans = append(spans, spanAt(start, len(key), len(item)))
			} else if f.Keeps() {
				spans = append(spans, g.spell(&respelt, len(text), &Item{Key: key, Value: value, Effect: effect}))
			}
		case !g.SkipEmpty:
			r.Add(g.EmptyItem(text, start))
		}
		previous = item
	}
	*buffer = spans // which may have grown
	spelt := text
	if respelt.Len() > 0 {
		spelt += respelt.String()
	}
	return g.finish(spelt, spans, text, r)
}

// Scan reads one item. It returns the key even with a fault.
func (g *Grammar) Scan(item string) (it Item, f *report.Fault) {
	it.Key, it.Value, it.Effect, _, f = g.scan(item)
	return it, f
}

// scan reads one item, and reports whether it is valid and written in canonical form.
// It returns the parts one by one, because an Item is too large to stay in registers.
func (g *Grammar) scan(item string) (key, value, effect string, isCanonical bool, f *report.Fault) {
	pair := item
	if g.HasEffect {
		if pair, effect, f = cutEffect(item); f != nil {
			key, _, _ = cut(pair, g.Sep)
			return key, "", "", false, f
		}
	}
	key = pair
	isPaired := false
	switch {
	case g.Sep != 0:
		sep := strings.IndexByte(pair, g.Sep)
		isPaired = sep >= 0
		if isPaired {
			key, value = pair[:sep], pair[sep+1:]
		} else if !g.BareKeys && !g.HasEffect {
			return "", "", "", false, g.unpaired(item)
		}
	case g.CSV && len(item) > 2 && item[0] == '"' && item[len(item)-1] == '"':
		// No valid item holds a comma or a quote, so this is all of CSV that can occur.
		key = item[1 : len(item)-1]
	}
	if g.Trim && (mayBePadded(key) || mayBePadded(value)) {
		key = strings.TrimSpace(key)
		value = strings.TrimSpace(value)
	}
	if f = g.Key(key); f != nil {
		at := strings.Index(item, key)
		f.Strict = f.Strict && (g.Sep == 0 || g.Value(value).Keeps())
		return key, value, effect, false, f.Within(item, at, at+len(key))
	}
	isCanonical = len(key) == len(pair)
	if g.Sep != 0 {
		if f = g.Value(value); f != nil {
			at := strings.IndexByte(item, g.Sep) + 1
			at += strings.Index(item[at:], value)
			return key, value, effect, false, g.Name(key, f).Within(item, at, at+len(value))
		}
		isCanonical = isPaired && len(key)+1+len(value) == len(pair)
	}
	if g.Canonical != nil {
		properKey, properValue := g.Canonical(key, value)
		return properKey, properValue, effect, isCanonical && properKey == key && properValue == value, nil
	}
	return key, value, effect, isCanonical, nil
}

// mayBePadded reports whether s may start or end with a space. The bytes of a space
// that is not ASCII are negative as int8.
func mayBePadded(s string) bool { return s != "" && min(int8(s[0]), int8(s[len(s)-1])) <= ' ' }

// Name puts an item's key before the cause of its fault.
func (g *Grammar) Name(key string, f *report.Fault) *report.Fault {
	f.Cause = g.Noun + " " + report.Quote(key) + ": " + f.Cause
	return f
}

func (g *Grammar) unpaired(item string) *report.Fault {
	f := report.Faultf(kubeletargs.Syntax, chars.Name.Span(item),
		"%s %s has no %q between its name and its value", g.Noun, report.Quote(item), string(g.Sep))
	for _, wrong := range []string{`\u003c`, "&lt;", "=", ":", "<", ">"} {
		if strings.HasPrefix(item[f.Offset:], wrong) {
			return f.Suggest(strings.Replace(item, wrong, string(g.Sep), 1))
		}
	}
	return f
}

// StrayKey refuses the b of "zone=a,b", which may be the rest of a value. A key
// with a prefix cannot be that.
func (g *Grammar) StrayKey(item, previous string) *report.Fault {
	if strings.ContainsAny(item, "=/") || !strings.Contains(previous, "=") {
		return nil
	}
	f := report.Faultf(kubeletargs.Dropped, 0, "%s after %s would become a %s of its own, since a value cannot hold a comma",
		report.Quote(item), report.Quote(previous), g.Noun)
	f.Strict = true
	return f.Suggest(strings.TrimSpace(item) + "=")
}

// EmptyItem returns the problem of the empty item at text[at].
func (g *Grammar) EmptyItem(text string, at int) kubeletargs.Problem {
	p := kubeletargs.Problem{Code: kubeletargs.Syntax, Text: text, Offset: at}
	p.Cause = fmt.Sprintf("an extra comma leaves an empty %s at byte %d", g.Noun, at)
	if f := g.Key(""); f != nil {
		p.Strict = f.Strict && f.Skipped // as kubelet skips anything that is no address
	}
	if len(text) > report.MaxFix {
		return p
	}
	fix := strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ',' }), ",")
	if g.accepts(fix) {
		p.Fix = fix
	}
	return p
}

// Problem returns the problem of the faulty item that starts at text[start].
func (g *Grammar) Problem(f *report.Fault, key, item, text string, start int) kubeletargs.Problem {
	p := f.Problem(item, func(fix string) *report.Fault {
		_, f := g.Scan(fix)
		return f
	})
	if p.Fix == "" && len(item) <= report.MaxFix && strings.Contains(item, " ") {
		fix := strings.Join(strings.Fields(item), ",") // spaces may have been meant to separate items
		if strings.Contains(fix, ",") && g.accepts(fix) {
			p.Fix = fix
		}
	}
	p.Key = key
	p.Text = text
	p.Offset += start
	return p
}
