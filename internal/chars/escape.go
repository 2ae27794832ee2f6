package chars

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Escape returns s as one line that is safe to show. Invalid UTF-8, and each character that is not
// printable, is spelt as in a Go string. So foreign text can neither start a line nor steer a terminal.
// A backslash stays as it is, so Windows paths stay readable and a second call changes nothing.
func Escape(s string) string {
	var b strings.Builder
	copied := 0
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		if isInvalid := r == utf8.RuneError && size == 1; isInvalid || !strconv.IsPrint(r) {
			quoted := strconv.Quote(s[i : i+size])
			b.WriteString(s[copied:i])
			b.WriteString(quoted[1 : len(quoted)-1])
			copied = i + size
		}
		i += size
	}
	if copied == 0 {
		return s
	}
	return b.String() + s[copied:]
}
