package shells

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/kubeletargs/kubeletargs/shellquote"
)

// plainWords returns the words of line, if mvdan/sh finds at most one simple
// command in it, made only of literal text and quotes.
func plainWords(line string, lang syntax.LangVariant) ([]*syntax.Word, error) {
	file, err := syntax.NewParser(syntax.Variant(lang)).Parse(strings.NewReader(line), "")
	if err != nil {
		return nil, err
	}
	var words []*syntax.Word
	for node := range syntax.Preorder(file) {
		plain := false
		switch node := node.(type) {
		case *syntax.File:
			plain = len(node.Stmts) <= 1
		case *syntax.Stmt:
			plain = !node.Negated && !node.Semicolon.IsValid()
		case *syntax.CallExpr:
			plain, words = true, node.Args
		case *syntax.SglQuoted:
			plain = !node.Dollar
		case *syntax.DblQuoted:
			plain = !node.Dollar
		case *syntax.Word, *syntax.Lit:
			plain = true
		}
		if !plain {
			return nil, fmt.Errorf("%T at %s is not plain", node, node.Pos())
		}
	}
	return words, nil
}

// mvdanAgrees checks that mvdan/sh reads line as want, in each of its dialects.
func mvdanAgrees(t *testing.T, line string, want []string) {
	t.Helper()
	// mvdan/sh drops the CR of a quoted CRLF, which real shells keep.
	hideCR := strings.NewReplacer("\r", "\x02").Replace
	line, want = hideCR(line), slices.Clone(want)
	for i := range want {
		want[i] = hideCR(want[i])
	}
	for _, lang := range []syntax.LangVariant{syntax.LangPOSIX, syntax.LangBash, syntax.LangMirBSDKorn} {
		words, err := plainWords(line, lang)
		if err != nil {
			t.Fatalf("%s: %+q: %v", lang, line, err)
		}
		got, err := expand.Fields(&expand.Config{Env: expand.ListEnviron("HOME=/nonexistent")}, words...)
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("%s reads %+q as %+q, %v; want %+q", lang, line, got, err, want)
		}
	}
}

func FuzzJoinAgainstMvdan(f *testing.F) {
	for g, i := seeded(1), 0; i < 100; i++ {
		f.Add(strings.Join(g.argv(4), "\x00"))
	}
	f.Fuzz(func(t *testing.T, words string) {
		argv := strings.Split(words, "\x00")
		if line, err := shellquote.Join(argv); err == nil {
			mvdanAgrees(t, line, argv)
		}
	})
}

// mvdanMisreads holds lines on which mvdan/sh differs from us. Real shells judge them.
var mvdanMisreads = []string{
	"p '\r\n'",
	"p \\\\\\\n", "p \"\\\\\\\n\"", // it continues no line right after an escaped backslash
}

func FuzzSplitAgainstMvdan(f *testing.F) {
	for g, i := seeded(2), 0; i < 200; i++ {
		f.Add(g.shellLine())
	}
	for _, line := range mvdanMisreads {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		if argv, err := shellquote.Split(line); err == nil && !strings.Contains(line, "\\\\\\\n") {
			mvdanAgrees(t, line, argv)
		}
	})
}
