package list

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
)

// few is the number of keys that are sorted on the stack, in one step.
const few = 24

// Sort puts spans in order of their keys, which hold no NUL. Equal keys keep their
// order, and it reports whether there are any.
//
// Keys share long prefixes, such as node.kubernetes.io/, which a comparison sort reads
// again and again, each time before a branch that no processor can predict. This sort
// counts instead: it deals many keys into piles by one byte, and ranks a few as numbers.
func Sort(text string, spans []Span) (hasRepeats bool) {
	if len(spans) <= few {
		return rank(text, spans, 0)
	}
	spare := spanBuffers.Get().(*[]Span)
	defer spanBuffers.Put(spare)
	*spare = slices.Grow((*spare)[:0], len(spans))
	return deal(text, spans, 0, (*spare)[:len(spans)])
}

// deal sorts spans whose keys agree before offset, by way of as many spare ones.
func deal(text string, spans []Span, offset int32, spare []Span) (hasRepeats bool) {
	offset += sharedSize(text, spans, offset)
	pileOf := func(s Span) byte {
		if s.Start+offset == s.End {
			return 0
		}
		return text[s.Start+offset]
	}
	var next [256]int32       // each pile's size, and then where its next span goes
	lowest, highest := 255, 0 // bounds of the piles in use
	for _, s := range spans {
		pile := int(pileOf(s))
		next[pile]++
		lowest = min(lowest, pile)
		highest = max(highest, pile)
	}
	var start int32
	for pile := lowest; pile <= highest; pile++ {
		next[pile], start = start, start+next[pile]
	}
	for _, s := range spans {
		pile := pileOf(s)
		spare[next[pile]] = s
		next[pile]++
	}
	copy(spans, spare)

	start = next[0] // those keys have ended, and so are equal
	hasRepeats = start > 1
	batch := start // small piles are ranked together, which costs less than one by one
	for _, end := range next[lowest : highest+1] {
		if end-batch > few {
			hasRepeats = rank(text, spans[batch:start], offset) || hasRepeats
			batch = start
		}
		if end-start > few {
			hasRepeats = deal(text, spans[start:end], offset+1, spare) || hasRepeats
			batch = end
		}
		start = end
	}
	return rank(text, spans[batch:], offset) || hasRepeats
}

// sharedSize returns for how many bytes after offset all the keys agree, as far as it looks.
func sharedSize(text string, spans []Span, offset int32) int32 {
	shared := spans[0].In(text)[offset:]
	shared = shared[:min(len(shared), headSize)] // each deal looks again, so a long look would be paid for many times
	for i := 1; i < len(spans) && shared != ""; i++ {
		key := spans[i].In(text)[offset:]
		if strings.HasPrefix(key, shared) {
			continue
		}
		n := 0
		for n < len(key) && key[n] == shared[n] {
			n++
		}
		shared = shared[:n]
	}
	return int32(len(shared))
}

// rank sorts a few spans whose keys agree before offset. A key's place is the number
// of those whose heads are below its own.
func rank(text string, spans []Span, offset int32) (hasRepeats bool) {
	if len(spans) < 2 {
		return false
	}
	var heads [few]head
	var places [few]uint64
	for i, s := range spans {
		heads[i].read(text[s.Start+offset:], int(s.End-s.Start-offset))
	}
	for i := range spans {
		h := heads[i]
		place := uint64(i)
		for j := range i {
			isBelow := h.below(&heads[j])
			places[j] += isBelow
			place -= isBelow
		}
		places[i] = place
	}

	var unsorted [few]Span
	var sums [few]uint64 // of the heads in their order, which is enough to tell that two differ
	for i := range copy(unsorted[:], spans) {
		h := &heads[i]
		spans[places[i]] = unsorted[i]
		sums[places[i]] = h.a + h.b + h.c + h.d
	}
	for start, end := 0, 1; end < len(spans); start, end = end, end+1 {
		for end < len(spans) && sums[end] == sums[start] {
			end++
		}
		if end-start > 1 { // these heads may be equal, and then do not decide
			hasRepeats = sortByComparing(text, spans[start:end]) || hasRepeats
		}
	}
	return hasRepeats
}

func sortByComparing(text string, spans []Span) (hasRepeats bool) {
	slices.SortStableFunc(spans, func(a, b Span) int {
		order := strings.Compare(a.In(text), b.In(text))
		hasRepeats = hasRepeats || order == 0 // no sort can order equal keys without comparing some two of them
		return order
	})
	return hasRepeats
}

// A head is the start of a key as one number, with zeros past the key's end.
type head struct{ a, b, c, d uint64 }

const headSize = 32

// masks holds, headSize-n bytes from its start, the mask that keeps the first n bytes of a head.
var masks = [2 * headSize]byte{
	255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255,
	255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255,
}

// read sets h from the key of the given size that starts text.
func (h *head) read(text string, size int) {
	var start [headSize]byte
	copy(start[:], text)
	mask := (*[headSize]byte)(masks[notNegative(headSize-size):])
	be := binary.BigEndian
	h.a = be.Uint64(start[0:]) & be.Uint64(mask[0:])
	h.b = be.Uint64(start[8:]) & be.Uint64(mask[8:])
	h.c = be.Uint64(start[16:]) & be.Uint64(mask[16:])
	h.d = be.Uint64(start[24:]) & be.Uint64(mask[24:])
}

// below returns 1 if h is less than other, and otherwise 0.
func (h head) below(other *head) uint64 {
	_, borrow := bits.Sub64(h.d, other.d, 0)
	_, borrow = bits.Sub64(h.c, other.c, borrow)
	_, borrow = bits.Sub64(h.b, other.b, borrow)
	_, borrow = bits.Sub64(h.a, other.a, borrow)
	return borrow
}

// notNegative is max(n, 0) without the branch that the compiler makes of that for an index.
func notNegative(n int) int { return n &^ (n >> (bits.UintSize - 1)) }
