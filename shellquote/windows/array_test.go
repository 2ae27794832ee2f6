package windows_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/shellquote/windows"
)

// canonicalArrays holds bytes that no later release may change.
var canonicalArrays = map[string]reading[[]string]{
	"empty":          {"@()", nil},
	"one":            {"@('--v=2')", []string{"--v=2"}},
	"literals":       {`@('it''s $a', "$([char]0x00E9)")`, []string{"it's $a", "é"}},
	"near refusable": {`@('C:\a\', 'a\ b', '--%a', '~a', 'a~/')`, []string{`C:\a\`, `a\ b`, "--%a", "~a", "a~/"}},
}

var writtenArrays = map[string]reading[[]string]{
	"one on each line":     {"\uFEFF@(\r\n\t'a'\r\n\t\"b\"\r\n)\r\n", []string{"a", "b"}},
	"lines after commas":   {"@('a',\n\n'b' , 'c'\n)", []string{"a", "b", "c"}},
	"semicolons":           {"@(;'a';;'b';);", []string{"a", "b"}},
	"continued lines":      {"@('a' `\n, 'b' `\r\n)", []string{"a", "b"}},
	"comments":             {"# x\n@('a'# 'x')\r'#b', <# 'x'\n#> 'c') # x", []string{"a", "#b", "c"}},
	"nothing but comments": {"@( # 'a'\n)", nil},
}

var badArrays = []refusal{
	{kubeletargs.Syntax, `"@("`, []string{"»", "»'a', 'b'", "»('a')"}},
	{kubeletargs.Syntax, "a string in quotes", []string{"@('a',»)", "@('a'\n», 'b')", "@('a',»;'b')", "@(»1)", "@(»@('a'))", "@(»"}},
	{kubeletargs.Syntax, "a comma", []string{"@('a' »'b')", "@('a' <#\n#> »'b')", "@('a' »+ 'b')", "@('a'»"}},
	{kubeletargs.Syntax, "the end of the text", []string{"@('a') »+ 'b'", "@()\n»@()"}},
	{kubeletargs.Unresolved, `"$"`, []string{"@(»$a)", "@(\n\"--a=»$b\")", "»$a = @()"}},
	{kubeletargs.CannotCarry, "ProcessStartInfo", []string{"@('a',\n»'')", `@(»'--a="b"')`, "@(»'--%')"}},
}

func TestArrayIsCanonical(t *testing.T) { checkWrites(t, windows.Array, canonicalArrays) }

func TestArrayRefusesWhatSomePowerShellAlters(t *testing.T) {
	for arg, offset := range map[string]int{
		"": 0, `secret"`: 6, `secret \`: 7, "\u00a0\\": 2, "--%": 0, "secret\x00": 6,
		"~": 0, "~/secret": 0, `~\secret`: 0, "\x1b~/": 1, "~\u200b/": 0,
	} {
		checkCannotCarry(t, windows.Array, []string{"a", arg}, 1, offset)
	}
}

func TestParseArrayReadsWhatPeopleWrite(t *testing.T) {
	checkReads(t, windows.ParseArray, canonicalArrays)
	checkReads(t, windows.ParseArray, writtenArrays)
}

func TestParseArrayNamesAndPlacesTheFault(t *testing.T) {
	checkRefuses(t, windows.ParseArray, badArrays)
}

func TestArraysKeepToTheLimits(t *testing.T) {
	if !roundTrips(t, windows.ParseArray, windows.Array, []string{strings.Repeat("é", 32765)}) {
		t.Error("Array refuses the longest argument")
	}
	for name, argv := range map[string][]string{
		"a longer argument":       {strings.Repeat("é", 32766)},
		"too long only in quotes": {strings.Repeat(" ", 32764)},
		"many faulty arguments":   make([]string, 1e4),
		"a million arguments":     slices.Repeat([]string{"a"}, 1e6),
	} {
		_, writeErr := windows.Array(argv)
		_, readErr := windows.ParseArray("@('" + strings.Join(argv, "','") + "')")
		for _, err := range []error{writeErr, readErr} {
			if !errors.Is(err, kubeletargs.Limit) || len(kubeletargs.ProblemsOf(err)) > report.MaxProblems+1 {
				t.Errorf("%s: %.200v", name, err)
			}
		}
	}
}

func FuzzArray(f *testing.F) {
	for _, test := range canonicalArrays {
		f.Add(strings.Join(test.value, "|"))
	}
	f.Fuzz(func(t *testing.T, words string) {
		roundTrips(t, windows.ParseArray, windows.Array, strings.Split(words, "|"))
	})
}

func FuzzParseArray(f *testing.F) {
	fuzzParser(f, windows.ParseArray, windows.Array, writtenArrays, badArrays)
}
