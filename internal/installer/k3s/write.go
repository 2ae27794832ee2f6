package k3s

import (
	"slices"
	"strings"
	"unicode"

	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// A listKey is one of the lists of a config file.
type listKey struct {
	name    string
	items   []string
	isGiven bool
	extends bool // it is written as key+
}

func write(o installer.Output) (string, error) {
	var r report.Report
	labels := listKey{name: Labels}
	taints := listKey{name: Taints}
	others := listKey{name: Args}
	for _, g := range o.Set.Given() {
		switch {
		case g.Setting == kubelet.NodeLabels && !g.Marks.Has(setting.Prepended):
			labels.setItems(o, &g)
			labels.extends = labels.extends || g.Marks.Has(setting.Appended)
		case g.Setting == kubelet.RegisterWithTaints:
			taints.setItems(o, &g)
		default:
			others.addEntries(o, &g, &r)
		}
	}
	file := document.Object()
	for _, key := range [...]listKey{labels, taints, others} {
		if key.extends {
			key.name += "+"
		}
		if key.isGiven {
			file.Children = append(file.Children, document.Strings(key.items).Named(key.name))
		}
	}
	return file.YAML(), r.Err()
}

// setItems gives k the items of a flag's list.
func (k *listKey) setItems(o installer.Output, g *setting.Given) {
	k.isGiven = true
	k.extends = g.Marks.Has(setting.Extending)
	for piece := range g.Grammar.Pieces(g.FoldedArgs()[0].Value) {
		k.items = append(k.items, o.Text(piece.Text))
	}
}

// addEntries adds a flag's arguments to kubelet-arg.
func (k *listKey) addEntries(o installer.Output, g *setting.Given, r *report.Report) {
	k.isGiven = true
	k.extends = k.extends || g.Marks.Has(setting.Extending)
	args := g.AppendArgs(nil)
	operator := "="
	switch {
	case g.Marks.Has(setting.Appended) && g.Marks.Has(setting.Prepended):
		r.Add(installer.CannotCarry(g.Name, `the flag had both "-=" and "+=", and a set cannot keep k3s's own value between them`))
	case g.Marks.Has(setting.Appended):
		operator = "+="
	case g.Marks.Has(setting.Prepended):
		operator = "-="
		slices.Reverse(args) // k3s puts each before those that it has
	}
	for _, arg := range args {
		value := o.Text(arg.Value)
		switch {
		case arg.Bare:
			r.Add(installer.CannotCarry(g.Name, `k3s would add "=true" to a flag that has no value`))
		case strings.HasSuffix(g.Name, "-"):
			r.Add(installer.CannotCarry(g.Name, `k3s reads "-=" after a name as an order to prepend`))
		case strings.TrimRightFunc(value, unicode.IsSpace) != value:
			r.Add(installer.CannotCarry(g.Name, "k3s would trim the blank at the end of the value"))
		}
		k.items = append(k.items, g.Name+operator+value)
	}
}
