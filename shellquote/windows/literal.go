package windows

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// To PowerShell, any quote of a kind closes any other.
const (
	singleQuotes = "'‘’‚‛"
	doubleQuotes = `"“”„`
)

// unitPrefix starts the one escape for a UTF-16 unit that every PowerShell has.
const unitPrefix = "$([char]0x"

// Literal returns a PowerShell string whose value is s. It refuses NUL and
// invalid UTF-8 with the code [kubeletargs.CannotCarry].
//
// The result is one line of printable ASCII, so it means the same however the
// script is saved. Windows PowerShell 5.1 reads a script with no byte-order mark
// in the ANSI code page, where the second UTF-8 byte of Ñ is a typographic quote
// and would end the string.
func Literal(s string) (string, error) {
	if err := report.CheckSize(len(s)); err != nil {
		return "", err
	}
	if f := textFlaw(s); f != nil {
		return "", report.Fail(kubeletargs.Problem{Code: kubeletargs.CannotCarry, Offset: f.offset, Cause: "the text " + f.cause})
	}
	text := appendLiteral(nil, s)
	if err := report.CheckSize(len(text)); err != nil {
		return "", err
	}
	return string(text), nil
}

func appendLiteral(b []byte, s string) []byte {
	if !strings.ContainsFunc(s, unprintable) {
		b = append(b, '\'')
		b = append(b, strings.ReplaceAll(s, "'", "''")...)
		return append(b, '\'')
	}
	b = append(b, '"')
	for _, r := range s {
		switch {
		case len(b) > report.MaxText: // the caller refuses it
			return b
		case unprintable(r):
			for _, unit := range utf16.AppendRune(nil, r) {
				b = fmt.Appendf(b, unitPrefix+"%04X)", unit)
			}
		case r == '"' || r == '$' || r == '`':
			b = append(b, '`', byte(r))
		default:
			b = append(b, byte(r))
		}
	}
	return append(b, '"')
}

func unprintable(r rune) bool { return r < ' ' || r > '~' }

// ParseLiteral returns the value of one PowerShell string, in single or double
// quotes, typographic ones included. Blanks and comments may surround it.
//
// It evaluates nothing but the $([char]0x00E9) that [Literal] writes. It refuses
// other expansions with the code [kubeletargs.Unresolved], and so too the
// escapes `e and `u, which Windows PowerShell 5.1 does not have.
func ParseLiteral(text string) (string, error) { return parse(text, (*parser).literal) }

// literal reads one string.
func (p *parser) literal() (string, error) {
	open := p.pos
	quotes := singleQuotes
	if p.takeAny(singleQuotes) == "" {
		if quotes = doubleQuotes; p.takeAny(doubleQuotes) == "" {
			return "", p.expected("a string in quotes")
		}
	}
	var b strings.Builder
	for {
		n := strings.IndexAny(p.rest(), quotes+"$`")
		if n < 0 {
			return "", p.fail(kubeletargs.Syntax, open, "the quote at byte %d is never closed")
		}
		b.WriteString(p.rest()[:n])
		p.pos += n
		switch {
		case p.takeAny(quotes) != "":
			second := p.takeAny(quotes)
			if second == "" {
				return b.String(), nil
			}
			b.WriteString(second)
		case quotes == singleQuotes:
			b.WriteString(p.takeAny("$`"))
		default:
			r, err := p.escape()
			if err != nil {
				return "", err
			}
			b.WriteRune(r)
		}
	}
}

// escape reads what a backtick or dollar sign starts between double quotes.
func (p *parser) escape() (rune, error) {
	at := p.pos
	if p.take("`") {
		r, n := utf8.DecodeRuneInString(p.rest())
		p.pos += n
		switch i := strings.IndexRune("abfnrtv", r); {
		case i >= 0:
			return rune("\a\b\f\n\r\t\v"[i]), nil
		case r == '0':
			return 0, p.fail(kubeletargs.Syntax, at, "the escape at byte %d is NUL, which Windows cannot pass to a program")
		case r == 'e' || r == 'u':
			return 0, p.fail(kubeletargs.Unresolved, at, "Windows PowerShell 5.1 and PowerShell 7 disagree on the escape at byte %d")
		}
		return r, nil
	}
	if r := p.char(); r != 0 {
		return r, nil
	}
	p.pos = at + len("$")
	if r, _ := utf8.DecodeRuneInString(p.rest()); !strings.ContainsRune(doubleQuotes+" ", r) {
		return 0, p.fail(kubeletargs.Unresolved, at, `"$" at byte %d starts an expansion; put it in single quotes if it is only text`)
	}
	return '$', nil
}

// char reads a character that is written as its UTF-16 units. It returns 0 if there is none.
func (p *parser) char() rune {
	r := p.unit()
	if utf16.IsSurrogate(r) {
		if r = utf16.DecodeRune(r, p.unit()); r == utf8.RuneError {
			return 0
		}
	}
	return r
}

func (p *parser) unit() rune {
	if !p.take(unitPrefix) {
		return 0
	}
	digits, _, _ := strings.Cut(p.rest(), ")")
	p.pos += len(digits)
	unit, err := strconv.ParseUint(digits, 16, 16)
	if err != nil || !p.take(")") {
		return 0
	}
	return rune(unit)
}
