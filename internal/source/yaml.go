package source

import (
	"errors"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// Documents returns the YAML documents of t that are not empty. A line that starts with "---" starts
// a document, whatever came before it, so each can be parsed alone and one at fault hides no other.
// A template's definition is a document of its own.
func (t Text) Documents() []Text {
	content := strings.ReplaceAll(t.Content, "\r", "\n") // which YAML takes for a line end too
	var documents []Text
	start, startLine, offset := 0, 1, 0
	add := func() {
		if doc := t.Part(startLine, content[start:offset]); doc.FirstStatement() != "" {
			documents = append(documents, doc)
		}
	}
	boundaries := slices.DeleteFunc(slices.Clone(t.guesses), func(g Guess) bool { return !g.Parts })
	for number, line := range Numbered(content) {
		rest, isMarked := strings.CutPrefix(line, "---")
		starts := isMarked && (rest == "" || strings.ContainsAny(rest[:1], " \t\n"))
		for ; len(boundaries) > 0 && boundaries[0].Line < t.lines.at(number); boundaries = boundaries[1:] {
			starts = true
		}
		if starts {
			add()
			start, startLine = offset, number
		}
		offset += len(line)
	}
	add()
	return documents
}

// Parse returns the tree of one YAML or JSON document, with the lines of its file. The text that
// it returns is the one that was parsed, which lacks the placeholders that stand for whole lines.
func (t Text) Parse() (Text, document.Node, error) {
	// After "key:" such a placeholder may be the key's whole value, or the first of its entries.
	parsed := t.withoutGaps(func(previous string) bool { return !strings.HasSuffix(previous, ":") })
	root, err := parsed.parse()
	if err == nil {
		return parsed, root, nil
	}
	if bare := t.withoutGaps(func(string) bool { return true }); bare.Content != parsed.Content {
		root, err = bare.parse()
		return bare, root, err
	}
	return parsed, root, err
}

// withoutGaps returns t without the lines that hold only placeholders, as far as isGap agrees, given the line before.
func (t Text) withoutGaps(isGap func(previous string) bool) Text {
	if !t.hasUnknownLine() {
		return t
	}
	w := lineWriter{from: t}
	w.content.Grow(len(t.Content))
	previous := ""
	for number, line := range Numbered(t.Content) {
		isContinued := strings.HasSuffix(previous, `\`) // as a command within a block of text may be
		if t.IsUnknown(line) && !isContinued && isGap(previous) {
			w.takeOut(number, Guess{Kind: Gap})
			continue
		}
		w.write(number, line)
		if isStatement(line) {
			previous = strings.TrimSpace(line)
		}
	}
	return w.text()
}

func (t Text) hasUnknownLine() bool {
	if !t.mask.Hides(t.Content) {
		return false
	}
	for line := range strings.Lines(t.Content) {
		if t.IsUnknown(line) {
			return true
		}
	}
	return false
}

// ParseTagged returns the tree of one YAML document, with a placeholder for each value under a tag such as !vault.
func (t Text) ParseTagged() (document.Node, error) {
	return t.parseWith(t.Placeholder)
}

func (t Text) parse() (document.Node, error) { return t.parseWith(nil) }

func (t Text) parseWith(standIn func(tag string) string) (document.Node, error) {
	if !t.Spend(len(t.Content)) {
		return document.Node{}, nil
	}
	root, err := document.ParseTaggedYAML(t.Content, standIn)
	if errors.Is(err, kubeletargs.Limit) {
		t.Spend(kubeletargs.MaxText) // which the parser went through before it gave up
	}
	if err != nil {
		return document.Node{}, t.placed(err)
	}
	t.Spend(t.adopt(&root) - len(t.Content)) // which is more than nothing only with aliases
	return root, nil
}

// adopt gives a tree that was parsed from the content the lines of the file, and returns its size.
func (t Text) adopt(n *document.Node) (size int) {
	t.adoptOne(n)
	size = 1 + len(n.Key) + len(n.Text)
	for i := range n.Children {
		size += t.adopt(&n.Children[i])
	}
	return size
}

// placed returns a parser's error with the lines of the file, and without excerpts, which may be another program's.
func (t Text) placed(err error) error {
	var r report.Report
	for _, p := range kubeletargs.ProblemsOf(err) {
		p.Source, p.Offset = t.Place(p.Source), 0
		r.Add(report.Foreign(p))
	}
	return r.Err()
}

// Outline returns what can be told of a document that cannot be parsed: each
// entry at its top whose first line can be parsed by itself, with that line's value.
func (t Text) Outline() document.Node {
	const most = 50 // lines to try
	outline := t.Adopt(document.Node{Kind: document.Map, Source: kubeletargs.Source{Line: 1}})
	tried := 0
	for number, line := range Numbered(t.Content) {
		if line[0] == ' ' || line[0] == '\t' || line[0] == '-' || !isStatement(line) {
			continue
		}
		if tried++; tried > most {
			break
		}
		entry, err := t.Part(number, line).parse()
		if key, _, isKey := strings.Cut(strings.TrimLeft(line, "{"), ":"); err != nil && isKey {
			entry, _ = t.Part(number, key+":").parse()
		}
		if entry.Kind == document.Map {
			outline.Children = append(outline.Children, entry.Children...)
		}
	}
	return outline
}

// Choices returns the number of trees that a template's tree stands for. Its branches have all been
// kept, so a map may have a key several times, of which the template writes only one.
func Choices(n document.Node) int {
	most := 1
	times := map[string]int{}
	for _, child := range n.Children {
		if n.Kind == document.Map {
			times[child.Key]++
		}
		most = max(most, times[child.Key], Choices(child))
	}
	return most
}

// Choose returns one of the trees that [Choices] counts, from 0. Each repeated key has its value of that number, or else its last.
func Choose(n document.Node, choice int) document.Node {
	children := n.Children
	n.Children = nil
	index, times := map[string]int{}, map[string]int{}
	for _, child := range children {
		i, isRepeat := index[child.Key]
		switch {
		case n.Kind != document.Map || !isRepeat:
			index[child.Key] = len(n.Children)
			n.Children = append(n.Children, Choose(child, choice))
		case times[child.Key] <= choice:
			n.Children[i] = Choose(child, choice)
		}
		times[child.Key]++
	}
	return n
}

// Items returns the items of a list with their files and paths, or none for anything else.
func Items(list document.Node) []document.Node {
	if list.Kind != document.List {
		return nil
	}
	return slices.Collect(list.Items(new(report.Report)))
}

// Without returns a copy of a tree without the nodes that drop picks, given their parent.
func Without(n document.Node, drop func(parent, child document.Node) bool) document.Node {
	var kept []document.Node
	for _, child := range n.Children {
		if !drop(n, child) {
			kept = append(kept, Without(child, drop))
		}
	}
	n.Children = kept
	return n
}
