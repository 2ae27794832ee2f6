package formats

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A NodeRegistration is the part of kubeadm's and Cluster API's
// NodeRegistrationOptions that becomes kubelet flags.
type NodeRegistration struct {
	KubeletExtraArgs []flags.Pair `json:"kubeletExtraArgs,omitempty"`

	// Taints is nil if unset, for which kubeadm taints a control-plane Node. Any
	// list replaces that taint, an empty one too.
	Taints *[]corev1.Taint `json:"taints,omitempty"`
}

// Registration is [Format.Encode] into Go values, for [Kubeadm] and [ClusterAPI].
func (f Format) Registration(s flags.Set, t flags.Target) (NodeRegistration, error) {
	return Template{set: s}.Registration(f, t)
}

// register returns the registration of argv, with the placeholders in its texts.
func (t Template) register(r route, argv []string) (NodeRegistration, error) {
	if r.name != Kubeadm && r.name != ClusterAPI {
		return NodeRegistration{}, report.Errorf(kubeletargs.InvalidTarget, "only %s and %s have a node registration", Kubeadm, ClusterAPI)
	}
	var problems report.Report
	n, fill := registrationOf(argv, t.taintsAreArg, &problems), t.filled
	for i, pair := range n.KubeletExtraArgs {
		n.KubeletExtraArgs[i].Value = fill(pair.Value)
	}
	if n.Taints != nil {
		for i, t := range *n.Taints {
			(*n.Taints)[i] = corev1.Taint{Key: fill(t.Key), Value: fill(t.Value), Effect: t.Effect}
		}
	}
	if r.name == ClusterAPI {
		n.checkLimits(&problems)
	}
	if problems.Failed() {
		return NodeRegistration{}, problems.Err()
	}
	return n, nil
}

func registrationOf(argv []string, taintsAreArg bool, r *report.Report) (n NodeRegistration) {
	for _, arg := range argv {
		name, value, hasValue := splitArg(arg)
		last := len(n.KubeletExtraArgs) - 1
		switch {
		case name == taintsFlag && !taintsAreArg:
			n.Taints = taintsOf(value, r)
			continue
		case !hasValue:
			r.Add(cannotCarry(name, `kubeadm would add "=" to a flag that has no value`))
		case last >= 0 && n.KubeletExtraArgs[last].Name == name && n.KubeletExtraArgs[last].Value > value:
			r.Add(cannotCarry(name, "kubeadm would sort the repeats of this flag by value"))
		}
		pair := flags.Pair{Name: name, Value: value}
		if p, altered := installer.AlteredByKubeadm(installer.Arg{Name: name, Value: value}); altered {
			r.Add(p)
		}
		n.KubeletExtraArgs = append(n.KubeletExtraArgs, pair)
	}
	return n
}

func taintsOf(canonical string, r *report.Report) *[]corev1.Taint {
	all := []corev1.Taint{}
	for it := range list.Taints.Items(canonical) {
		if it.Effect == "" {
			r.Add(cannotCarry(taintsFlag, "a placeholder can stand for a taint's key or value, but not for a whole taint"))
		}
		all = append(all, corev1.Taint{Key: it.Key, Value: it.Value, Effect: corev1.TaintEffect(it.Effect)})
	}
	return &all
}

// Flags returns the flags that n gives kubelet. It judges the values as written:
// "foo= bar" is refused as labels, though kubelet would trim it, because kubeadm
// has it split first. Problems have paths such as kubeletExtraArgs[2].
//
// A set cannot say that its taints were an extra argument, beside which kubeadm
// still taints a control-plane Node. To write n back, use [NodeRegistration.Template].
func (n NodeRegistration) Flags() (flags.Set, error) {
	reading := n.registration().Read()
	return parseWords(reading.Words, reading.Problems, "")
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
