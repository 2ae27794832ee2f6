package units

import (
	"fmt"
	"iter"
	"sort"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A text is a string that remembers the lines on which it was written, through
// each layer of decoding.
type text struct {
	s      string
	file   string
	line   int         // of the first byte
	breaks []lineBreak // where later lines start
}

type lineBreak struct{ offset, line int }

// breaksAfter returns the breaks that lie after offset.
func (t text) breaksAfter(offset int) []lineBreak {
	return t.breaks[sort.Search(len(t.breaks), func(i int) bool { return t.breaks[i].offset > offset }):]
}

// source returns where the byte at offset was written.
func (t text) source(offset int) kubeletargs.Source {
	if n := len(t.breaks) - len(t.breaksAfter(offset)); n > 0 {
		return kubeletargs.Source{File: t.file, Line: t.breaks[n-1].line}
	}
	return kubeletargs.Source{File: t.file, Line: t.line}
}

// slice returns the text of t.s[start:end].
func (t text) slice(start, end int) text {
	part := text{s: t.s[start:end], file: t.file, line: t.source(start).Line}
	for _, b := range t.breaksAfter(start) {
		if b.offset >= end {
			break
		}
		part.breaks = append(part.breaks, lineBreak{b.offset - start, b.line})
	}
	return part
}

// problem returns a problem with the byte at offset.
func (t text) problem(code kubeletargs.Code, offset int, format string, args ...any) kubeletargs.Problem {
	return kubeletargs.Problem{Code: code, Source: t.source(offset), Text: t.s, Offset: offset, Cause: fmt.Sprintf(format, args...)}
}

// A word is one word of a text, without its quotes and escapes. Its offsets are in that text.
type word struct {
	text
	start, end int
	openQuote  int // a quote that is never closed, or -1
	badEscape  int // the first backslash that escapes nothing, or -1
}

// An unescaper reads what follows a backslash. It returns what the escape
// stands for, how much of s it takes, and whether it is a proper one.
type unescaper func(s string) (decoded string, size int, ok bool)

// words returns the words of t from the given offset on. It reads past faults,
// to which each of systemd's grammars reacts in its own way.
func (t text) words(from int, unescape unescaper) iter.Seq[word] {
	return func(yield func(word) bool) {
		for i := skipBlanks(t.s, from); i < len(t.s); {
			w := t.readWord(i, unescape)
			if !yield(w) {
				return
			}
			i = skipBlanks(t.s, w.end)
		}
	}
}

func (t text) readWord(start int, unescape unescaper) word {
	w := word{text: t.slice(start, start), start: start, openQuote: -1, badEscape: -1}
	i := skipPlain(t.s, start)
	if i == len(t.s) || isBlank(t.s[i]) {
		w.s, w.end = t.s[start:i], i
		return w
	}
	var b strings.Builder
	b.WriteString(t.s[start:i])
	for breaks := t.breaksAfter(start); i < len(t.s) && (w.openQuote >= 0 || !isBlank(t.s[i])); i++ {
		for ; len(breaks) > 0 && breaks[0].offset <= i; breaks = breaks[1:] {
			w.breaks = append(w.breaks, lineBreak{b.Len(), breaks[0].line})
		}
		switch c := t.s[i]; {
		case c == '\\':
			decoded, size, ok := unescape(t.s[i+1:])
			if !ok && w.badEscape < 0 {
				w.badEscape = i
			}
			b.WriteString(decoded)
			i += size
		case w.openQuote >= 0 && c == t.s[w.openQuote]:
			w.openQuote = -1
		case w.openQuote < 0 && (c == '"' || c == '\''):
			w.openQuote = i
		default:
			end := skipPlain(t.s, i+1)
			b.WriteString(t.s[i:end])
			i = end - 1
		}
	}
	w.s, w.end = b.String(), i
	return w
}

// skipPlain returns the offset of the first blank, quote or backslash in s from i on.
func skipPlain(s string, i int) int {
	for i < len(s) && kinds[s[i]]&wordSyntax == 0 {
		i++
	}
	return i
}

// unescapeValue is the unescaper of $NAME, where any byte stands for itself.
// An escape that is not needed is more likely a backslash that was meant to stay,
// and one before a line's last blanks was meant to continue the line.
func unescapeValue(s string) (string, int, bool) {
	if s == "" {
		return "", 0, false
	}
	return s[:1], 1, strings.ContainsAny(s[:1], " \t\"'\\") && !blanksEndLine(s)
}

// blanksEndLine reports whether s starts with spaces or tabs, then a line end.
func blanksEndLine(s string) bool {
	rest := strings.TrimLeft(s, " \t")
	return len(rest) < len(s) && rest != "" && strings.ContainsAny(rest[:1], lineEnds)
}

// unescapeC is the unescaper of unit files. A bad escape stands for itself.
func unescapeC(s string) (string, int, bool) {
	if s == "" {
		return `\`, 0, false
	}
	if i := strings.IndexByte(escapeLetters, s[0]); i >= 0 {
		return escapedBytes[i : i+1], 1, true
	}
	switch s[0] {
	case 'x':
		if r := number(s[1:], 2, 16); r != 0 {
			return string([]byte{byte(r)}), 3, true
		}
	case '0', '1', '2', '3':
		if r := number(s, 3, 8); r != 0 {
			return string([]byte{byte(r)}), 3, true
		}
	case 'u':
		r := number(s[1:], 4, 16)
		if utf16.IsSurrogate(r) { // which Go will not encode
			return string([]byte{0xED, 0x80 | byte(r>>6)&0x3F, 0x80 | byte(r)&0x3F}), 5, true
		}
		if r != 0 {
			return string(r), 5, true
		}
	case 'U':
		if r := number(s[1:], 8, 16); r != 0 && utf8.ValidRune(r) && !isNoncharacter(r) {
			return string(r), 9, true
		}
	}
	return `\` + s[:1], 1, false
}

// number returns the value of the digits that start s. It returns 0 if they are
// malformed, since systemd refuses an escape for NUL too.
func number(s string, digits, base int) rune {
	if len(s) < digits {
		return 0
	}
	n, err := strconv.ParseUint(s[:digits], base, 31)
	if err != nil {
		return 0
	}
	return rune(n)
}

// escapeName names the escape that starts s, for a message.
func escapeName(s string) string {
	if len(s) > 1 && s[1] > ' ' && s[1] < 0x7f {
		return `"` + s[:2] + `"`
	}
	if len(s) == 1 {
		return "a last backslash, which continues no line if a space follows it,"
	}
	return "a backslash before " + report.Char(s[1:])
}
