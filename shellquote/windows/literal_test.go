package windows_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/shellquote/windows"
)

// canonicalLiterals holds bytes that no later release may change.
var canonicalLiterals = map[string]reading[string]{
	"empty":                 {"''", ""},
	"printable ASCII":       {"'''a'' \"$b\" `n \\~'", "'a' \"$b\" `n \\~"},
	"typographic quotes":    {`"$([char]0x2018)$([char]0x201D)"`, "‘”"},
	"control characters":    {`"a$([char]0x000A)$([char]0x007F)"`, "a\n\x7f"},
	"two units":             {`"$([char]0xD83D)$([char]0xDE00)$([char]0xFFFD)"`, "😀\uFFFD"},
	"escapes in the others": {"\"$([char]0x00D1)'`\"`$``\"", "Ñ'\"$`"},
}

var writtenLiterals = map[string]reading[string]{
	"any single quote closes":   {"‘a‛", "a"},
	"any double quote closes":   {`„a"`, "a"},
	"the second of a pair":      {"'a'’b‚'c'", "a’b'c"},
	"doubled double quotes":     {`"a""b”“c"`, `a"b“c`},
	"the other kind is text":    {`"‘a'"`, "‘a'"},
	"escapes":                   {"\"`a`b`f`n`r`t`v`N`é`”\"", "\a\b\f\n\r\t\vNé”"},
	"a lone dollar sign":        {`"$ a$"`, "$ a$"},
	"line ends stay":            {"'a\r\nb'", "a\r\nb"},
	"blanks and comments round": {"\uFEFF # a\n'b' <# c #>\r\n", "b"},
}

var badLiterals = []refusal{
	{kubeletargs.Unresolved, "expansion", []string{
		`"»$a"`, `"a»$(b)"`, `"»${a}"`, `"»$$"`, `"»$([char]0x41 + 1)"`, `"»$([char]0x0000)"`, `"»$([char]0x10000)"`,
		`"»$([char]0xD83D)"`, `"»$([char]0xDE00)$([char]0xD83D)"`, `"»$([char]0x41`}},
	{kubeletargs.Unresolved, "disagree", []string{"\"»`e\"", "\"»`u{41}\""}},
	{kubeletargs.Unresolved, "variable", []string{"»$a"}},
	{kubeletargs.Syntax, "cannot pass", []string{"\"»`0\"", "'»\x00'", "'»\xff'"}},
	{kubeletargs.Syntax, "never closed", []string{"»'a", "»'a''", "»\"a`\"", "»\"`", `»'a"`, "'a' »<# b"}},
	{kubeletargs.Syntax, "a string in quotes", []string{"»", "»a", "»@'\na\n'@", "»‟a‟"}},
	{kubeletargs.Syntax, "the end of the text", []string{"'it’»s'", "'a' »+ 'b'", "'a'\n»'b'"}},
}

func TestLiteralIsCanonical(t *testing.T) { checkWrites(t, windows.Literal, canonicalLiterals) }

func TestLiteralRefusesWhatIsNotText(t *testing.T) {
	for _, s := range []string{"secret\x00", "secret\xff"} {
		if _, err := windows.Literal(s); !errors.Is(err, kubeletargs.CannotCarry) || strings.Contains(err.Error(), "secret") {
			t.Errorf("Literal(%q): %v", s, err)
		}
	}
}

func TestParseLiteralReadsWhatPeopleWrite(t *testing.T) {
	checkReads(t, windows.ParseLiteral, canonicalLiterals)
	checkReads(t, windows.ParseLiteral, writtenLiterals)
}

func TestParseLiteralNamesAndPlacesTheFault(t *testing.T) {
	checkRefuses(t, windows.ParseLiteral, badLiterals)
}

func TestLiteralsKeepToTheLimit(t *testing.T) {
	for char, size := range map[string]int{"$": 1, "'": 2, "é": len("$([char]0x00E9)")} {
		longest := strings.Repeat(char, (report.MaxText-2)/size)
		if !roundTrips(t, windows.ParseLiteral, windows.Literal, longest) {
			t.Errorf("Literal refuses the longest text of %q", char)
		}
		if _, err := windows.Literal(longest + char); !errors.Is(err, kubeletargs.Limit) {
			t.Errorf("a longer text of %q: %v", char, err)
		}
	}
	if _, err := windows.ParseLiteral("''" + strings.Repeat(" ", report.MaxText-1)); !errors.Is(err, kubeletargs.Limit) {
		t.Errorf("ParseLiteral past the limit: %v", err)
	}
}

func FuzzLiteral(f *testing.F) {
	for _, test := range canonicalLiterals {
		f.Add(test.value)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if !roundTrips(t, windows.ParseLiteral, windows.Literal, s) && isShortText(s) {
			t.Fatalf("Literal refuses %q", s)
		}
		if text, _ := windows.Literal(s); strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
			t.Fatalf("%q is not printable ASCII", text)
		}
	})
}

func FuzzParseLiteral(f *testing.F) {
	fuzzParser(f, windows.ParseLiteral, windows.Literal, writtenLiterals, badLiterals)
}
