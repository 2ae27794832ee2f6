package installer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// A Registration is the part of kubeadm's NodeRegistrationOptions that reaches kubelet.
type Registration struct {
	API    API
	At     kubeletargs.Source
	Args   []Arg
	Taints *Taints // nil if unset
	Own    []kubeletargs.Word

	// Patches is the folder from which kubeadm patches kubelet's config file, if any.
	Patches kubeletargs.Word

	// The Node's role. Of a nodeRegistration alone, neither is known.
	ControlPlane, Worker bool

	Windows bool

	// Literal says that a program built the values, so that a quote in one is a
	// mistake, even if systemd would remove it.
	Literal bool

	// Mask is what hid the placeholders in the values, if they had any.
	Mask *hole.Mask
}

// An Arg is one of kubeletExtraArgs.
type Arg struct {
	Name, Value string
	kubeletargs.Source
}

// Taints is a list of taints, and where it and each of them was written.
type Taints struct {
	List   []corev1.Taint
	Places []kubeletargs.Source
	At     kubeletargs.Source
}

// Read returns what the registration gives kubelet.
func (n Registration) Read() Reading {
	var r report.Report
	if n.API.Limited {
		n.CheckLimits(&r)
	}
	if n.Patches.Text != "" {
		r.Add(NotJudged(n.Patches.Source, "kubeadm patches kubelet's config file from this folder, which was not read"))
	}
	args := n.arguments(&r)
	n.checkOrder(args, &r)
	reading := Reading{Words: args, Preset: KubeadmPreset, Taints: n.Taints, Windows: n.Windows}
	reading.Preset.Derived = n.Own
	if n.ControlPlane && n.Taints == nil {
		reading.Preset.DefaultTaints = controlPlaneTaint
	}

	extra := slices.IndexFunc(args, func(w kubeletargs.Word) bool {
		name, _, _ := cutArgument(w.Text)
		return setting.PlainName(name) == taintsFlag
	})
	// Kubeadm's buildKubeletArgsCommon makes a flag of the taints only on a worker, and only of a list that has some.
	reading.Preset.TaintsByAPI = extra < 0 && n.Taints != nil && (n.ControlPlane || len(n.Taints.List) == 0)
	if extra >= 0 && !n.ControlPlane {
		n.checkTaintsArgument(args[extra], &r)
	}
	if extra >= 0 && !n.ControlPlane && !n.Worker && n.Taints == nil {
		// The Node may be of the control plane, whose taint a list under taints would displace.
		reading.mark(taintsFlag, setting.ExtraArgument)
	}
	reading.Problems = append(r.Problems(), checkRegisters(args)...)
	return reading
}

// checkTaintsArgument reports what a worker loses to an extra argument, since
// kubeadm's ArgumentsToCommand lets that replace the argument that it makes of the
// field.
func (n Registration) checkTaintsArgument(arg kubeletargs.Word, r *report.Report) {
	p := kubeletargs.Problem{Code: kubeletargs.Dropped, Source: arg.Source, Flag: taintsFlag}
	if n.Taints != nil && len(n.Taints.List) > 0 {
		p.Cause = "as an extra argument this flag makes kubeadm discard the taints field on a worker; move its taints there"
		r.Add(p)
		return
	}
	const uninitialized = "node.cluster.x-k8s.io/uninitialized"
	if n.API.ClusterAPI && n.Worker && !strings.Contains(arg.Text, uninitialized) {
		p.Warning = true
		p.Cause = "as an extra argument this flag discards the taint " + uninitialized +
			", which Cluster API adds to the taints field; move its taints there"
		r.Add(p)
	}
}

// arguments returns the words that the extra arguments become.
func (n Registration) arguments(r *report.Report) []kubeletargs.Word {
	var words []kubeletargs.Word
	for i := 0; i < len(n.Args) && !r.Full(); i++ {
		arg := n.Args[i]
		if !checkName(arg, "kubeadm", r) {
			continue
		}
		if value, ok := withoutQuotes(arg.Value); ok && !n.Literal {
			words = append(words, argument(arg.Name, value, arg.Source))
			continue
		}
		if p, altered := AlteredByKubeadm(arg); altered {
			r.Add(p)
			continue
		}
		words = append(words, argument(arg.Name, arg.Value, arg.Source))
	}
	return words
}

// checkName reports whether an installer can make --name=value of an argument's name.
func checkName(arg Arg, installer string, r *report.Report) bool {
	if arg.Name != "" && arg.Name[0] != '-' && !strings.Contains(arg.Name, "=") {
		return true
	}
	name, _, _ := cutArgument(arg.Name)
	r.Add(kubeletargs.Problem{
		Code:   kubeletargs.Syntax,
		Source: arg.Source,
		Cause:  installer + ` writes --name=value, so a name must not be empty or have dashes or "=" of its own`,
		Fix:    setting.Lookup(setting.PlainName(name)).Setting.FlagName(),
	})
	return false
}

// checkOrder refuses repeats whose order matters, since kubeadm's ArgumentsToCommand sorts them.
func (n Registration) checkOrder(words []kubeletargs.Word, r *report.Report) {
	isOpen := map[string]bool{} // by name; how such values sort is not known
	for _, word := range words {
		name, value, _ := cutArgument(word.Text)
		name = setting.PlainName(name)
		isOpen[name] = isOpen[name] || n.Mask.Hides(value)
	}
	if len(isOpen) == len(words) {
		return
	}
	byText := func(a, b kubeletargs.Word) int { return strings.Compare(a.Text, b.Text) }
	asWritten := Reading{Words: words}.Flags(n.Mask)
	asSorted := Reading{Words: slices.SortedFunc(slices.Values(words), byText)}.Flags(n.Mask)
	if asWritten.Err() != nil {
		return
	}
	for _, g := range asWritten.Given() {
		if sorted := asSorted.Find(g.Name); !isOpen[g.Name] && (sorted == nil || !g.Same(sorted)) {
			r.Add(g.Locate(kubeletargs.Problem{
				Code:  kubeletargs.Dropped,
				Cause: "kubeadm up to 1.34 sorts the repeats of a flag by value, which changes what they come to; give the flag once",
			}))
		}
	}
}

// checkRegisters warns of --register-node=false among the words.
func checkRegisters(words []kubeletargs.Word) kubeletargs.Problems {
	for _, word := range slices.Backward(words) {
		name, value, _ := cutArgument(word.Text)
		if strings.ReplaceAll(name, "_", "-") != "register-node" {
			continue
		}
		if registers, err := strconv.ParseBool(value); err == nil && !registers {
			return kubeletargs.Problems{NeverRegisters(word.Source)}
		}
		break
	}
	return nil
}

// NeverRegisters returns the warning for --register-node=false under kubeadm, whose
// MarkControlPlane and AnnotateCRISocket wait for the Node.
func NeverRegisters(at kubeletargs.Source) kubeletargs.Problem {
	return kubeletargs.Problem{
		Code:    kubeletargs.Conflict,
		Warning: true,
		Source:  at,
		Flag:    "register-node",
		Cause:   "kubeadm waits for the Node, and times out unless something else creates it",
	}
}

// CheckLimits applies the validation of Cluster API's v1beta2 schema.
func (n Registration) CheckLimits(r *report.Report) {
	const maxItems, maxName, maxValue = 100, 256, 1024
	refuse := func(at kubeletargs.Source, flag, format string, args ...any) {
		cause := "Cluster API allows " + fmt.Sprintf(format, args...)
		r.Add(kubeletargs.Problem{Code: kubeletargs.CannotCarry, Source: at, Flag: flag, Cause: cause})
	}
	if n.Taints != nil && len(n.Taints.List) > maxItems {
		refuse(n.Taints.At, taintsFlag, "%d taints, and there are %d", maxItems, len(n.Taints.List))
	}
	seen := map[string]bool{}
	for i, arg := range n.Args {
		switch length := utf8.RuneCountInString(arg.Value); {
		case i == maxItems:
			refuse(arg.Source, arg.Name, "%d extra arguments, and there are %d", maxItems, len(n.Args))
			return
		case seen[arg.Name]:
			refuse(arg.Source, arg.Name, "each name once, and this flag takes several arguments")
		case len(arg.Name) > maxName:
			refuse(arg.Source, arg.Name, "%d characters in a name", maxName)
		case length > maxValue:
			refuse(arg.Source, arg.Name, "%d characters in a value, and this one has %d", maxValue, length)
		}
		seen[arg.Name] = true
	}
}
