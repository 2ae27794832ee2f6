package document

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// ParseYAML returns the documents in text, leaving out those that are empty.
func ParseYAML(text string) ([]Node, error) { return new(converter).parse(text) }

func (c *converter) parse(text string) ([]Node, error) {
	if err := report.CheckSize(len(text)); err != nil {
		return nil, err
	}
	body := strings.TrimPrefix(text, byteOrderMark)
	if strings.HasPrefix(strings.TrimSpace(body), "{") && json.Valid([]byte(body)) {
		n, err := ParseJSON([]byte(text)) // which may have escapes that YAML lacks, and may have been converted from it
		return []Node{n}, err
	}
	var documents []Node
	for dec := yaml.NewDecoder(strings.NewReader(text)); ; {
		var doc yaml.Node
		if err := dec.Decode(&doc); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, yamlError(err, text)
		}
		n, err := c.convert(doc.Content[0], 0)
		if err != nil {
			return nil, err
		}
		if n.Kind != Null {
			documents = append(documents, n)
		}
	}
}

// ParseOneYAML returns the only document in text. With none, the node is null.
func ParseOneYAML(text string) (Node, error) { return ParseTaggedYAML(text, nil) }

// ParseTaggedYAML is [ParseOneYAML] for a reader that fills in each value under a tag such as !vault.
// That value becomes the text that standIn gives for its tag. If standIn is nil, it is refused.
func ParseTaggedYAML(text string, standIn func(tag string) string) (Node, error) {
	c := converter{standIn: standIn}
	documents, err := c.parse(text)
	switch len(documents) {
	case 0:
		return Node{}, err
	case 1:
		return documents[0], err
	}
	return Node{}, report.Fail(kubeletargs.Problem{Code: kubeletargs.Syntax, Source: documents[1].Source,
		Cause: "a second YAML document starts here, and only one is read"})
}

func yamlError(err error, text string) error {
	p := kubeletargs.Problem{Code: kubeletargs.Syntax}
	cause := strings.TrimPrefix(err.Error(), "yaml: ")
	switch _, noLine := fmt.Sscanf(cause, "line %d: ", &p.Line); {
	case noLine == nil:
		_, cause, _ = strings.Cut(cause, ": ")
	case strings.HasPrefix(cause, "unknown anchor"):
		cause = `a value that starts with "*" names no anchor; quote it` // the name may be a secret
	case chars.IndexControl(strings.Join(strings.Fields(text), "")) < 0:
		p.Line = 1 // which the library leaves out, as it does the place of a byte that is not text
	}
	p.Cause = "not valid YAML: " + report.Clip(cause)
	if p.Line > 0 {
		blame(&p, text)
	}
	return report.Fail(p)
}

// blame names a likely culprit on p's line or one beside it. The library never
// names a character, and its line is that of the construct or of what follows.
func blame(p *kubeletargs.Problem, text string) {
	lines := strings.SplitN(text, "\n", p.Line+2)
	for _, n := range [...]int{p.Line, p.Line - 1, p.Line + 1} {
		if n < 1 || n > len(lines) {
			continue
		}
		line := lines[n-1]
		at := len(line) - len(strings.TrimLeft(line, " "))
		if !strings.HasPrefix(line[at:], "\t") && !strings.HasPrefix(line[at:], "`") {
			at = strings.Index(line, "\u00a0")
		}
		if at >= 0 {
			p.Line = n
			p.Cause += "; the line has " + report.Char(line[at:]) + " where YAML does not allow it"
			return
		}
	}
}

// FromYAML returns the tree of a node, with its aliases and merge keys expanded.
func FromYAML(y *yaml.Node) (Node, error) { return new(converter).convert(y, 0) }

type converter struct {
	weight  int
	standIn func(tag string) string // nil if tags are refused
}

func (c *converter) convert(y *yaml.Node, depth int) (Node, error) {
	n := Node{Source: kubeletargs.Source{Line: y.Line}}
	if y.Kind == yaml.AliasNode {
		y = y.Alias
	}
	if c.weight += 2 + len(y.Value); depth > maxDepth || c.weight > maxWeight {
		return n, tooDeep(n.Line)
	}
	tag := y.ShortTag()
	switch hidesValue := !strings.HasPrefix(tag, "!!") || tag == "!!binary"; {
	case hidesValue && c.standIn != nil:
		n.Kind, n.Text = Scalar, c.standIn(tag)
	case hidesValue:
		// Dropping the tag would turn "!Ref name" into the text "name".
		return n, report.Fail(kubeletargs.Problem{Code: kubeletargs.Unresolved, Source: n.Source,
			Cause: `YAML reads a value that starts with "!" as a tag, which is not supported; quote the value if it is text`})
	case y.Kind == yaml.MappingNode:
		n.Kind = Map
		if err := checkCommas(y); err != nil {
			return n, err
		}
		return n, c.addPairs(&n, y.Content, depth)
	case y.Kind == yaml.SequenceNode:
		n.Kind, n.Children = List, make([]Node, len(y.Content))
		for i, item := range y.Content {
			var err error
			if n.Children[i], err = c.convert(item, depth+1); err != nil {
				return n, err
			}
		}
	case tag == "!!null":
		n.Text = y.Value
	default:
		n.Kind, n.Text = Scalar, y.Value
		n.Block = y.Style&yaml.LiteralStyle != 0
		n.Bare = tag == "!!int" || tag == "!!float" || tag == "!!bool" || y.Style == 0 && isOldBool(y.Value)
	}
	return n, nil
}

// checkCommas refuses {zone: a,b}, where YAML makes a key of the rest of a value.
func checkCommas(m *yaml.Node) error {
	for i := 3; i < len(m.Content) && m.Style&yaml.FlowStyle != 0; i += 2 {
		before, value := m.Content[i-2], m.Content[i]
		if before.Kind == yaml.ScalarNode && before.Style == 0 && before.ShortTag() != "!!null" && value.Kind == yaml.ScalarNode && value.Style == 0 && value.Value == "" {
			return report.Fail(kubeletargs.Problem{Code: kubeletargs.Dropped, Source: kubeletargs.Source{Line: before.Line},
				Cause: "within { }, a comma ends the value of " + strconv.Quote(report.PathKey(m.Content[i-3].Value)) +
					` and what follows is a key with no value; quote the whole value, or give that key ""`})
		}
	}
	return nil
}

// isOldBool reports whether YAML 1.1, which Kubernetes reads, takes s for a boolean.
func isOldBool(s string) bool {
	switch s {
	case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "n", "N", "no", "No", "NO", "off", "Off", "OFF":
		return true
	}
	return false
}

func (c *converter) addPairs(n *Node, content []*yaml.Node, depth int) error {
	var merged []Node
	n.Children = slices.Grow(n.Children, len(content)/2)
	for i := 0; i+1 < len(content); i += 2 {
		key, err := c.convert(content[i], depth+1)
		if err != nil {
			return err
		}
		value, err := c.convert(content[i+1], depth+1)
		if err != nil {
			return err
		}
		switch isMerge := content[i].ShortTag() == "!!merge"; {
		case key.Kind > Scalar:
			return report.Fail(kubeletargs.Problem{Code: kubeletargs.Syntax, Source: key.Source,
				Cause: `a key is ` + key.Kind.String() + `; a value that starts with "{" or "[" needs quotes if it is text`})
		case isMerge && value.Kind == List:
			merged = append(merged, value.Children...)
		case isMerge:
			merged = append(merged, value)
		default:
			value.Key, value.Line = key.Text, key.Line
			n.Children = append(n.Children, value)
		}
	}
	return n.inherit(merged)
}

// inherit adds the keys that n lacks from the maps under a "<<" key.
func (n *Node) inherit(maps []Node) error {
	if maps == nil {
		return nil
	}
	seen := map[string]bool{}
	for _, child := range n.Children {
		seen[child.Key] = true
	}
	var r report.Report
	for _, m := range maps {
		if m.Is(&r, Map) {
			for _, child := range m.Children {
				if !seen[child.Key] {
					seen[child.Key], n.Children = true, append(n.Children, child)
				}
			}
		}
	}
	return r.Err()
}
