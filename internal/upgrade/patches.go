package upgrade

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/document"
)

// Patches holds what JSON patches (RFC 6902) rely on. Which object a patch is for is not known, so an
// edit keeps to all of them. The zero Patches has none.
type Patches struct {
	links map[link]string // what their paths go through, each with the place of the first that does
	tests []tester
}

// A tester is a file that has a test operation.
type tester struct{ file, text string }

// A link is a step of a path, and the key before it. That is "" at the top, and in an item of a list.
type link struct{ key, step string }

// anyIndex stands for each index of a list, since the loss of one item moves those after it.
const anyIndex = "0"

// Add adds the patches in a file. It parses nothing, since a patch may lie in any text within another.
func (p *Patches) Add(file, text string) {
	if p.links == nil {
		p.links = map[link]string{}
	}
	text = withPlainSlashes(text)
	isTest := func(op span) bool { return valueOfField(text[op.end:]) == "test" }
	if slices.ContainsFunc(wordsIn(text, "op"), isTest) {
		p.tests = append(p.tests, tester{file, text})
	}
	for _, field := range [...]string{"path", "from"} {
		line, counted := 1, 0
		for _, at := range wordsIn(text, field) {
			path, isPath := strings.CutPrefix(valueOfField(text[at.end:]), "/")
			if !isPath {
				continue
			}
			line, counted = line+strings.Count(text[counted:at.start], "\n"), at.start
			for _, l := range linksOf(path) {
				if p.links[l] == "" {
					p.links[l] = fmt.Sprintf("%s:%d", file, line)
				}
			}
		}
	}
}

// withPlainSlashes undoes the backslash that some writers of JSON put before a slash, and those that outer texts add to it.
func withPlainSlashes(text string) string {
	parts := strings.Split(text, `\/`)
	for i, part := range parts {
		parts[i] = strings.TrimRight(part, `\`)
	}
	return strings.Join(parts, "/")
}

// valueOfField returns the first word of a field's value, given what follows its key in YAML, JSON or Terraform, or "".
func valueOfField(rest string) string {
	const quotes = `"'\` // which may be escaped
	rest = strings.TrimLeft(rest, quotes)
	start := after(rest, 0, ":", "=")
	if start == 0 {
		return ""
	}
	value := strings.TrimLeft(rest[start:], quotes+spaces+"|>-")
	if end := strings.IndexAny(value, quotes+spaces+","); end >= 0 {
		value = value[:end]
	}
	return strings.TrimRight(value, "}]")
}

func linksOf(path string) []link {
	var links []link
	key := ""
	for step := range strings.SplitSeq(path, "/") {
		if strings.Trim(step, "0123456789") == "" {
			links, key = append(links, link{key, anyIndex}), ""
		} else {
			links, key = append(links, link{key, step}), step
		}
	}
	return links
}

// objection returns why an entry or an item must stay, or "".
func (p Patches) objection(lost link) Reason {
	switch at := p.links[lost]; {
	case at == "":
		return ""
	case lost.step == anyIndex:
		return Reason("the patch at " + at + " counts the items of such a list")
	default:
		return Reason("the patch at " + at + " has such a key in its path")
	}
}

// testOf returns why a name must stay everywhere, or "". A test compares whole values, so one that a cut would fail spells the name.
func (p Patches) testOf(name Name) Reason {
	for _, t := range p.tests {
		if mentionsIn(t.text, map[Name]bool{name: true}) != nil {
			return Reason("a patch in " + t.file + " may test for it")
		}
	}
	return ""
}

// targetOf returns the key to which a node gives its value, if it is an operation of a patch.
func targetOf(n document.Node) (key string, isOperation bool) {
	path := n.Peek("path").Text
	return path[strings.LastIndexByte(path, '/')+1:], path != "" && n.Peek("op").Text != ""
}
