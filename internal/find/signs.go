package find

import (
	"iter"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/chars"
)

// signs are words that a text is searched for, all in one pass.
type signs struct {
	// starts holds, by the hash of a sign's first four bytes, the signs that may start there.
	starts [1 << hashBits][]sign
	isUsed [1 << hashBits]bool
}

// A sign is a word to search for.
type sign struct {
	text               string
	mayFollow, mayGoOn bool // letters may stand before it, and after it
	role               role
}

// A role is what a sign is in the files that it tells, which decides where it counts.
type role int

const (
	anything role = iota
	aName         // a key, a value or a program, and so not within a sentence
	alone         // all of a key or a value, and so not after another word either
)

const hashBits = 12

func hashAt[Text bytesOrString](text Text, i int) uint32 {
	const spread = 2654435761 // Knuth's multiplier
	four := text[i : i+4]
	return (uint32(four[0]) | uint32(four[1])<<8 | uint32(four[2])<<16 | uint32(four[3])<<24) * spread >> (32 - hashBits)
}

type bytesOrString interface{ []byte | string }

// add adds words, as a [installer.Kind] has them.
func (s *signs) add(r role, words ...string) {
	for _, word := range words {
		text := strings.Trim(word, "*")
		if len(text) < len("four") {
			continue
		}
		one := sign{
			text:      text,
			mayFollow: word[0] == '*' || !chars.IsLetter(text[0]),
			mayGoOn:   strings.HasSuffix(word, "*") || !chars.IsLetter(text[len(text)-1]),
			role:      r,
		}
		hash := hashAt(text, 0)
		if !slices.Contains(s.starts[hash], one) {
			s.isUsed[hash], s.starts[hash] = true, append(s.starts[hash], one)
		}
	}
}

// signsIn yields the offset and the text of each sign in a text.
func signsIn[Text bytesOrString](s *signs, text Text) iter.Seq2[int, string] {
	const around = 40 // bytes, which tell a sentence
	return func(yield func(int, string) bool) {
		for i := nextStart(s, text, 0); i >= 0; i = nextStart(s, text, i+1) {
			for _, one := range s.starts[hashAt(text, i)] {
				end := min(i+len(one.text), len(text))
				if string(text[i:end]) != one.text {
					continue
				}
				if one.countsBetween(between(text, i-around, i), between(text, end, end+around)) && !yield(i, one.text) {
					return
				}
			}
		}
	}
}

// between returns as much of a text as lies between two offsets.
func between[Text bytesOrString](text Text, start, end int) string {
	return string(text[max(start, 0):min(end, len(text))])
}

// nextStart returns the first offset from one on at which a sign may start, or -1.
func nextStart[Text bytesOrString](s *signs, text Text, from int) int {
	for i := from; i+4 <= len(text); i++ {
		if s.isUsed[hashAt(text, i)] {
			return i
		}
	}
	return -1
}

func hasSign[Text bytesOrString](s *signs, text Text) bool {
	for range signsIn(s, text) {
		return true
	}
	return false
}

func (s sign) countsBetween(before, after string) bool {
	last := len(before) - 1
	follows := last >= 0 && chars.IsLetter(before[last]) && !strings.HasSuffix(before[:last], `\`) // as the "n" of an escape does not
	goesOn := after != "" && chars.IsLetter(after[0])
	switch {
	case follows && !s.mayFollow, goesOn && !s.mayGoOn:
		return false
	case s.role == alone && endsInWord(before):
		return false
	}
	return s.role == anything || !isInSentence(before, after)
}
