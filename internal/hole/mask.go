package hole

import (
	"hash/fnv"
	"strconv"
	"strings"
)

// A Mask carries holes through a grammar that knows only strings, such as a
// quoter or a YAML parser. Each hole goes in as a token of letters and digits,
// and is a hole again when it comes out. No token is ever judged as a value.
type Mask struct {
	start, end   string // of each token, around its number
	placeholders []string
}

// NewMask returns a mask whose tokens are not found in the given text. The fence,
// which may be empty, stands on both sides of each.
func NewMask(text, fence string) *Mask {
	// The text's start nearly always gives a name that it lacks. All of it gives one that it cannot be made to have.
	h := fnv.New64a()
	for part := text[:min(len(text), 64)]; ; part = text {
		h.Write([]byte(part))
		h.Write([]byte{0}) // so that each round gives another name
		if name := "hole" + strconv.FormatUint(h.Sum64(), 16) + "x"; !strings.Contains(text, name) {
			return &Mask{start: fence + name, end: "x" + fence}
		}
	}
}

// Token returns a new token for a hole that is written as the placeholder.
func (m *Mask) Token(placeholder string) string {
	m.placeholders = append(m.placeholders, placeholder)
	return m.start + strconv.Itoa(len(m.placeholders)-1) + m.end
}

// Hide returns t with a token for each hole.
func (m *Mask) Hide(t Text) string { return t.Spell(m.Token) }

// Hides reports whether s has one of m's tokens. A nil Mask has none.
func (m *Mask) Hides(s string) bool { return m != nil && strings.Contains(s, m.start) }

// Starts reports whether s starts with one of m's tokens.
func (m *Mask) Starts(s string) bool { return m != nil && strings.HasPrefix(s, m.start) }

// Restore returns s with a hole for each of m's tokens.
func (m *Mask) Restore(s string) Text {
	if !m.Hides(s) {
		return Literal(s)
	}
	var parts []Text
	for {
		before, rest, found := strings.Cut(s, m.start)
		number, after, ended := strings.Cut(rest, m.end)
		n, err := strconv.ParseUint(number, 10, 31)
		if !found || !ended || err != nil || int(n) >= len(m.placeholders) {
			return Join("", append(parts, Literal(s))...)
		}
		parts = append(parts, Literal(before), Of(m.placeholders[n]))
		s = after
	}
}
