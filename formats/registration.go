package formats

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// A NodeRegistration is the part of kubeadm's and Cluster API's
// NodeRegistrationOptions that becomes kubelet flags.
type NodeRegistration struct {
	// KubeletExtraArgs holds kubelet's flags, each as a name and a value.
	KubeletExtraArgs []flags.Pair `json:"kubeletExtraArgs,omitempty"`

	// Taints holds the Node's taints. If it is unset, kubeadm taints a control-plane
	// Node. Any list replaces that taint, an empty one too.
	Taints *[]corev1.Taint `json:"taints,omitempty"`
}

// DeepCopyInto copies n into out, which then shares nothing with it. It lets
// a NodeRegistration be a field of a custom resource.
func (n *NodeRegistration) DeepCopyInto(out *NodeRegistration) {
	copied := NodeRegistration{KubeletExtraArgs: slices.Clone(n.KubeletExtraArgs)}
	if n.Taints != nil {
		taints := slices.Clone(*n.Taints)
		for i := range taints {
			taints[i].TimeAdded = taints[i].TimeAdded.DeepCopy()
		}
		copied.Taints = &taints
	}
	*out = copied
}

// DeepCopy returns a copy of n that shares nothing with it, or nil if n is nil.
func (n *NodeRegistration) DeepCopy() *NodeRegistration {
	if n == nil {
		return nil
	}
	out := new(NodeRegistration)
	n.DeepCopyInto(out)
	return out
}

// Registration returns the set as the Go values that [Kubeadm] and [ClusterAPI] write.
// It refuses what [Format.Encode] refuses, but for what only clusterctl would change.
func (f Format) Registration(s flags.Set, t flags.Target) (NodeRegistration, error) {
	return Template{set: opaque.Open(s)}.Registration(f, t)
}

// Registration returns the template as the Go values that [Kubeadm] and [ClusterAPI]
// write, with each placeholder as it was written. Go values are marshalled before Jinja
// fills them in, so for both formats it refuses the Jinja that [ClusterAPI] refuses.
func (t Template) Registration(f Format, target flags.Target) (NodeRegistration, error) {
	route, o, err := t.output(f, target)
	if err != nil {
		return NodeRegistration{}, err
	}
	if route.name != Kubeadm && route.name != ClusterAPI {
		return NodeRegistration{}, report.Errorf(kubeletargs.InvalidTarget, "only %s and %s have a node registration", Kubeadm, ClusterAPI)
	}
	var r report.Report
	masked := o.registration(&r)
	o.checkMarshalling(masked, &r)
	n := o.unmask(masked)
	if route.name == ClusterAPI {
		n.checkLimits(&r)
	}
	if r.Failed() {
		return NodeRegistration{}, r.Err()
	}
	return n, nil
}

// registration returns o's flags as kubeadm takes them, with placeholders masked.
func (o output) registration(r *report.Report) (n NodeRegistration) {
	for _, g := range o.set.Given() {
		if g.Setting == kubelet.RegisterWithTaints && !g.Marks.Has(setting.ExtraArgument) {
			n.Taints = o.taints(&g, r)
			continue
		}
		previous := ""
		for _, arg := range g.FoldedArgs() {
			value := o.text(arg.Value)
			switch {
			case arg.Bare:
				r.Add(cannotCarry(g.Name, `kubeadm would add "=" to a flag that has no value`))
			case previous > arg.Value.Head():
				r.Add(cannotCarry(g.Name, "kubeadm would sort the repeats of this flag by value"))
			}
			if p, altered := installer.AlteredByKubeadm(installer.Arg{Name: g.Name, Value: value}); altered {
				r.Add(o.unmaskProblem(p))
			}
			n.KubeletExtraArgs = append(n.KubeletExtraArgs, flags.Pair{Name: g.Name, Value: value})
			previous = lastPossible(arg.Value)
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

// taints returns the taints of g in Kubernetes' shape, with placeholders masked.
func (o output) taints(g *setting.Given, r *report.Report) *[]corev1.Taint {
	all := []corev1.Taint{}
	for piece := range g.Grammar.Pieces(g.FoldedArgs()[0].Value) {
		pair, effect, hasEffect := piece.Text.Cut(':')
		key, value, _ := pair.Cut('=')
		mayHoldMore := !effect.Known() && list.Effect(effect.Head()) == nil
		if !hasEffect || mayHoldMore {
			r.Add(cannotCarry(g.Name, "in kubeadm's list a placeholder can stand for a part of a taint, but not for a whole taint"))
		}
		all = append(all, corev1.Taint{Key: o.text(key), Value: o.text(value), Effect: corev1.TaintEffect(o.text(effect))})
	}
	return &all
}

// checkMarshalling reports the Jinja in a masked registration that would not survive being marshalled.
func (o output) checkMarshalling(n NodeRegistration, r *report.Report) {
	check := func(flag, masked string, keys ...string) {
		if p, altered := installer.AlteredByMarshalling(flag, o.mask.Restore(masked), keys...); altered {
			r.Add(p)
		}
	}
	for _, pair := range n.KubeletExtraArgs {
		check(pair.Name, pair.Value, "value", pair.Name)
	}
	if n.Taints == nil {
		return
	}
	flag := kubelet.RegisterWithTaints.FlagName()
	for _, t := range *n.Taints {
		check(flag, t.Key, "key")
		check(flag, t.Value, "value")
		check(flag, string(t.Effect), "effect")
	}
}

// unmask returns n with each placeholder as it was written.
func (o output) unmask(n NodeRegistration) NodeRegistration {
	if o.mask == nil {
		return n
	}
	return n.mapTexts(func(text string, _ kubeletargs.Source) string { return o.mask.Restore(text).String() })
}

// mapTexts returns a copy of n, with each value and each part of a taint as change leaves it.
func (n NodeRegistration) mapTexts(change func(text string, at kubeletargs.Source) string) NodeRegistration {
	n = *n.DeepCopy()
	for i, pair := range n.KubeletExtraArgs {
		n.KubeletExtraArgs[i].Value = change(pair.Value, argField(i))
	}
	if n.Taints == nil {
		return n
	}
	all := *n.Taints
	for i, t := range all {
		all[i].Key = change(t.Key, taintField(i))
		all[i].Value = change(t.Value, taintField(i))
		all[i].Effect = corev1.TaintEffect(change(string(t.Effect), taintField(i)))
	}
	return n
}

// Flags returns the flags that n gives kubelet. It judges the values as written:
// "foo= bar" is refused as labels, though kubelet would trim it, because kubeadm
// has it split first. Problems have paths such as kubeletExtraArgs[2].
//
// Taints that are an extra argument are written back as one, since beside such an
// argument kubeadm still taints a control-plane Node.
func (n NodeRegistration) Flags() (flags.Set, error) {
	set := n.registration().Read().Flags(nil)
	return opaque.As[flags.Set](set), set.Err()
}

// Template returns the flags that n gives kubelet, where values and taints may
// have Jinja placeholders. It judges the rest as [NodeRegistration.Flags] does.
func (n NodeRegistration) Template() (Template, error) {
	var all strings.Builder
	n.mapTexts(func(text string, _ kubeletargs.Source) string {
		all.WriteString(text)
		return text
	})
	mask := hole.NewMask(all.String(), "")
	var r report.Report
	masked := n.mapTexts(func(written string, at kubeletargs.Source) string {
		text, f := hole.Jinja.Find(written)
		if f != nil {
			r.Add(kubeletargs.Problem{Code: f.Code, Source: at, Cause: f.Cause})
			text = hole.Of(written) // so that nothing more is said of it
		}
		return mask.Hide(text)
	}).registration()
	masked.Mask = mask
	reading := masked.Read()
	reading.Problems = append(r.Problems(), reading.Problems...)
	t := Template{set: reading.Flags(mask), kinds: Jinja}
	return t, t.set.Err()
}

// registration returns n for its reader, with the path of each part.
func (n NodeRegistration) registration() installer.Registration {
	registration := installer.Registration{Literal: true}
	for i, pair := range n.KubeletExtraArgs {
		registration.Args = append(registration.Args, installer.Arg{Name: pair.Name, Value: pair.Value, Source: argField(i)})
	}
	if n.Taints != nil {
		registration.Taints = &installer.Taints{List: *n.Taints, At: kubeletargs.Source{Path: "taints"}}
		for i := range *n.Taints {
			registration.Taints.Places = append(registration.Taints.Places, taintField(i))
		}
	}
	return registration
}

func argField(i int) kubeletargs.Source {
	return kubeletargs.Source{Path: "kubeletExtraArgs" + report.Index(i).Path}
}

func taintField(i int) kubeletargs.Source {
	return kubeletargs.Source{Path: "taints" + report.Index(i).Path}
}

// checkLimits reports what Cluster API would refuse of a registration that we
// built. The problems have no path, since the caller wrote no such list.
func (n NodeRegistration) checkLimits(r *report.Report) {
	var found report.Report
	n.registration().CheckLimits(&found)
	for _, p := range found.Problems() {
		p.Source = kubeletargs.Source{}
		r.Add(p)
	}
}
