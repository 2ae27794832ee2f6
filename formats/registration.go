package formats

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/installer/clusterapi"
	"github.com/kubeletargs/kubeletargs/internal/installer/kubeadm"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/internal/report"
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
	row, o, _, err := t.judge(f, target, false)
	if err != nil {
		return NodeRegistration{}, err
	}
	if row.Name != kubeadm.Format && row.Name != clusterapi.Format {
		return NodeRegistration{}, report.Errorf(kubeletargs.InvalidTarget, "only %s and %s have a node registration", Kubeadm, ClusterAPI)
	}
	var r report.Report
	masked := kubeadm.RegistrationOf(o, &r)
	clusterapi.CheckMarshalling(masked, &r)
	if row.Name == clusterapi.Format {
		clusterapi.CheckLimits(masked, &r)
	}
	if r.Failed() {
		return NodeRegistration{}, r.Err()
	}
	return nodeRegistrationOf(masked.Unmasked()), nil
}

func nodeRegistrationOf(from kubeadm.Registration) NodeRegistration {
	var n NodeRegistration
	for _, arg := range from.Args {
		n.KubeletExtraArgs = append(n.KubeletExtraArgs, flags.Pair{Name: arg.Name, Value: arg.Value})
	}
	if from.Taints != nil {
		taints := []corev1.Taint{}
		for _, t := range from.Taints.List {
			taints = append(taints, corev1.Taint{Key: t.Key, Value: t.Value, Effect: corev1.TaintEffect(t.Effect)})
		}
		n.Taints = &taints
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
	return finish(n.registration().Read().Flags(nil))
}

// Template returns the flags that n gives kubelet, where values and taints may
// have Jinja placeholders. It judges the rest as [NodeRegistration.Flags] does.
func (n NodeRegistration) Template() (Template, error) {
	var all strings.Builder
	n.registration().MapTexts(func(text string, _ kubeletargs.Source) string {
		all.WriteString(text)
		return text
	})
	mask := hole.NewMask(all.String(), "")
	var r report.Report
	masked := n.registration().MapTexts(func(written string, at kubeletargs.Source) string {
		text, f := hole.Jinja.Find(written)
		if f != nil {
			r.Add(kubeletargs.Problem{Code: f.Code, Source: at, Cause: f.Cause})
			text = hole.Of(written) // so that nothing more is said of it
		}
		return mask.Hide(text)
	})
	masked.Mask = mask
	reading := masked.Read()
	reading.Problems = append(r.Problems(), reading.Problems...)
	t := Template{set: reading.Flags(mask), kinds: Jinja}
	return t, t.set.Err()
}

// registration returns n for its reader, with the path of each part.
func (n NodeRegistration) registration() kubeadm.Registration {
	at := func(field string, i int) kubeletargs.Source {
		return kubeletargs.Source{Path: field + report.Index(i).Path}
	}
	registration := kubeadm.Registration{Literal: true}
	for i, pair := range n.KubeletExtraArgs {
		registration.Args = append(registration.Args, kubeadm.Arg{Name: pair.Name, Value: pair.Value, Source: at("kubeletExtraArgs", i)})
	}
	if n.Taints == nil {
		return registration
	}
	registration.Taints = &installer.Taints{At: kubeletargs.Source{Path: "taints"}}
	for i, t := range *n.Taints {
		taint := installer.Taint{Item: list.Item{Key: t.Key, Value: t.Value, Effect: string(t.Effect)}, At: at("taints", i)}
		registration.Taints.List = append(registration.Taints.List, taint)
		if t.TimeAdded != nil {
			p := installer.CannotCarry(installer.TaintsFlag, "taint "+report.Quote(t.Key)+" has a timeAdded, which kubelet cannot register")
			p.Source, p.Key = taint.At, t.Key
			registration.Derived.Problems = append(registration.Derived.Problems, p)
		}
	}
	return registration
}
