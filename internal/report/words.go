package report

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

const maxShown = 100 // bytes of one piece of input in a message

// Clip returns s, cut short if it is too long for a message.
func Clip(s string) string {
	if len(s) <= maxShown {
		return s
	}
	return strings.ToValidUTF8(s[:maxShown], "") + "..."
}

// Quote returns s as a message shows it: short, quoted and in ASCII.
func Quote(s string) string { return strconv.QuoteToASCII(Clip(s)) }

// Char names the character that starts s, for a message: a space, "/", U+201D.
func Char(s string) string {
	r, size := utf8.DecodeRuneInString(s)
	switch {
	case size == 0:
		return "the end of the text"
	case r == utf8.RuneError && size == 1:
		return fmt.Sprintf("invalid UTF-8 (byte 0x%02X)", s[0])
	case r == ' ':
		return "a space"
	case r == '"' || r == '\'':
		return "a literal quote"
	case isQuote(r):
		return fmt.Sprintf("a literal quote (%U)", r)
	case r == '\n' || r == '\r':
		return fmt.Sprintf("a line end (%U)", r)
	case r == '\uFEFF':
		return fmt.Sprintf("a byte-order mark (%U)", r)
	case r > ' ' && r < 0x7f:
		return strconv.Quote(string(r))
	}
	return fmt.Sprintf("%U", r)
}

// Or lists choices for a message: "a, b or c".
func Or(choices []string) string {
	last := len(choices) - 1
	if last < 1 {
		return strings.Join(choices, "")
	}
	return strings.Join(choices[:last], ", ") + " or " + choices[last]
}

// quotes are the ASCII quotes, and those that word processors put in their place.
const quotes = "\"'‘’‚‛“”„‟"

func isQuote(r rune) bool { return strings.ContainsRune(quotes, r) }

// Unwrap returns s without the quotes at its two ends, and whether it had them.
func Unwrap(s string) (string, bool) {
	first, i := utf8.DecodeRuneInString(s)
	if !isQuote(first) {
		return s, false
	}
	last, j := utf8.DecodeLastRuneInString(s[i:])
	if !isQuote(last) {
		return s, false
	}
	return s[i : len(s)-j], true
}
