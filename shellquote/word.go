package shellquote

import (
	"strings"
	"unicode/utf8"
)

// A class is a set of properties that a byte has, or that all bytes of a word have.
type class uint8

const (
	bare class = 1 << iota // means only itself to every shell, and so needs no quotes
	name                   // can be part of a variable's name: ksh's have dots, zsh's can be numbers

	ident = bare | name
)

var classes = [256]class{
	'%': bare, '+': bare, ',': bare, '-': bare, '/': bare, ':': bare, '=': bare, '@': bare,
	'.': ident, '_': ident,
	'0': ident, ident, ident, ident, ident, ident, ident, ident, ident, ident,
	'A': ident, ident, ident, ident, ident, ident, ident, ident, ident, ident, ident, ident, ident,
	'N': ident, ident, ident, ident, ident, ident, ident, ident, ident, ident, ident, ident, ident,
	'a': ident, ident, ident, ident, ident, ident, ident, ident, ident, ident, ident, ident, ident,
	'n': ident, ident, ident, ident, ident, ident, ident, ident, ident, ident, ident, ident, ident,
}

// bareLen returns the length of the run of bare bytes that starts s.
func bareLen(s string) int {
	rest := s
	for len(rest) >= 4 && bare&classes[rest[0]]&classes[rest[1]]&classes[rest[2]]&classes[rest[3]] != 0 {
		rest = rest[4:]
	}
	for rest != "" && bare&classes[rest[0]] != 0 {
		rest = rest[1:]
	}
	return len(s) - len(rest)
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
