package kubeadm

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// A Registration is the part of kubeadm's NodeRegistrationOptions that reaches kubelet.
type Registration struct {
	Args   []Arg
	Taints *installer.Taints // nil if unset
	// Derived is what its other fields give.
	Derived installer.Reading

	// The Node's role. Of a nodeRegistration alone, neither is known.
	ControlPlane, Worker bool

	// Release is the minor number of kubeadm's, or 0 if that is not known.
	Release int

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

// Read returns what the registration gives kubelet.
func (n Registration) Read() installer.Reading {
	var r, clashes report.Report
	args := n.arguments(&r)
	n.checkOrder(args, &clashes)
	reading := installer.Reading{Words: args, Preset: Preset, Taints: n.Taints}

	extra, hasExtra := n.TaintsArgument()
	hasTaints := n.Taints != nil && len(n.Taints.List) > 0
	switch {
	case n.ControlPlane && n.Taints == nil:
		reading.Preset.DefaultTaints = controlPlaneTaint
	case n.ControlPlane || !hasExtra:
	case hasTaints: // ArgumentsToCommand lets an extra argument replace the one that it makes of the field
		const cause = "as an extra argument this flag makes kubeadm discard the taints field on a worker; move its taints there"
		p := installer.Ignored(extra.Source, cause)
		p.Flag = installer.TaintsFlag
		clashes.Add(p)
		reading.Taints = nil
	case !n.Worker && n.Taints == nil:
		// The Node may be of the control plane, whose taint a list under taints would displace.
		reading.Mark(installer.TaintsFlag, setting.ExtraArgument)
	}
	// Kubeadm's buildKubeletArgsCommon makes a flag of the taints only on a worker, and only of a list that has some.
	reading.Preset.TaintsByAPI = !hasExtra && n.Taints != nil && (n.ControlPlane || !hasTaints)

	reading.Problems = append(r.Problems(), CheckRegisters(args)...)
	reading.Clashes = clashes.Problems()
	reading.Add(n.Derived)
	return reading
}

// TaintsArgument returns the extra argument that gives taints, and whether there is one.
func (n Registration) TaintsArgument() (Arg, bool) { return n.argument(installer.TaintsFlag) }

// argument returns the last extra argument for a flag, and whether there is one.
func (n Registration) argument(flag string) (Arg, bool) {
	for _, arg := range slices.Backward(n.Args) {
		if setting.PlainName(arg.Name) == flag {
			return arg, true
		}
	}
	return Arg{}, false
}

// arguments returns the words that the extra arguments become.
func (n Registration) arguments(r *report.Report) []kubeletargs.Word {
	var words []kubeletargs.Word
	for i := 0; i < len(n.Args) && !r.Full(); i++ {
		arg := n.Args[i]
		if !installer.CheckName(kubeletargs.Word{Text: arg.Name, Source: arg.Source}, "kubeadm", r) {
			continue
		}
		if value, ok := withoutQuotes(arg.Value); ok && !n.Literal {
			words = append(words, installer.Argument(arg.Name, value, arg.Source))
			continue
		}
		if p, isAltered := altered(arg); isAltered {
			r.Add(p)
			continue
		}
		words = append(words, installer.Argument(arg.Name, arg.Value, arg.Source))
	}
	return words
}

// keepsOrderSince is the first release whose ArgumentsToCommand does not sort the extra arguments.
const keepsOrderSince = 35

// checkOrder refuses repeats whose order matters, if kubeadm may sort them.
func (n Registration) checkOrder(words []kubeletargs.Word, r *report.Report) {
	isOpen := map[string]bool{} // by name; how such values sort is not known
	for _, word := range words {
		name, value, _ := installer.CutArgument(word.Text)
		name = setting.PlainName(name)
		isOpen[name] = isOpen[name] || n.Mask.Hides(value)
	}
	if len(isOpen) == len(words) || n.Release >= keepsOrderSince {
		return
	}
	byText := func(a, b kubeletargs.Word) int { return strings.Compare(a.Text, b.Text) }
	asWritten := installer.Reading{Words: words}.Flags(n.Mask)
	asSorted := installer.Reading{Words: slices.SortedFunc(slices.Values(words), byText)}.Flags(n.Mask)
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

// CheckRegisters warns of --register-node=false, since kubeadm's MarkControlPlane and
// AnnotateCRISocket wait for the Node.
func CheckRegisters(words []kubeletargs.Word) kubeletargs.Problems {
	const flag = "register-node"
	for _, word := range slices.Backward(words) {
		name, value, _ := installer.CutArgument(word.Text)
		if setting.PlainName(name) != flag {
			continue
		}
		if registers, err := strconv.ParseBool(value); err != nil || registers {
			return nil
		}
		const cause = "kubeadm waits for the Node, and times out unless something else creates it"
		return kubeletargs.Problems{{Code: kubeletargs.Conflict, Warning: true, Source: word.Source, Flag: flag, Cause: cause}}
	}
	return nil
}
