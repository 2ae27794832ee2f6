package upgrade

import (
	"fmt"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/document"
)

// Patches holds what the paths of JSON patches (RFC 6902) go through, each with the place of the first that does.
// Which object a patch is for is not known, so an edit keeps to all of them.
type Patches map[link]string

// A link is a step of a path, and the key before it. That is "" at the top, and in an item of a list.
type link struct{ key, step string }

// anyIndex stands for each index of a list, since the loss of one item moves those after it.
const anyIndex = "0"

// Add adds the paths in a file. It parses nothing, since a patch may lie in any text within another.
func (p Patches) Add(file, text string) {
	for _, field := range [...]string{"path", "from"} {
		line, counted := 1, 0
		for _, at := range wordsIn(text, field) {
			path, isPath := pathAfter(text[at.end:])
			if !isPath {
				continue
			}
			line, counted = line+strings.Count(text[counted:at.start], "\n"), at.start
			for _, l := range linksOf(path) {
				if p[l] == "" {
					p[l] = fmt.Sprintf("%s:%d", file, line)
				}
			}
		}
	}
}

// pathAfter returns the path that is the value of a field, given what follows its key in YAML, JSON or Terraform.
func pathAfter(rest string) (path string, isPath bool) {
	const quotes = `"'\` // which may be escaped
	rest = strings.TrimLeft(rest, quotes)
	value := after(rest, 0, ":", "=")
	path, isPath = strings.CutPrefix(strings.TrimLeft(rest[value:], quotes+spaces+"|>-"), "/")
	if value == 0 || !isPath {
		return "", false
	}
	if end := strings.IndexAny(path, quotes+spaces+","); end >= 0 {
		path = path[:end]
	}
	return strings.TrimRight(path, "}]"), true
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
	switch at := p[lost]; {
	case at == "":
		return ""
	case lost.step == anyIndex:
		return Reason("the patch at " + at + " counts the items of such a list")
	default:
		return Reason("the patch at " + at + " has such a key in its path")
	}
}

// targetOf returns the key to which a node gives its value, if it is an operation of a patch.
func targetOf(n document.Node) (key string, isOperation bool) {
	path := n.Peek("path").Text
	return path[strings.LastIndexByte(path, '/')+1:], path != "" && n.Peek("op").Text != ""
}
