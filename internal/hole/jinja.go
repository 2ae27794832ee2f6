package hole

import (
	"iter"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/chars"
)

// This file knows the syntax of a Jinja expression. It evaluates nothing, and does not
// know which variables and filters exist.
//
//	expression = { "not" } operand { operator operand }
//	operand    = { "+" | "-" } atom { "." word | "[" slices "]" | "(" arguments ")" | "|" word | "is" test }
//	atom       = word | string { string } | "(" expressions ")" | "[" expressions "]" | "{" pairs "}"
//
// A word is a name or a number. Precedence is left out, since it decides only what an
// expression means, and so some rare faults pass. Of what Jinja takes, only a number that
// runs into a keyword is refused, as in "1if a".

// JinjaTokens returns the tokens of a Jinja placeholder, without its braces, each with its offset.
func JinjaTokens(placeholder string) iter.Seq2[int, string] {
	return func(yield func(offset int, token string) bool) {
		end := len(placeholder) - len("}}")
		for at := len("{{"); at < end; {
			token := firstToken(placeholder[at:end])
			if token != " " && !yield(at, token) {
				return
			}
			at += len(token)
		}
	}
}

// firstToken returns the token that starts s. A placeholder has no backslash, so a string
// ends at its next quote. A quote that nothing closes is a token by itself.
func firstToken(s string) string {
	switch {
	case s[0] == '"' || s[0] == '\'':
		return s[:strings.IndexByte(s[1:], s[0])+len(`""`)]
	case isWord(s):
		size := 1
		for isWord(s[size:]) {
			size++
		}
		return s[:size]
	case len(s) > 1 && slices.Contains(jinjaOperators, s[:2]):
		return s[:2]
	}
	return s[:1]
}

// IsJinjaString reports whether one of [JinjaTokens] is a string.
func IsJinjaString(token string) bool { return len(token) > 1 && (token[0] == '"' || token[0] == '\'') }

func isWord(token string) bool { return token != "" && chars.Word.Has(token[0]) }

var jinjaOperators = []string{"+", "-", "*", "/", "//", "%", "**", "~", "==", "!=", "<", "<=", ">", ">=", "in"}

// IndexNotJinja returns the offset in a Jinja placeholder at which Jinja's parser would
// stop with an error, or -1.
func IndexNotJinja(placeholder string) int {
	var p jinjaParser
	var offsets []int
	for offset, token := range JinjaTokens(placeholder) {
		offsets = append(offsets, offset)
		p.tokens = append(p.tokens, token)
	}
	offsets = append(offsets, len(placeholder)-len("}}"))
	p.tokens = append(p.tokens, "}}")
	if strings.HasPrefix(placeholder, "{{+") { // which says to keep the white space before it
		p.next++
	}
	if p.list(p.expression, "}}") {
		return -1
	}
	return offsets[p.next]
}

// A jinjaParser has a method for each part of the grammar, which reads that part and reports whether it was there.
type jinjaParser struct {
	tokens []string // the last is "}}", at which every method stops
	next   int
}

// take reads the next token if it is one of those given.
func (p *jinjaParser) take(tokens ...string) bool {
	return p.takeIf(func(token string) bool { return slices.Contains(tokens, token) })
}

func (p *jinjaParser) takeIf(suits func(token string) bool) bool {
	if !suits(p.tokens[p.next]) {
		return false
	}
	p.next++
	return true
}

// sees reports whether the next token is one of those given.
func (p *jinjaParser) sees(tokens ...string) bool { return slices.Contains(tokens, p.tokens[p.next]) }

// list reads items with commas between them, and perhaps one after them, and then the end.
func (p *jinjaParser) list(item func() bool, end string) bool {
	for !p.take(end) {
		if !item() || !p.take(",") && !p.sees(end) {
			return false
		}
	}
	return true
}

func (p *jinjaParser) expression() bool {
	for p.take("not") {
	}
	for p.operand() {
		switch {
		case p.take("and", "or", "if", "else"):
			return p.expression()
		case p.take("not"):
			if !p.take("in") {
				return false
			}
		case !p.take(jinjaOperators...):
			return true
		}
	}
	return false
}

func (p *jinjaParser) operand() bool {
	for p.take("+", "-") {
	}
	for ok := p.atom(); ok; {
		switch {
		case p.take(".", "|"):
			ok = p.takeIf(isWord)
		case p.take("["):
			ok = p.list(p.slice, "]")
		case p.take("("):
			ok = p.list(p.argument, ")")
		case p.take("is"):
			ok = p.test()
		default:
			return true
		}
	}
	return false
}

func (p *jinjaParser) atom() bool {
	switch {
	case p.take("("):
		return p.list(p.expression, ")")
	case p.take("["):
		return p.list(p.expression, "]")
	case p.take("{"):
		return p.list(p.pair, "}")
	case p.takeIf(IsJinjaString):
		for p.takeIf(IsJinjaString) {
		}
		return true
	}
	return p.takeIf(isWord)
}

// test reads what follows "is". A test's one argument needs no parentheses, as in "is divisibleby 3".
func (p *jinjaParser) test() bool {
	p.take("not")
	if !p.takeIf(isWord) {
		return false
	}
	next := p.tokens[p.next]
	hasBareArgument := p.sees("[", "{") || IsJinjaString(next) || isWord(next) && !p.sees("and", "or", "else")
	return !hasBareArgument || p.atom()
}

// slice reads an index, or expressions with colons between them, of which any may be left out.
func (p *jinjaParser) slice() bool {
	if !p.sees(":") && !p.expression() {
		return false
	}
	for p.take(":") {
		if !p.sees(":", ",", "]") && !p.expression() {
			return false
		}
	}
	return true
}

func (p *jinjaParser) argument() bool {
	p.take("*", "**")
	return p.expression() && (!p.take("=") || p.expression())
}

func (p *jinjaParser) pair() bool { return p.expression() && p.take(":") && p.expression() }
