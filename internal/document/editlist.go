package document

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// isDashedList reports whether y is a list each of whose items starts on the line of its dash.
func (e *editor) isDashedList(y *yaml.Node) bool {
	lacksDash := func(item *yaml.Node) bool {
		return !strings.HasPrefix(e.line(item.Line), strings.Repeat(" ", y.Column-1)+"- ")
	}
	return y.Kind == yaml.SequenceNode && y.Style&yaml.FlowStyle == 0 && !slices.ContainsFunc(y.Content, lacksDash)
}

// editList edits a dashed list whose entry ends with the given line. An item that stays keeps
// its lines, and the comments above them. The comments of one that goes move above the key.
func (e *editor) editList(key, list *yaml.Node, old, want Node, last int) {
	wanted := map[string]int{}
	for _, item := range want.Children {
		wanted[string(item.JSON())]++
	}
	kept := map[string][]string{} // the lines of the items that stay, by their value
	var orphans strings.Builder
	end := key.Line
	for i, item := range list.Content {
		first, next := end+1, last+1
		if i+1 < len(list.Content) {
			next = list.Content[i+1].Line
		}
		end = e.lastLine(&yaml.Node{Line: item.Line, Column: list.Column}, next)
		if value := string(old.Children[i].JSON()); len(kept[value]) < wanted[value] {
			lines := strings.ReplaceAll(e.text[e.lines[first-1]:e.lines[end]], "\r\n", "\n")
			kept[value] = append(kept[value], strings.TrimSuffix(lines, "\n")+"\n")
		} else {
			orphans.WriteString(e.commentsOn(first, end, strings.Repeat(" ", key.Column-1)))
		}
	}

	var items strings.Builder
	for _, item := range want.Children {
		if value := string(item.JSON()); len(kept[value]) > 0 {
			items.WriteString(kept[value][0])
			kept[value] = kept[value][1:]
		} else {
			items.WriteString(indented(Node{Kind: List, Children: []Node{item}}, strings.Repeat(" ", list.Column-1)))
		}
	}
	e.replace(e.lines[key.Line-1], e.lines[key.Line-1], orphans.String())
	e.replace(e.lines[key.Line], e.lines[end], items.String())
}
