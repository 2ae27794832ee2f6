package installer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/taints"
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

const controlPlaneTaint = "node-role.kubernetes.io/control-plane=:NoSchedule"

// Read returns what the registration gives kubelet.
func (n Registration) Read() Reading {
	var r report.Report
	if n.API.Limited {
		n.CheckLimits(&r)
	}
	if n.Patches.Text != "" {
		r.Add(NotJudged(n.Patches.Source, "kubeadm patches kubelet's config file from this folder, which was not read"))
	}
	reading := Reading{Own: n.Own, Windows: n.Windows}
	fromField, ok := n.taintsField(&r)
	args := n.arguments(&r)
	checkOrder(args, &r)

	extra := slices.IndexFunc(args, func(w kubeletargs.Word) bool { return strings.HasPrefix(w.Text, "--"+taintsFlag+"=") })
	if extra >= 0 && n.ControlPlane {
		args[extra] = withNodeTaints(args[extra], fromField)
		ok = false
	}
	if extra >= 0 && !n.ControlPlane {
		ok = n.checkTaintsArgument(args[extra], &r) && ok
	}
	if extra < 0 && n.ControlPlane && n.Taints == nil {
		reading.Implied = []kubeletargs.Word{argument(taintsFlag, controlPlaneTaint, n.At)}
	}
	if ok {
		reading.Words = append(reading.Words, argument(taintsFlag, fromField.String(), n.Taints.At))
	}
	reading.Words = append(reading.Words, args...)
	reading.Problems = append(r.Problems(), checkRegisters(args)...)
	return reading
}

// taintsField returns the list under taints, and whether there is a valid one.
func (n Registration) taintsField(r *report.Report) (taints.List, bool) {
	if n.Taints == nil {
		return taints.List{}, false
	}
	list, err := taints.FromAPIPointer(&n.Taints.List)
	if err == nil {
		return list, true
	}
	places := map[string]kubeletargs.Source{}
	for i, at := range n.Taints.Places {
		places[report.Index(i).Path] = at
	}
	for _, p := range kubeletargs.ProblemsOf(err) {
		index, _, _ := strings.Cut(p.Path, ".")
		p.Source = n.Taints.At
		if at, ok := places[index]; ok {
			p.Source = at
		}
		r.Add(p)
	}
	return taints.List{}, false
}

// withNodeTaints adds to a control-plane Node's extra argument the taints that
// kubeadm's MarkControlPlane adds through the API: those of the field or, if that
// is unset, the control-plane taint. Written back, the argument would replace them.
func withNodeTaints(arg kubeletargs.Word, field taints.List) kubeletargs.Word {
	if field.IsZero() {
		field = taints.MustParseList(controlPlaneTaint)
	}
	_, value, _ := cutArgument(arg.Text)
	list, err := taints.ParseList(value)
	if err != nil {
		return arg // whose parsing will say why
	}
	return argument(taintsFlag, field.Merge(list).String(), arg.Source)
}

// checkTaintsArgument reports what a worker loses to an extra argument, since
// kubeadm's ArgumentsToCommand lets that replace the argument that it makes of the
// field. It returns whether the field is empty.
func (n Registration) checkTaintsArgument(arg kubeletargs.Word, r *report.Report) bool {
	p := kubeletargs.Problem{Code: kubeletargs.Dropped, Source: arg.Source, Flag: taintsFlag}
	if n.Taints != nil && len(n.Taints.List) > 0 {
		p.Cause = "as an extra argument this flag makes kubeadm discard the taints field on a worker; move its taints there"
		r.Add(p)
		return false
	}
	const uninitialized = "node.cluster.x-k8s.io/uninitialized"
	if n.API.ClusterAPI && n.Worker && !strings.Contains(arg.Text, uninitialized) {
		p.Warning = true
		p.Cause = "as an extra argument this flag discards the taint " + uninitialized +
			", which Cluster API adds to the taints field; move its taints there"
		r.Add(p)
	}
	return true
}

// arguments returns the words that the extra arguments become.
func (n Registration) arguments(r *report.Report) []kubeletargs.Word {
	var words []kubeletargs.Word
	for i := 0; i < len(n.Args) && !r.Full(); i++ {
		arg := n.Args[i]
		if arg.Name == "" || arg.Name[0] == '-' || strings.Contains(arg.Name, "=") {
			name, _, _ := cutArgument(arg.Name)
			r.Add(kubeletargs.Problem{
				Code:   kubeletargs.Syntax,
				Source: arg.Source,
				Cause:  `kubeadm writes --name=value, so a name must not be empty or have dashes or "=" of its own`,
				Fix:    strings.TrimLeft(name, "-"),
			})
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

// checkOrder refuses repeats whose order matters, since kubeadm's ArgumentsToCommand sorts them.
func checkOrder(words []kubeletargs.Word, r *report.Report) {
	last := map[string]kubeletargs.Source{}
	for _, word := range words {
		name, _, _ := cutArgument(word.Text)
		last[chars.Fold(name)] = word.Source
	}
	if len(last) == len(words) {
		return
	}
	asWritten, err := flags.ParseWords(words)
	if err != nil {
		return
	}
	byText := func(a, b kubeletargs.Word) int { return strings.Compare(a.Text, b.Text) }
	asSorted, _ := flags.ParseWords(slices.SortedFunc(slices.Values(words), byText))
	reported := map[string]bool{}
	for _, change := range flags.Diff(asWritten, asSorted) {
		if reported[change.Flag] {
			continue
		}
		reported[change.Flag] = true
		r.Add(kubeletargs.Problem{
			Code:   kubeletargs.Dropped,
			Source: last[chars.Fold(change.Flag)],
			Flag:   change.Flag,
			Cause:  "kubeadm up to 1.34 sorts the repeats of a flag by value, which changes what they come to; give the flag once",
		})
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
