package units

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

const (
	blanks   = " \t\n\r" // all that systemd takes for white space
	lineEnds = "\n\r"
	bom      = "\uFEFF"
	nameRule = `a name is letters, digits and "_", and does not start with a digit`

	// Each letter, after a backslash in a unit file, stands for the byte below it.
	escapeLetters = `abfnrtvs\"'`
	escapedBytes  = "\a\b\f\n\r\t\v \\\"'"
)

// Linux's limits.
const (
	maxCommand  = 2 << 20 // for all arguments together, with the usual 8 MiB stack
	pointerSize = 8       // what an argument takes of that, besides its bytes and a NUL
)

// A kind is a set of bytes that some grammar gives a meaning.
type kind uint16

const (
	blank kind = 1 << iota
	control
	singleQuote
	doubleQuote
	backslash
	percent
	dollar
	backquote
	hash
	nonASCII

	wordSyntax = blank | singleQuote | doubleQuote | backslash
	ct         = control // for the table
)

var kinds = [256]kind{
	ct, ct, ct, ct, ct, ct, ct, ct, ct, ct | blank, ct | blank, ct, ct, ct | blank, ct, ct,
	ct, ct, ct, ct, ct, ct, ct, ct, ct, ct, ct, ct, ct, ct, ct, ct,
	' ': blank, '"': doubleQuote, '#': hash, '$': dollar, '%': percent, '\'': singleQuote,
	'\\': backslash, '`': backquote, 0x7f: control,
}

// kindsIn returns the kinds of all the bytes of s.
func kindsIn(s string) kind {
	var found kind
	var bits byte
	for i := range len(s) {
		found |= kinds[s[i]]
		bits |= s[i]
	}
	if bits >= utf8.RuneSelf {
		found |= nonASCII
	}
	return found
}

func isBlank(c byte) bool { return kinds[c]&blank != 0 }

// skipBlanks returns the offset of the first byte of s, from i on, that is not blank.
func skipBlanks(s string, i int) int {
	for i < len(s) && isBlank(s[i]) {
		i++
	}
	return i
}

func isComment(line string) bool {
	i := skipBlanks(line, 0)
	return i < len(line) && (line[i] == '#' || line[i] == ';')
}

// leadingName returns the letters, digits and underscores that start s.
func leadingName(s string) string { return s[:chars.Word.Span(s)] }

// isName reports whether s can name a variable.
func isName(s string) bool {
	return s != "" && (s[0] < '0' || s[0] > '9') && len(leadingName(s)) == len(s)
}

// isNoncharacter reports whether r is one of Unicode's noncharacters, which
// systemd, unlike Go, does not take for text.
func isNoncharacter(r rune) bool { return r >= 0xFDD0 && (r <= 0xFDEF || r&0xFFFE == 0xFFFE) }

// indexNotText returns the offset of the first NUL, invalid UTF-8 or noncharacter in s, or -1.
func indexNotText(s string) int {
	notText := chars.IndexNotText(s)
	for i, r := range s {
		if i == notText || isNoncharacter(r) {
			return i
		}
	}
	return -1
}

// isUTF16 reports whether a file starts with a byte-order mark of UTF-16.
func isUTF16(content string) bool {
	return strings.HasPrefix(content, "\xff\xfe") || strings.HasPrefix(content, "\xfe\xff")
}

// withoutNUL makes the ASCII in UTF-16 legible, to find what a file was meant to say.
func withoutNUL(content string) string { return strings.ReplaceAll(content, "\x00", "") }

// indexUnsafe returns the offset of the first byte of s that systemd allows in
// neither a section's name nor a program's, or -1.
func indexUnsafe(s string) int {
	for i := range len(s) {
		if kinds[s[i]]&(control|singleQuote|doubleQuote|backslash) != 0 {
			return i
		}
	}
	return -1
}

// pastLimit says how an argument of the given length, which brings a command
// to the given size, is too much for Linux. It returns "" if it is not.
func pastLimit(length, size int) string {
	switch {
	case length > report.MaxArg:
		return fmt.Sprintf("is longer than Linux's limit of %d bytes", report.MaxArg)
	case size > maxCommand:
		return fmt.Sprintf("takes the command past Linux's limit of %d bytes", maxCommand)
	}
	return ""
}
