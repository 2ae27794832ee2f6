package document_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs/internal/document"
)

// An author writes random YAML, with a comment of its own wherever one can stand.
type author struct {
	*rand.Rand
	comments []string
}

func (a *author) oneOf(texts ...string) string { return texts[a.IntN(len(texts))] }

// comment returns, now and then, a new comment after the given blanks.
func (a *author) comment(blanks string) string {
	if a.IntN(3) > 0 {
		return ""
	}
	text := fmt.Sprintf("# note %d%s.", len(a.comments), a.oneOf("", " }", " it's", ` "`, " [a, {b: # c"))
	a.comments = append(a.comments, text)
	return blanks + text
}

// gap returns what lies between two tokens within brackets.
func (a *author) gap(blanks, indent string) string {
	if text := a.comment(blanks); text != "" {
		return text + "\n" + indent
	}
	return a.oneOf(" ", " ", "\n"+indent)
}

func (a *author) scalar() string {
	return a.oneOf("1", "2", "x", "x#y", `"x # y"`, `'it''s # y'`, "true")
}

func (a *author) flow(depth int, indent string) string {
	if depth == 0 || a.IntN(3) == 0 {
		return a.scalar()
	}
	brackets := a.oneOf("[]", "{}")
	text := brackets[:1] + a.gap(a.oneOf("", " "), indent)
	for i, n := 0, a.IntN(4); i < n; i++ {
		if brackets == "{}" {
			text += fmt.Sprintf("k%d:", i) + a.gap(" ", indent)
		}
		text += a.flow(depth-1, indent) + a.gap(" ", indent)
		if i < n-1 || a.IntN(3) == 0 {
			text += "," + a.gap(a.oneOf("", " "), indent)
		}
	}
	return text + brackets[1:]
}

// block returns the lines of a map or list.
func (a *author) block(depth int, indent string, isList bool) string {
	var text string
	for i := range 1 + a.IntN(3) {
		if line := a.comment(a.oneOf("", indent)); line != "" {
			text += line + "\n"
		}
		if isList {
			text += indent + "-"
		} else {
			text += fmt.Sprintf("%sk%d:", indent, i)
		}
		switch inner := indent + "  "; a.IntN(6) {
		case 0:
			text += " |" + a.comment(" ") + "\n" + inner + "x\n" + inner + "# text\n"
		case 1:
			text += a.comment(" ") + "\n" + inner + a.flow(depth, inner) + a.comment(" ") + "\n"
		case 2, 3:
			if depth > 0 {
				text += a.comment(" ") + "\n" + a.block(depth-1, inner, a.IntN(2) == 0)
				break
			}
			fallthrough
		default:
			text += " " + a.flow(depth, inner) + a.comment(" ") + "\n"
		}
	}
	return text
}

// changed returns a tree with some values replaced, some removed and some added.
func (a *author) changed(n document.Node) document.Node {
	var children []document.Node
	for _, child := range n.Children {
		switch a.IntN(6) {
		case 0:
		case 1:
			value, _, _ := document.ParseFirstYAML([]byte(a.oneOf("7", "z", "[7]", "{z: 7}", "[]", "{}")))
			children = append(children, value.Named(child.Key))
		default:
			children = append(children, a.changed(child))
		}
	}
	n.Children = children
	if n.Kind == document.Map && a.IntN(3) == 0 {
		return n.With([]string{"added"}, document.String("z"))
	}
	return n
}

func TestAnEditLosesNoComment(t *testing.T) {
	for seed := range uint64(3000) {
		a := author{Rand: rand.New(rand.NewPCG(seed, 0))}
		text := strings.ReplaceAll(a.block(3, "", false), "\n", a.oneOf("\n", "\n", "\r\n"))
		root, err := parse(text)
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, text)
		}
		if found := document.LostComments([]byte(text), nil); len(found) != len(a.comments) {
			t.Fatalf("seed %d: found comments on the lines %v of\n%s", seed, found, text)
		}
		want := a.changed(root).With([]string{"last"}, document.String("z"))
		edited, err := document.Edit([]byte(text), want)
		got, _ := parse(string(edited))
		isLost := func(comment string) bool { return strings.Count(string(edited), comment) != 1 }
		if err != nil || !got.Equal(want) || slices.ContainsFunc(a.comments, isLost) {
			t.Fatalf("seed %d: %v\n%s\nwas to hold %s, and became\n%s", seed, err, text, want.JSON(), edited)
		}
	}
}

func TestLostComments(t *testing.T) {
	for _, row := range []struct {
		name, before, after string
		want                []int
	}{
		{name: "one that moved", before: "a: 1 # b\n", after: "# b\r\na: 2"},
		{name: "one of two that are alike", before: "# b\na: 1 # b\n", after: "# b\n", want: []int{2}},
		{name: "one that became text", before: "a: [ ## b\n 1]", after: "a: |\n ## b\n", want: []int{1}},
		{name: "JSON has none", before: `{"a": "\/ # b"}`},
	} {
		if got := document.LostComments([]byte(row.before), []byte(row.after)); !slices.Equal(got, row.want) {
			t.Errorf("%s: got the lines %v", row.name, got)
		}
	}
}
