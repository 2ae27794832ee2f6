package windows_test

import (
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/shellquote/windows"
)

// canonicalLines holds bytes that no later release may change.
var canonicalLines = map[string]reading[[]string]{
	"no words":                      {"", nil},
	"bare words":                    {`C:\k\ --a=b<5% D:\\é\ 'c'`, []string{`C:\k\`, "--a=b<5%", `D:\\é\`, "'c'"}},
	"empty words":                   {`"" ""`, []string{"", ""}},
	"the whole word is quoted":      {"\"C:\\a b\" \"--c=d\te\" \"\n\" \"\r\"", []string{`C:\a b`, "--c=d\te", "\n", "\r"}},
	"quotes are escaped":            {`a "\"b\"\""`, []string{"a", `"b""`}},
	"backslashes before quotes too": {`a "b\\\"c\d" "e f\\\\"`, []string{"a", `b\"c\d`, `e f\\`}},
}

var writtenLines = map[string]reading[[]string]{
	"runs of blanks":        {"a \t b  ", []string{"a", "b"}},
	"quotes within a word":  {`a --b="c d"e --f=""`, []string{"a", "--b=c de", "--f="}},
	"escapes outside":       {`a \"b\\\" c\\"d e"`, []string{"a", `"b\"`, `c\d e`}},
	"other space is text":   {"a b\u00a0c\vd", []string{"a", "b\u00a0c\vd"}},
	"a needlessly quoted a": {`"a" "b"`, []string{"a", "b"}},
}

var badLines = []refusal{
	{kubeletargs.Syntax, "doubled quote", []string{`a "b»""c"`, `a "»""`, `a "b\\»"" c`}},
	{kubeletargs.Syntax, "never closed", []string{`a »"b`, `a »"b\"`, `»"a b\" c`}},
	{kubeletargs.Syntax, "line end", []string{"a b»\n", "a b»\r\n", "a \"\n\"»\nb"}},
	{kubeletargs.Syntax, "empty program", []string{"» a", "»\t"}},
	{kubeletargs.Syntax, "whole program", []string{`"a»"b`, `a»"b c"`, `a\»"b`, `"a\\»" b`, `"a\»" b"`}},
	{kubeletargs.Syntax, "name of a program", []string{"a»\vb", "\"a»\tb\""}},
	{kubeletargs.Syntax, "cannot pass", []string{"a »\x00", "a »\xff"}},
}

func TestJoinIsCanonical(t *testing.T) { checkWrites(t, windows.Join, canonicalLines) }

func TestJoinRefusesWhatALineCannotCarry(t *testing.T) {
	checkCannotCarry(t, windows.Join, []string{"a", "secret\x00"}, 1, 6)
	checkCannotCarry(t, windows.Join, []string{"a", "secret\xff"}, 1, 6)
	checkCannotCarry(t, windows.Join, []string{`secret"`}, 0, 6)
	checkCannotCarry(t, windows.Join, []string{"secret\t"}, 0, 6)
	checkCannotCarry(t, windows.Join, []string{`secret \`}, 0, 7)
}

func TestSplitReadsWhatAllParsersAgreeOn(t *testing.T) {
	checkReads(t, windows.Split, canonicalLines)
	checkReads(t, windows.Split, writtenLines)
}

func TestSplitNamesAndPlacesTheFault(t *testing.T) { checkRefuses(t, windows.Split, badLines) }

func TestLinesAreLimitedInUTF16Units(t *testing.T) {
	for _, longest := range []string{strings.Repeat("b", 32764), strings.Repeat("日", 32764), strings.Repeat("😀", 32764/2)} {
		if !roundTrips(t, windows.Split, windows.Join, []string{"a", longest}) {
			t.Errorf("Join refuses the longest line of %.1q", longest)
		}
		_, joinErr := windows.Join([]string{"ab", longest})
		_, splitErr := windows.Split("ab " + longest)
		if !errors.Is(joinErr, kubeletargs.Limit) || !errors.Is(splitErr, kubeletargs.Limit) {
			t.Errorf("a longer line of %.1q: Join: %v; Split: %v", longest, joinErr, splitErr)
		}
	}
}

func FuzzJoin(f *testing.F) {
	for _, test := range canonicalLines {
		f.Add(strings.Join(test.value, "|"))
	}
	f.Fuzz(func(t *testing.T, words string) {
		argv := strings.Split(words, "|")
		roundTrips(t, windows.Split, windows.Join, argv)
		if !roundTrips(t, windows.Split, windows.Join, append([]string{"a"}, argv...)) && isShortText(words) {
			t.Fatalf("Join refuses the arguments %q", argv)
		}
	})
}

func isShortText(s string) bool {
	return len(s) < 10000 && utf8.ValidString(s) && !strings.Contains(s, "\x00")
}

func FuzzSplit(f *testing.F) { fuzzParser(f, windows.Split, windows.Join, writtenLines, badLines) }
