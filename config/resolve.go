package config

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/resolve"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// Effective is what one kubelet ends up with. It is for people to read, so a value
// that may be secret is given as "(hidden)". The zero Effective is not known.
type Effective struct {
	// Release is the known release whose defaults and rules were applied, such as "1.34".
	// With no version in the target, it is the newest of those that find the fewest errors.
	Release string
	// Problems are those of [flags.Set.Check].
	Problems kubeletargs.Problems

	table   *resolve.Table
	refused bool // kubelet cannot read its flags or files
}

// Resolve works out what the target's kubelet makes of s's flags, over the files that s carries.
func Resolve(s flags.Set, t flags.Target) Effective {
	set := opaque.Open(s)
	problems, table := check.Judge(check.Input{Flags: set, Target: check.Target(t)})
	isFatal := func(p kubeletargs.Problem) bool { return !p.Warning && !p.Strict }
	return Effective{
		Release:  kubelet.ReleaseName(table.Release),
		Problems: problems,
		table:    table,
		refused:  table.Config.Refused || slices.ContainsFunc(set.Problems(), isFatal),
	}
}

// Configuration returns every field that has a value, defaults included, as a KubeletConfiguration
// holds them. Its values are bool, int64, float64, string, []any and map[string]any, and a duration is as Go prints it.
//
// It leaves out what [Effective.Unknown] names. It returns nil if the rest is not known either: kubelet cannot
// read its flags or files, a file was not seen, or an installer may add settings that are not known.
func (e Effective) Configuration() map[string]any {
	if !e.isWhole() {
		return nil
	}
	root := configfile.Empty()
	for s := range kubelet.WithFields("") {
		value := e.table.Node(s)
		if g := e.table.FlagOver(s); g != nil && g.Keyed() && value.Kind == document.List {
			value = inWrittenOrder(g, value)
		}
		isUnknown, _ := e.table.UnknownParts(s)
		if value.Kind != document.Null && (!isUnknown || len(value.Children) > 0) {
			root = root.With(strings.Split(s.FieldPath(), "."), hidden(value, setting.FlagOf(s)))
		}
	}
	fields, _ := plain(root).(map[string]any)
	return fields
}

func (e Effective) isWhole() bool { return e.table != nil && !e.refused && e.table.IsWhole() }

// inWrittenOrder returns a flag's items in the order that kubelet got them, which a set does not keep.
func inWrittenOrder(g *setting.Given, value document.Node) document.Node {
	position := map[string]int{}
	for i, part := range writtenParts(g) {
		position[part.Key] = i
	}
	first := func(item document.Node) int {
		for it := range setting.FieldItems(g.Grammar, document.Node{Kind: document.List, Children: []document.Node{item}}) {
			return position[resolve.KeyOf(it)]
		}
		return 0
	}
	value.Children = slices.Clone(value.Children)
	slices.SortStableFunc(value.Children, func(a, b document.Node) int { return first(a) - first(b) })
	return value
}

// hidden returns a tree as people may see it.
func hidden(n document.Node, f setting.Flag) document.Node {
	if n.Kind == document.Scalar && !n.Bare {
		n.Text = f.ShownUnder(n.Key, n.Text)
	}
	n.Children = slices.Clone(n.Children)
	for i, child := range n.Children {
		n.Children[i] = hidden(child, f).Named(report.KeyName(child.Key))
	}
	return n
}
