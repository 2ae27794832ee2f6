package source_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

func parseTOML(content string) (source.Text, document.Node, error) {
	return source.Open(source.File{Name: "a.toml", Data: []byte(content)})[0].Fill(source.Template).ParseTOML()
}

// leaves returns each scalar of a tree with its path and line.
func leaves(t source.Text, n document.Node, path string) (all []string) {
	if n.Kind == document.Scalar {
		value := t.Show(n.Text)
		if !n.Bare {
			value = "'" + value + "'"
		}
		return []string{fmt.Sprint(path, "=", value, "@", n.Line)}
	}
	for i, child := range n.Children {
		if n.Kind == document.List {
			child.Key = fmt.Sprint(i)
		}
		all = append(all, leaves(t, child, path+"/"+t.Show(child.Key))...)
	}
	return all
}

var tomlTrees = map[string]string{
	"a = 0x10\n\nb.c = true\n'b.c' = \"\\u0041\"":      "/a=16@1 /b/c=true@3 /b.c='A'@4",
	"[a.b]\nc = 1\n[a]\nd = {e.f = 1.5}":               "/a/b/c=1@2 /a/d/e/f=1.5@4",
	"a = [\n'x',\n# c\n'''\ny''']":                     "/a/0='x'@2 /a/1='y'@4",
	"[[a]]\nb = 1\n[[a]]\n[a.c]\nd = 2":                "/a/0/b=1@2 /a/1/c/d=2@5",
	"a = ${x}\n${more}\nb = [1${y}, \"${z}\"]":         "/a='${x}'@1 /b/0='1${y}'@3 /b/1='${z}'@3",
	"%{ if x }\n${k} = 1\n%{ else }\n${k} = {{ v }}\n": "/${k}=1@2 /${k}='{{ v }}'@4",
}

func TestParseTOML(t *testing.T) {
	for content, want := range tomlTrees {
		text, root, err := parseTOML(content)
		if got := strings.Join(leaves(text, root, ""), " "); err != nil || got != want {
			t.Errorf("%q: got %s, %v; want %s", content, got, err, want)
		}
	}
}

func TestWhatTOMLDefinesTwiceIsInTheTreeTwice(t *testing.T) {
	for _, content := range []string{"a = 1\na = 2", "[a]\n[a]", "a.b = 1\n[a]", "a = {}\n[a.b]", "[a]\n[[a]]"} {
		if _, root, err := parseTOML(content); err != nil || len(root.Children) != 2 {
			t.Errorf("%q: got %s, %v", content, root.JSON(), err)
		}
	}
}

func TestAFaultInTOMLHasItsLine(t *testing.T) {
	for content, code := range map[string]kubeletargs.Code{
		"\na/b = 1":        kubeletargs.Syntax,
		"\na = web":        kubeletargs.Syntax,
		"\na = \"${x}":     kubeletargs.Syntax,
		"\na = \"a\"${x}":  kubeletargs.Syntax,
		"a = ${x}\nb = [1": kubeletargs.Syntax,

		"\n[" + strings.Repeat("a.", 100000) + "a]":                  kubeletargs.Limit,
		"\na = " + strings.Repeat("[", 99) + strings.Repeat("]", 99): kubeletargs.Limit,
		"\na = " + strings.Repeat("[", 500000):                       kubeletargs.Syntax,
	} {
		if _, _, err := parseTOML(content); !errors.Is(err, code) || kubeletargs.ProblemsOf(err)[0].Line != 2 {
			t.Errorf("%.40q: %v", content, err)
		}
	}
}

func TestBarePlaceholdersInTOMLSpendTheBudget(t *testing.T) {
	text, _, _ := parseTOML(strings.Repeat("a = ${x}\n", 10000))
	if _, isExceeded := text.Exceeded(); !isExceeded {
		t.Error("the text was parsed once for each placeholder")
	}
}

// FuzzTOML holds that what go-toml's decoder takes has a tree with no repeated key.
func FuzzTOML(f *testing.F) {
	for content := range tomlTrees {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		text, root, err := parseTOML(content)
		isValid := text.Content == content && toml.Unmarshal([]byte(content), &struct{}{}) == nil
		if isValid && !errors.Is(err, kubeletargs.Limit) && (err != nil || source.Choices(root) > 1) {
			t.Errorf("%q: got %s, %v", content, root.JSON(), err)
		}
	})
}
