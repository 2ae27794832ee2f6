package shellquote

import (
	"math/bits"
	"strings"
	"unicode/utf8"
)

// A class is a set of properties that a byte has, or that all bytes of a word have.
type class uint8

const (
	quotable class = 1 << iota // is printable ASCII, and can stand between single quotes
	bare                       // means only itself to every shell, and so needs no quotes
	name                       // can be part of a variable's name: ksh's have dots, zsh's can be numbers

	meta  = quotable               // the class of what may be syntax to a shell
	punct = quotable | bare        // of other punctuation
	ident = quotable | bare | name // of letters, digits, "." and "_"
)

var classes = [256]class{
	' ': meta, '!': meta, '"': meta, '#': meta, '$': meta, '&': meta, '(': meta, ')': meta,
	'*': meta, ';': meta, '<': meta, '>': meta, '?': meta, '[': meta, '\\': meta, ']': meta,
	'^': meta, '`': meta, '{': meta, '|': meta, '}': meta, '~': meta,
	'%': punct, '+': punct, ',': punct, '-': punct, '/': punct, ':': punct, '=': punct, '@': punct,
	'.': ident, '_': ident,
	'0': ident, ident, ident, ident, ident, ident, ident, ident, ident, ident,
	'A': ident, ident, ident, ident, ident, ident, ident, ident, ident, ident, ident, ident, ident,
	'N': ident, ident, ident, ident, ident, ident, ident, ident, ident, ident, ident, ident, ident,
	'a': ident, ident, ident, ident, ident, ident, ident, ident, ident, ident, ident, ident, ident,
	'n': ident, ident, ident, ident, ident, ident, ident, ident, ident, ident, ident, ident, ident,
}

// block is the number of bytes that are classified with no branch between them.
const block = 8

// classOf returns the properties that all the bytes of s have.
func classOf(s string) class {
	all := ^class(0)
	last := len(s) - block
	if last < 0 {
		for i := range len(s) {
			all &= classes[s[i]]
		}
		return all
	}
	for i := 0; i < last; i += block {
		all &= classOfBlock(s[i : i+block])
	}
	return all & classOfBlock(s[last:]) // which may overlap the block before it
}

// classOfBlock returns the properties that the first eight bytes of s have.
func classOfBlock(s string) class {
	_ = s[block-1] // one bounds check for all
	c := &classes
	return c[s[0]] & c[s[1]] & c[s[2]] & c[s[3]] & c[s[4]] & c[s[5]] & c[s[6]] & c[s[7]]
}

// bareLen returns the length of the run of bare bytes that starts s.
func bareLen(s string) int {
	const allBare = 0x0101010101010101 * uint64(bare)
	n := 0
	for ; n+block <= len(s); n += block {
		// Each byte of this number is the class of one byte of the block, the first lowest.
		b, c := s[n:n+block], &classes
		each := uint64(c[b[0]]) | uint64(c[b[1]])<<8 | uint64(c[b[2]])<<16 | uint64(c[b[3]])<<24 |
			uint64(c[b[4]])<<32 | uint64(c[b[5]])<<40 | uint64(c[b[6]])<<48 | uint64(c[b[7]])<<56
		if others := allBare &^ each; others != 0 {
			return n + bits.TrailingZeros64(others)/8
		}
	}
	for n < len(s) && classes[s[n]]&bare != 0 {
		n++
	}
	return n
}

// commandSyntax returns what some shell takes word for when it stands unquoted
// at the start of a command, or "" if all take it for the command's name.
func commandSyntax(word string) string {
	switch word {
	case "!", "case", "do", "done", "elif", "else", "esac", "fi", "for", "if", "in", "then", "until", "while", // POSIX
		"]]", "coproc", "function", "namespace", "select", "time", // bash and ksh
		"declare", "end", "export", "float", "foreach", "integer", "local", "nocorrect", "readonly", "repeat", "typeset": // zsh
		return "a keyword"
	case "autoload", "functions", "hash", "history", "login", "nameref", "nohup", "r", "type", // mksh
		"run-help", "which-command": // zsh
		return "a predefined alias"
	}
	n := 0
	for n < len(word) && (classes[word[n]]&name != 0 || word[n] >= utf8.RuneSelf) {
		n++
	}
	switch rest := word[n:]; {
	case strings.HasPrefix(rest, "="), strings.HasPrefix(rest, "+="):
		return "an assignment"
	case n > 0 && rest == ":":
		return "a label" // ksh skips it
	case strings.HasPrefix(word, "%"):
		return "a job"
	}
	return ""
}

const tooLong = "is longer than the 131071 bytes that Linux passes to a program"
