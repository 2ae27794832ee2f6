package shellquote_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	kballard "github.com/kballard/go-shellquote"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/testcases"
	"github.com/kubeletargs/kubeletargs/shellquote"
)

// canonical holds bytes that no later release may change.
var canonical = map[string]struct {
	argv []string
	want string
}{
	"no words":           {nil, ""},
	"empty words":        {[]string{"", ""}, `'' ''`},
	"labels are bare":    {[]string{"--node-labels=a=b,example.com/c=d"}, "--node-labels=a=b,example.com/c=d"},
	"taints are bare":    {[]string{"--register-with-taints=a=b:NoSchedule"}, "--register-with-taints=a=b:NoSchedule"},
	"the whole word":     {[]string{"--root-dir=/a b"}, `'--root-dir=/a b'`},
	"inner quotes":       {[]string{"it's", "'", "''a"}, `'it'\''s' ''\''' ''\'''\''a'`},
	"nothing is escaped": {[]string{"\"$a\"\\\n\t"}, "'\"$a\"\\\n\t'"},
	"not ASCII":          {[]string{"é", "\uFFFD"}, "'é' '\uFFFD'"},
	"zsh's equals sign":  {[]string{"a", "=b", "=", "b="}, `a '=b' '=' b=`},
	"syntax comes first": {[]string{"A=b", "A=b", "time", "a:", "%1"}, `'A=b' A=b time a: %1`},
}

func TestJoinIsCanonical(t *testing.T) {
	for name, test := range canonical {
		if got, err := shellquote.Join(test.argv); got != test.want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, test.want)
		}
	}
}

func TestQuoteLeavesOnlyListedCharactersBare(t *testing.T) {
	const want = "%+,-./0123456789:=@ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz"
	for at := range 10 {
		got := ""
		for r := range rune(0x100) {
			word := "-" + "aaaaaaaaa"[:at] + string(r) + "aaaaaaaaa"[at:]
			if quoted, _ := shellquote.Quote(word); quoted == word {
				got += string(r)
			}
		}
		if got != want {
			t.Errorf("bare at byte %d: %q", at+1, got)
		}
	}
}

func TestQuoteGuardsTheFirstWord(t *testing.T) {
	const quoted = `case do done elif else esac fi for if in then until while coproc function namespace select time
		declare end export float foreach integer local nocorrect readonly repeat typeset
		autoload functions hash history login nameref nohup r type run-help which-command
		A=b A= _1+=b a.b=c 1=b +=b a: %1`
	const bare = "kubelet /usr/bin/a=b a-b=c a+b=c a:b : times If 5% --v=2"
	for words, quote := range map[string]string{quoted: "'", bare: ""} {
		for _, word := range strings.Fields(words) {
			if got, err := shellquote.Quote(word); got != quote+word+quote || err != nil {
				t.Errorf("Quote(%q) = %q, %v", word, got, err)
			}
		}
	}
}

func TestJoinNamesEachWordItCannotCarry(t *testing.T) {
	line, err := shellquote.Join([]string{"--header=secret\x00", "fine", "\xc3", "\xa9", strings.Repeat("a", report.MaxArg+1)})
	want := kubeletargs.Problems{
		{Code: kubeletargs.CannotCarry, Source: report.Index(0), Flag: "header", Offset: 15,
			Cause: "argument 0 has U+0000 at byte 15, which not every shell can pass on"},
		{Code: kubeletargs.CannotCarry, Source: report.Index(2),
			Cause: "argument 2 has invalid UTF-8 (byte 0xC3) at byte 0, which not every shell can pass on"},
		{Code: kubeletargs.CannotCarry, Source: report.Index(3),
			Cause: "argument 3 has invalid UTF-8 (byte 0xA9) at byte 0, which not every shell can pass on"},
		{Code: kubeletargs.Limit, Source: report.Index(4), Offset: report.MaxArg,
			Cause: "argument 4 is longer than the 131071 bytes that Linux passes to a program"},
	}
	if diff := cmp.Diff(want, kubeletargs.ProblemsOf(err)); diff != "" || line != "" {
		t.Errorf("line %q; problems (-want +got):\n%s", line, diff)
	}
}

func TestJoinKeepsToTheLimits(t *testing.T) {
	longest := strings.Repeat("a", report.MaxArg)
	seven := slices.Repeat([]string{longest}, 7)
	for name, test := range map[string]struct {
		argv []string
		want error
	}{
		"the longest word":         {[]string{longest}, nil},
		"the longest of quotes":    {[]string{strings.Repeat("'", report.MaxArg)}, nil},
		"a longer word":            {[]string{longest + "a"}, kubeletargs.Limit},
		"the longest line":         {slices.Concat(seven, []string{longest[1:], "a"}), nil},
		"a longer line":            {slices.Concat(seven, []string{longest, "a"}), kubeletargs.Limit},
		"too long only in quotes":  {slices.Concat(seven, []string{longest[1:], "*"}), kubeletargs.Limit},
		"a million empty words":    {make([]string, 1e6), kubeletargs.Limit},
		"a fault at the limit":     {slices.Concat(seven, []string{longest[1:], "a", "\x00"}), kubeletargs.CannotCarry},
		"thousands of faulty ones": {slices.Repeat([]string{"\x00"}, 1e4), kubeletargs.CannotCarry},
	} {
		line, err := shellquote.Join(test.argv)
		if !errors.Is(err, test.want) || len(kubeletargs.ProblemsOf(err)) > report.MaxProblems+1 {
			t.Errorf("%s: got %.200v, want %v", name, err, test.want)
		} else if got, splitErr := shellquote.Split(line); err == nil && !slices.Equal(got, test.argv) {
			t.Errorf("%s: Split does not undo Join: %v", name, splitErr)
		}
	}
}

func TestAllocations(t *testing.T) {
	flags := slices.Repeat([]string{"--v=2", "--root-dir=/a b"}, 100)
	line, _ := shellquote.Join(flags)
	awkward := slices.Repeat([]string{"$a", "", "\n", "é", "it's"}, 1000)
	for name, work := range map[string]func(){
		"Join of flags":         func() { _, _ = shellquote.Join(flags) },
		"Join of awkward words": func() { _, _ = shellquote.Join(awkward) },
		"Split of flags":        func() { _, _ = shellquote.Split(line) },
	} {
		if got := testcases.Allocations(work); got != 1 {
			t.Errorf("%s: %v allocations, want 1", name, got)
		}
	}
}

func FuzzJoin(f *testing.F) {
	for _, test := range canonical {
		f.Add(strings.Join(test.argv, "|"))
	}
	f.Add("a\x00|\xff")
	f.Fuzz(func(t *testing.T, words string) {
		argv := strings.Split(words, "|")
		line, err := shellquote.Join(argv)
		if isText := utf8.ValidString(words) && !strings.Contains(words, "\x00"); err != nil || !isText {
			if errors.Is(err, kubeletargs.CannotCarry) == isText && !errors.Is(err, kubeletargs.Limit) {
				t.Fatalf("Join(%q) = %q, %v", argv, line, err)
			}
			return
		}
		for name, split := range map[string]func(string) ([]string, error){"Split": shellquote.Split, "go-shellquote": kballard.Split} {
			if got, err := split(line); !slices.Equal(got, argv) {
				t.Fatalf("%s reads %q as %q, %v; want %q", name, line, got, err, argv)
			}
		}
		if word, err := shellquote.Quote(line); err == nil {
			if got, err := shellquote.Split(word); !slices.Equal(got, []string{line}) {
				t.Fatalf("Split(%q) = %q, %v; want the one word %q", word, got, err, line)
			}
		}
	})
}
