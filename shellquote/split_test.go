package shellquote_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	kballard "github.com/kballard/go-shellquote"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/shellquote"
)

var accepted = map[string]struct {
	line string
	want []string
}{
	"nothing":                       {"", nil},
	"only blanks and comments":      {" \n# a\n\t\\\n", nil},
	"blanks part words":             {" a \t b ", []string{"a", "b"}},
	"empty quotes are words":        {`'' "" a''`, []string{"", "", "a"}},
	"pieces make one word":          {`--a="b c"'d e'\ f g"h"`, []string{"--a=b cd e f", "gh"}},
	"single quotes keep everything": {"'$a `b` \\\n\"\r\n'", []string{"$a `b` \\\n\"\r\n"}},
	"escapes in double quotes":      {"\"\\\" \\$ \\\\ \\` \\n \\' *~\"", []string{"\" $ \\ ` \\n \\' *~"}},
	"a backslash quotes anything":   {`\$a \* \' \é \# \~`, []string{"$a", "*", "'", "é", "#", "~"}},
	"continued lines":               {"a \\\n  b\\\nc \"d\\\ne\" \\\n", []string{"a", "bc", "de"}},
	"blank lines around":            {"\n\n a\n \n", []string{"a"}},
	"comments":                      {"# it's\na b#c ''#d # $e\r\n#f", []string{"a", "b#c", "#d"}},
	"a comment is not continued":    {"# a \\\nb", []string{"b"}},
	"a dollar sign before nothing":  {`a$ "b$" "$ c" $`, []string{"a$", "b$", "$ c", "$"}},
	"harmless where they stand":     {"a b~ = c= ! ] ^ “d”", []string{"a", "b~", "=", "c=", "!", "]", "^", "“d”"}},
	"syntax after the first word":   {"a time A=b", []string{"a", "time", "A=b"}},
	"a quoted keyword":              {`t"i"me`, []string{"time"}},
	"a quoted name":                 {`"A"=b`, []string{"A=b"}},
}

func TestSplitReadsWhatPeopleWrite(t *testing.T) {
	for name, test := range accepted {
		got, err := shellquote.Split(test.line)
		if diff := cmp.Diff(test.want, got); diff != "" || err != nil {
			t.Errorf("%s: error %v; words (-want +got):\n%s", name, err, diff)
		}
	}
}

// In each line, » stands before the fault.
var refused = []struct {
	code  kubeletargs.Code
	cause string
	lines []string
}{
	{kubeletargs.Unresolved, "starts an expansion", []string{
		"a »$b", "a b»${c}", "a »$(b c)", "a »`b`", "a »`", `a "»$b"`, "a \"»`\"", "a »$'b'", `a »$"b"`, "a »$\\\nb", `a "\\»$b"`}},
	{kubeletargs.Unresolved, "pattern of file names", []string{"--a=net.»*", "a b»?", "a »[b]"}},
	{kubeletargs.Unresolved, "braces", []string{"a »{b,c}", "a b»}"}},
	{kubeletargs.Unresolved, "home folder", []string{"a »~", "a --b=»~/c", "a b=c:»~", `a ""»~`, "a b=\\\n»~"}},
	{kubeletargs.Unresolved, "zsh", []string{"a »=b", `a ""»=b`, "a »=="}},
	{kubeletargs.Syntax, "operator", []string{"a»; b", "a »&", "a »| b", "--a=b»<5%", "a 2»>b", "a »(b)", "a b»)"}},
	{kubeletargs.Syntax, "second command", []string{"a\n»b", "a # b \\\n»c", "a \\\n\n »b", "a \\ \n»b"}},
	{kubeletargs.Syntax, "never closed", []string{"a »'b", `a »"b`, `a »"b\"`, "a\\\n b»'\n"}},
	{kubeletargs.Syntax, "backslash", []string{`a »\`}},
	{kubeletargs.Syntax, "CRLF", []string{"a»\r\n", "a \\»\r\n b\r\n", "a 'b'»\r", "a \"b\\»\r\n\"", "a\n»\r\n", "»\r\na"}},
	{kubeletargs.Syntax, "byte-order mark", []string{"»\uFEFFa"}},
	{kubeletargs.Syntax, "plain space", []string{"a»\u00a0b", "a b»\u2003", "a»\vb"}},
	{kubeletargs.Syntax, "not text", []string{"a '»\x00'", "a # »\xff"}},
	{kubeletargs.Syntax, "an assignment", []string{"»A=b c", `»A="b c"`, "\n»A+=b", "»é=b", "»A\\\n=b"}},
	{kubeletargs.Syntax, "a keyword", []string{"»time a", "»! a", "»]]", "»ti\\\nme", "»export A=b"}},
	{kubeletargs.Syntax, "alias", []string{"»nohup a"}},
	{kubeletargs.Syntax, "a label", []string{"»a: b"}},
	{kubeletargs.Syntax, "a job", []string{"»%1"}},
}

func TestSplitNamesAndPlacesTheFault(t *testing.T) {
	for _, test := range refused {
		for _, marked := range test.lines {
			before, after, _ := strings.Cut(marked, "»")
			words, err := shellquote.Split(before + after)
			got := kubeletargs.ProblemsOf(err)
			if words != nil || len(got) != 1 || !strings.Contains(got[0].Cause, test.cause) {
				t.Errorf("%q: got %q, %v; want one problem about %q", marked, words, err, test.cause)
				continue
			}
			want := kubeletargs.Problem{Code: test.code, Text: before + after, Offset: len(before), Cause: got[0].Cause}
			want.Line = 1 + strings.Count(before, "\n")
			if diff := cmp.Diff(want, got[0]); diff != "" {
				t.Errorf("%q (-want +got):\n%s", marked, diff)
			}
		}
	}
}

func TestSplitReportsEachWordButShowsNone(t *testing.T) {
	_, err := shellquote.Split("--a=secret${B} \\\n secret* 'secret")
	want := `line 1: "$" at byte 10 starts an expansion; put it in single quotes if it is only text
line 2: "*" at byte 24 makes a pattern of file names; put it in single quotes if it is only text
line 2: the single quote at byte 26 is never closed`
	if diff := cmp.Diff(want, kubeletargs.ProblemsOf(err).Error()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestSplitKeepsToTheLimits(t *testing.T) {
	fill := func(s string) string { return strings.Repeat(s, report.MaxText/len(s)) }
	for name, test := range map[string]struct {
		line string
		want error
	}{
		"the longest text":       {fill("a "), nil},
		"a longer text":          {fill("a ") + " ", kubeletargs.Limit},
		"a word that is long":    {strings.Repeat("a", report.MaxArg+1), kubeletargs.Limit},
		"a word of many pieces":  {fill(`\a`), kubeletargs.Limit},
		"many empty pieces":      {fill(`""`), nil},
		"many continued lines":   {fill("\\\n"), nil},
		"many words with pieces": {fill(`a\b `), nil},
		"one word of faults":     {fill("*"), kubeletargs.Unresolved},
		"many faulty words":      {fill("* "), kubeletargs.Unresolved},
	} {
		if _, err := shellquote.Split(test.line); !errors.Is(err, test.want) || len(kubeletargs.ProblemsOf(err)) > report.MaxProblems+1 {
			t.Errorf("%s: got %.200v, want %v", name, err, test.want)
		}
	}
}

func FuzzSplit(f *testing.F) {
	for _, test := range accepted {
		f.Add(test.line)
	}
	for _, test := range refused {
		for _, marked := range test.lines {
			f.Add(strings.Replace(marked, "»", "", 1))
		}
	}
	f.Fuzz(func(t *testing.T, line string) {
		words, err := shellquote.Split(line)
		for _, p := range kubeletargs.ProblemsOf(err) {
			if p.Code != kubeletargs.Limit && (p.Text != line || p.Offset >= len(line) || p.Line < 1 || len(p.Cause) > 200) {
				t.Fatalf("Split(%q) gives the problem %#v", line, p)
			}
		}
		if err != nil {
			return
		}
		// go-shellquote knows nothing of comments.
		if want, err := kballard.Split(line); !strings.Contains(line, "#") && (err != nil || !slices.Equal(words, want)) {
			t.Fatalf("Split(%q) = %q; go-shellquote gives %q, %v", line, words, want, err)
		}
		joined, err := shellquote.Join(words)
		if again, _ := shellquote.Split(joined); !slices.Equal(again, words) && !errors.Is(err, kubeletargs.Limit) {
			t.Fatalf("%q is joined as %q, %v and split as %q", words, joined, err, again)
		}
	})
}
