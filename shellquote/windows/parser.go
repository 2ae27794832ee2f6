package windows

import (
	"strings"
	"unicode/utf8"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

const lineEnds = "\r\n" // either one alone ends a line too

// A parser is a position in PowerShell source.
type parser struct {
	text string
	pos  int
}

// parse reads a text that is one value, between blanks and comments.
func parse[T any](text string, read func(*parser) (T, error)) (T, error) {
	var none T
	if err := checkInput(text); err != nil {
		return none, err
	}
	p := &parser{text: text}
	p.take("\uFEFF")
	p.skip(lineEnds)
	value, err := read(p)
	if err != nil {
		return none, err
	}
	if p.skip(lineEnds + ";"); p.rest() != "" {
		return none, p.expected("the end of the text")
	}
	return value, nil
}

func (p *parser) rest() string { return p.text[p.pos:] }

// take reads s, if it is next.
func (p *parser) take(s string) bool {
	found := strings.HasPrefix(p.rest(), s)
	if found {
		p.pos += len(s)
	}
	return found
}

// takeAny reads and returns the next character, if it is one of chars.
func (p *parser) takeAny(chars string) string {
	r, n := utf8.DecodeRuneInString(p.rest())
	if !strings.ContainsRune(chars, r) {
		return ""
	}
	p.pos += n
	return p.text[p.pos-n : p.pos]
}

// skip passes blanks, comments, continued lines and the characters in also.
func (p *parser) skip(also string) {
	for {
		switch rest := p.rest(); {
		case p.takeAny(" \t") != "", p.takeAny(also) != "", p.take("`\r\n"), p.take("`\n"):
		case p.take("#"):
			if n := strings.IndexAny(p.rest(), lineEnds); n >= 0 {
				p.pos += n
			} else {
				p.pos = len(p.text)
			}
		case strings.HasPrefix(rest, "<#") && strings.Contains(rest[2:], "#>"):
			p.pos += len("<##>") + strings.Index(rest[2:], "#>")
		default:
			return
		}
	}
}

// expected returns an error that says what should have come next.
func (p *parser) expected(what string) error {
	switch rest := p.rest(); {
	case strings.HasPrefix(rest, "$"):
		return p.fail(kubeletargs.Unresolved, p.pos, `"$" at byte %d starts a variable or an expression, where there should be `+what)
	case strings.HasPrefix(rest, "<#"):
		return p.fail(kubeletargs.Syntax, p.pos, "the comment at byte %d is never closed")
	default:
		return failAt(kubeletargs.Syntax, p.text, p.pos, "expected %s at byte %d, but found %s", what, p.pos, report.Char(rest))
	}
}

// fail returns an error for a fault at an offset, which is format's one argument.
func (p *parser) fail(code kubeletargs.Code, at int, format string) error {
	return failAt(code, p.text, at, format, at)
}
