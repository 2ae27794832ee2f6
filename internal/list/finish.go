package list

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// Until a list is finished, each item is a [Span] of a text that spells it in canonical
// form. The span's Data is where the item ends. So an item that was written in that
// form stays where it is, and is copied at most once. In that text, as in the input, a
// comma stands between any two items that are next to each other.

// spanAt returns the span of an item whose canonical text starts at an offset.
func spanAt(start, keySize, itemSize int) Span {
	return Span{Start: int32(start), End: int32(start + keySize), Data: int32(start + itemSize)}
}

func (s Span) item(spelt string) string { return spelt[s.Start:s.Data] }

// spell appends an item to b, whose text will stand at an offset, and returns its span.
func (g *Grammar) spell(b *strings.Builder, offset int, it *Item) Span {
	start := b.Len()
	g.write(b, it)
	size := b.Len() - start
	b.WriteByte(',')
	return spanAt(offset+start, len(it.Key), size)
}

// finish sorts valid items, reports those that clash, and joins the rest. The
// input, if there is one, is where they were written.
func (g *Grammar) finish(spelt string, spans []Span, input string, r *report.Report) string {
	if g.Twice != InSequence {
		if hasRepeats := Sort(spelt, spans); hasRepeats && g.Twice != BothCount {
			spans = g.dropRepeats(spelt, spans, input, r)
		}
	}
	return joinSpans(spelt, spans)
}

// inPlace reports whether the items start their text, in order and with nothing but
// a comma between them.
func inPlace(spans []Span) bool {
	var next int32
	for _, s := range spans {
		if s.Start != next {
			return false
		}
		next = s.Data + int32(len(","))
	}
	return true
}

// joinSpans returns the items with commas between them.
func joinSpans(spelt string, spans []Span) string {
	if len(spans) == 0 {
		return ""
	}
	if inPlace(spans) { // as in canonical input
		return spelt[:spans[len(spans)-1].Data]
	}
	var b strings.Builder
	b.Grow(len(spelt))
	for i, s := range spans {
		if i > 0 {
			b.WriteByte(',')
		}
		b.WriteString(s.item(spelt))
	}
	return b.String()
}

// dropRepeats keeps the last item of each identity, from spans that are in order of key.
func (g *Grammar) dropRepeats(spelt string, spans []Span, input string, r *report.Report) []Span {
	effect := func(s Span) string {
		if !g.HasEffect {
			return ""
		}
		item := s.item(spelt)
		return item[strings.LastIndexByte(item, ':'):]
	}
	kept := spans[:0]
	for len(spans) > 0 {
		n := 1
		for n < len(spans) && spans[n].In(spelt) == spans[0].In(spelt) {
			n++
		}
		sameKey := spans[:n]
		if n > 1 {
			slices.SortStableFunc(sameKey, func(a, b Span) int { return strings.Compare(effect(a), effect(b)) })
		}
		for i, s := range sameKey {
			if i+1 < n && effect(s) == effect(sameKey[i+1]) {
				g.noteTwice(spelt, s, sameKey[i+1], input, r)
				continue
			}
			kept = append(kept, s)
		}
		spans = spans[n:]
	}
	return kept
}

func (g *Grammar) noteTwice(spelt string, first, second Span, input string, r *report.Report) {
	if r.Full() || g.Twice == LastWins && first.item(spelt) == second.item(spelt) {
		return
	}
	key := first.In(spelt)
	offset := int(second.Start)
	if offset >= len(input) { // the item was respelt, so its key is all that can be found again
		offset = strings.LastIndex(input, ","+key+string(g.Sep)) + 1
	}
	cause := fmt.Sprintf("%s %s is given twice, as %s and as %s",
		g.Noun, report.Quote(key), report.Quote(first.item(spelt)), report.Quote(second.item(spelt)))
	r.Add(kubeletargs.Problem{
		Code:   kubeletargs.Duplicate,
		Strict: g.Twice == LastWins,
		Key:    key,
		Text:   input,
		Offset: offset,
		Cause:  cause,
	})
}
