package kubeadm

import (
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

func write(o installer.Output) (string, error) {
	api, isNamed := apis[o.Option]
	if !isNamed { // so it is the newest that the kubelet's kubeadm reads
		api = apis[listVersion]
	}
	err := api.CheckRelease(o.Version, kubeletargs.CannotCarry)
	switch {
	case err != nil && isNamed:
		return "", err
	case err != nil:
		api = apis[mapVersion]
	}
	var r report.Report
	registration := RegistrationOf(o, &r).Field(api.Shape, &r)
	return document.Object(registration).YAML(), r.Err()
}

// RegistrationOf returns o's flags as kubeadm takes them, with placeholders masked, and reports to r
// what it would change.
func RegistrationOf(o installer.Output, r *report.Report) Registration {
	n := Registration{Mask: o.Mask, Release: minorOf(o.Version)}
	for _, g := range o.Set.Given() {
		if g.Setting == kubelet.RegisterWithTaints && !g.Marks.Has(setting.ExtraArgument) {
			n.Taints = taintsOf(o, &g, r)
			continue
		}
		previous := ""
		for _, given := range g.FoldedArgs() {
			arg := Arg{Name: g.Name, Value: o.Text(given.Value)}
			switch {
			case given.Bare:
				r.Add(installer.CannotCarry(g.Name, `kubeadm would add "=" to a flag that has no value`))
			case previous > given.Value.Head() && n.Release < keepsOrderSince:
				r.Add(installer.CannotCarry(g.Name, "kubeadm up to 1.34 would sort the repeats of this flag by value"))
			}
			if p, isAltered := altered(arg); isAltered {
				r.AddErr(installer.Unmasked(kubeletargs.Problems{p}, o.Mask), kubeletargs.Source{})
			}
			n.Args = append(n.Args, arg)
			previous = lastPossible(given.Value)
		}
	}
	return n
}

// lastPossible returns a text that no filling of a value sorts after.
func lastPossible(value hole.Text) string {
	if value.Known() {
		return value.String()
	}
	return value.Head() + "\xff"
}

// taintsOf returns the taints of g, with placeholders masked.
func taintsOf(o installer.Output, g *setting.Given, r *report.Report) *installer.Taints {
	var taints installer.Taints
	for piece := range g.Grammar.Pieces(g.FoldedArgs()[0].Value) {
		pair, effect, hasEffect := piece.Text.Cut(':')
		key, value, _ := pair.Cut('=')
		mayHoldMore := !effect.Known() && list.Effect(effect.Head()) == nil
		if !hasEffect || mayHoldMore {
			const cause = "in kubeadm's list a placeholder can stand for a part of a taint, but not for a whole taint"
			r.Add(installer.CannotCarry(g.Name, cause))
		}
		item := list.Item{Key: o.Text(key), Value: o.Text(value), Effect: o.Text(effect)}
		taints.List = append(taints.List, installer.Taint{Item: item})
	}
	return &taints
}

// Field returns the field nodeRegistration, with its extra arguments in the given shape.
func (n Registration) Field(shape document.Kind, r *report.Report) document.Node {
	args := document.Node{Kind: shape, Key: argsKey}
	for i, arg := range n.Args {
		item := document.Object(document.String(arg.Name).Named("name"), document.String(arg.Value).Named("value"))
		if shape == document.Map {
			item = document.String(arg.Value).Named(arg.Name)
			if i > 0 && n.Args[i-1].Name == arg.Name {
				const cause = "a map of extra arguments holds each name once, and this flag takes several arguments"
				r.Add(installer.CannotCarry(arg.Name, cause))
			}
		}
		args.Children = append(args.Children, item)
	}

	fields := document.Object().Named(registrationKey)
	if args.Children != nil {
		fields.Children = append(fields.Children, args)
	}
	if n.Taints != nil {
		taints := document.Node{Kind: document.List, Key: "taints"}
		for _, taint := range n.Taints.List {
			taints.Children = append(taints.Children, document.Taint(taint.Item))
		}
		fields.Children = append(fields.Children, taints)
	}
	return fields
}

// MapTexts returns a copy of n, with each value and each part of a taint as change leaves it.
func (n Registration) MapTexts(change func(text string, at kubeletargs.Source) string) Registration {
	n.Args = slices.Clone(n.Args)
	for i, arg := range n.Args {
		n.Args[i].Value = change(arg.Value, arg.Source)
	}
	if n.Taints == nil {
		return n
	}
	n.Taints = &installer.Taints{List: slices.Clone(n.Taints.List), At: n.Taints.At}
	for i, t := range n.Taints.List {
		n.Taints.List[i].Item = list.Item{Key: change(t.Key, t.At), Value: change(t.Value, t.At), Effect: change(t.Effect, t.At)}
	}
	return n
}

// Unmasked returns n with each placeholder as it was written.
func (n Registration) Unmasked() Registration {
	return n.MapTexts(func(text string, _ kubeletargs.Source) string { return n.Mask.Restore(text).String() })
}
