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
	isName             bool // it is a key or a value, and so does not count within a sentence
}

const hashBits = 12

func hashAt[Text bytesOrString](text Text, i int) uint32 {
	const spread = 2654435761 // Knuth's multiplier
	four := text[i : i+4]
	return (uint32(four[0]) | uint32(four[1])<<8 | uint32(four[2])<<16 | uint32(four[3])<<24) * spread >> (32 - hashBits)
}

type bytesOrString interface{ []byte | string }

// add adds words, as a [installer.Kind] has them.
func (s *signs) add(isName bool, words ...string) {
	for _, word := range words {
		text := strings.Trim(word, "*")
		if len(text) < len("four") {
			continue
		}
		one := sign{
			text:      text,
			mayFollow: word[0] == '*' || !chars.IsLetter(text[0]),
			mayGoOn:   strings.HasSuffix(word, "*") || !chars.IsLetter(text[len(text)-1]),
			isName:    isName,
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
				before, after := string(text[max(i-around, 0):i]), string(text[end:min(end+around, len(text))])
				if one.countsBetween(before, after) && !yield(i, one.text) {
					return
				}
			}
		}
	}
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
	return (s.mayFollow || !follows) && (s.mayGoOn || !goesOn) && (!s.isName || !isInSentence(before, after))
}
