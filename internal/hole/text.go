// Package hole holds text in which parts are filled in later, such as at boot.
// A hole is never given a made-up value: the literal parts around it are checked
// as far as they can be, and the rest is unknown.
package hole

import (
	"iter"
	"strings"
)

// A Text is literal parts and holes, side by side. Its offsets are those of its
// String, in which each hole stands as it was written. The zero Text is empty.
type Text struct {
	written string
	holes   []span // in order
}

type span struct{ start, end int }

// Literal returns a text with no holes.
func Literal(s string) Text { return Text{written: s} }

// Of returns a text that is one hole, written as the placeholder.
func Of(placeholder string) Text { return Text{placeholder, []span{{0, len(placeholder)}}} }

// Join returns the texts with the literal sep between them.
func Join(sep string, texts ...Text) Text {
	var b strings.Builder
	var holes []span
	for i, t := range texts {
		if i > 0 {
			b.WriteString(sep)
		}
		for _, h := range t.holes {
			holes = append(holes, span{b.Len() + h.start, b.Len() + h.end})
		}
		b.WriteString(t.written)
	}
	return Text{b.String(), holes}
}

// String returns t as it was written.
func (t Text) String() string { return t.written }

// Holes returns the number of holes.
func (t Text) Holes() int { return len(t.holes) }

// Known reports whether t has no holes.
func (t Text) Known() bool { return len(t.holes) == 0 }

// Parts returns t's parts in order, and of each whether it is a hole. No part is empty.
func (t Text) Parts() iter.Seq2[string, bool] {
	return func(yield func(part string, isHole bool) bool) {
		at := 0
		for _, h := range t.holes {
			if at < h.start && !yield(t.written[at:h.start], false) {
				return
			}
			if !yield(t.written[h.start:h.end], true) {
				return
			}
			at = h.end
		}
		if at < len(t.written) {
			yield(t.written[at:], false)
		}
	}
}

// Spell returns t with each hole replaced by what spell makes of its placeholder.
func (t Text) Spell(spell func(placeholder string) string) string {
	if t.Known() {
		return t.written
	}
	var b strings.Builder
	for part, isHole := range t.Parts() {
		if isHole {
			part = spell(part)
		}
		b.WriteString(part)
	}
	return b.String()
}

// Literals returns t without its holes.
func (t Text) Literals() string { return t.Spell(func(string) string { return "" }) }

// Head returns the literal text before the first hole.
func (t Text) Head() string {
	if t.Known() {
		return t.written
	}
	return t.written[:t.holes[0].start]
}

// Tail returns the literal text after the last hole.
func (t Text) Tail() string {
	if t.Known() {
		return t.written
	}
	return t.written[t.holes[len(t.holes)-1].end:]
}

// Slice returns the text between two offsets, neither of which is inside a hole.
func (t Text) Slice(start, end int) Text {
	part := Literal(t.written[start:end])
	for _, h := range t.holes {
		if start <= h.start && h.end <= end {
			part.holes = append(part.holes, span{h.start - start, h.end - start})
		}
	}
	return part
}

// Cut slices t around the first sep that is literal.
func (t Text) Cut(sep byte) (before, after Text, found bool) {
	at := 0
	for part, isHole := range t.Parts() {
		if i := strings.IndexByte(part, sep); i >= 0 && !isHole {
			return t.Slice(0, at+i), t.Slice(at+i+1, len(t.written)), true
		}
		at += len(part)
	}
	return t, Text{}, false
}

// Split returns the pieces between the seps that are literal, each with its offset.
func (t Text) Split(sep byte) iter.Seq2[int, Text] {
	return func(yield func(offset int, piece Text) bool) {
		start, at := 0, 0
		for part, isHole := range t.Parts() {
			for i := 0; i < len(part) && !isHole; i++ {
				if part[i] != sep {
					continue
				}
				if !yield(start, t.Slice(start, at+i)) {
					return
				}
				start = at + i + 1
			}
			at += len(part)
		}
		yield(start, t.Slice(start, at))
	}
}

// TrimSpace returns t without the literal white space at its ends.
func (t Text) TrimSpace() Text {
	trimmed := strings.TrimSpace(t.written) // a placeholder has none at its own ends
	start := strings.Index(t.written, trimmed)
	return t.Slice(start, start+len(trimmed))
}
