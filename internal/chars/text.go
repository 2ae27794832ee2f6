package chars

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// IndexNotText returns the offset of the first NUL or invalid UTF-8 in s, or -1.
func IndexNotText(s string) int {
	if strings.IndexByte(s, 0) < 0 && utf8.ValidString(s) { // much faster than the loop
		return -1
	}
	for i, r := range s {
		if r == 0 || r == utf8.RuneError && !strings.HasPrefix(s[i:], string(utf8.RuneError)) {
			return i
		}
	}
	return -1
}

// LineAt returns the number, from 1, of the line that holds byte offset of text.
func LineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }

// IndexControl returns the offset of the first control character or invalid
// UTF-8 in s, or -1.
func IndexControl(s string) int {
	for i, r := range s {
		if unicode.IsControl(r) || r == utf8.RuneError && !strings.HasPrefix(s[i:], string(utf8.RuneError)) {
			return i
		}
	}
	return -1
}
