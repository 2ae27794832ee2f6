package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
)

const (
	maxRepairs = 4  // faults that one fix may mend
	maxChoices = 10 // that a message lists
)

// A Scanner returns what is wrong with a text, or nil.
type Scanner func(string) *Fault

// A Fault is what is wrong with a piece of text.
type Fault struct {
	Code   kubeletargs.Code
	Offset int
	Cause  string
	Fix    string // a candidate for the whole text: whoever reports the fault tries it first
	HasFix bool   // an empty value can be the fix of a part

	Strict  bool // kubelet would start all the same
	Skipped bool // it would then leave the item out
}

// Keeps reports whether kubelet would take the text, with this fault or none.
func (f *Fault) Keeps() bool { return f == nil || f.Strict && !f.Skipped }

// Faultf returns a fault at byte offset.
func Faultf(code kubeletargs.Code, offset int, format string, args ...any) *Fault {
	return &Fault{Code: code, Offset: offset, Cause: fmt.Sprintf(format, args...)}
}

// Suggest sets the fault's fix.
func (f *Fault) Suggest(fix string) *Fault {
	f.Fix = fix
	f.HasFix = true
	return f
}

// Within restates a fault in text[start:end] as a fault in text.
func (f *Fault) Within(text string, start, end int) *Fault {
	f.Offset += start
	if f.HasFix {
		f.Fix = text[:start] + f.Fix + text[end:]
	}
	return f
}

// Problem returns the fault, which scan found in text, as a problem. It has a
// fix if scan accepts the candidate, or what a few more repairs make of it.
func (f *Fault) Problem(text string, scan Scanner) kubeletargs.Problem {
	p := kubeletargs.Problem{Code: f.Code, Strict: f.Strict, Text: text, Offset: f.Offset, Cause: f.Cause}
	for range maxRepairs {
		if f.Fix == "" || len(f.Fix) > MaxFix {
			break
		}
		fix := f.Fix
		if f = scan(fix); f == nil {
			p.Fix = fix
			break
		}
	}
	return p
}

// Wrapped returns the fault of text that is whole but for the quotes around it,
// or nil if text is anything else.
func Wrapped(noun, text string, accepts func(string) bool) *Fault {
	inner, ok := Unwrap(text)
	if !ok || !accepts(inner) {
		return nil
	}
	quote := strings.TrimPrefix(Char(text), "a ")
	return Faultf(kubeletargs.LiteralQuote, 0, "%s %s: %s at byte 0, which no shell removed", noun, Quote(text), quote).Suggest(inner)
}

// OneOf returns the fault of s, a noun such as "effect", if it is not among the choices.
func OneOf(code kubeletargs.Code, noun, s string, choices ...string) *Fault {
	if slices.Contains(choices, s) {
		return nil
	}
	f := Faultf(code, 0, "%s %s is not %s", noun, Quote(s), Or(choices))
	if len(choices) > maxChoices {
		f.Cause = fmt.Sprintf("%s %s is not known", noun, Quote(s))
	}
	if i := chars.Name.Span(s); i < len(s) {
		f.Offset, f.Cause = i, f.Cause+": it contains "+Char(s[i:])
	}
	if near := Nearest(Tidy(s), slices.Values(choices)); near != "" {
		f.Suggest(near)
	}
	return f
}

// Misfit returns the fault of s, a noun such as "value", whose byte i does not
// follow the rule.
func Misfit(code kubeletargs.Code, noun, s string, i int, rule string) *Fault {
	r, size := utf8.DecodeRuneInString(s[i:])
	verb := "contains"
	switch {
	case i == 0:
		verb = "starts with"
	case i+size == len(s):
		verb = "ends with"
	}
	f := Faultf(code, i, "%s %s %s %s", noun, Quote(s), verb, Char(s[i:]))
	if isQuote(r) {
		f.Code = kubeletargs.LiteralQuote
		f.Cause += ", which no shell removed"
	} else if r != ' ' || verb == "contains" {
		f.Cause += " (" + rule + ")"
	}
	if tidied := Tidy(s); tidied != s {
		f.Suggest(tidied)
	}
	return f
}

// Tidy returns s without the quotes, spaces and invisible characters at its ends.
func Tidy(s string) string {
	return strings.TrimFunc(s, func(r rune) bool {
		return isQuote(r) || unicode.IsSpace(r) || unicode.Is(unicode.Cf, r)
	})
}
