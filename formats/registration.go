package formats

import (
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/systemd"
	"github.com/kubeletargs/kubeletargs/taints"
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
		n.checkLimits(&problems, builtSources)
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
		if p, altered := alteredByKubeadm(pair); altered {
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

// alteredByKubeadm returns the problem of a pair that would not reach kubelet as it is.
func alteredByKubeadm(pair flags.Pair) (kubeletargs.Problem, bool) {
	p := cannotCarry(pair.Name, "")
	if p.Offset = indexJinja(pair.Value); p.Offset >= 0 {
		p.Cause = "cloud-init would evaluate the " + report.Quote(pair.Value[p.Offset:][:2]) + " in the value as Jinja, which only a formats.Template may hold"
	} else if survivesKubeadm(pair.Value) {
		return p, false
	} else {
		p.Offset = sort.Search(len(pair.Value), func(i int) bool {
			_, size := utf8.DecodeRuneInString(pair.Value[i:])
			return !survivesKubeadm(strings.ToValidUTF8(pair.Value[:i+size], ""))
		})
		p.Cause = "kubeadm does not quote values, so systemd would split or change this one at " + report.Char(pair.Value[p.Offset:])
	}
	if !report.SecretFlag(pair.Name) && !report.Secret(pair.Value) {
		p.Text = pair.Value
		// What was meant may show once systemd has removed quotes, and kubelet spaces.
		pair.Value = strings.NewReplacer(`"`, "", "'", "").Replace(pair.Value)
		if set, err := flags.FromPairs([]flags.Pair{pair}); err == nil {
			if fix, _ := set.Get(pair.Name); survivesKubeadm(fix) && indexJinja(fix) < 0 {
				p.Fix = fix
			}
		}
	}
	return p, true
}

// survivesKubeadm does as kubeadm does, which is to put all flags in one Go string
// literal in an environment file, and reads that as systemd does.
func survivesKubeadm(value string) bool {
	word := "=" + value
	words, err := systemd.ParseEnvironmentFile("V", "V="+strconv.Quote(word))
	return err == nil && len(words) == 1 && words[0].Text == word
}

// sources says where the parts of a registration were written.
type sources struct {
	arg, taint func(i int) kubeletargs.Source
	taints     kubeletargs.Source
}

var (
	builtSources = sources{arg: nowhere, taint: nowhere}
	fieldSources = sources{arg: argField, taint: taintField, taints: kubeletargs.Source{Path: "taints"}}
)

func nowhere(int) kubeletargs.Source { return kubeletargs.Source{} }
func argField(i int) kubeletargs.Source {
	return kubeletargs.Source{Path: "kubeletExtraArgs" + report.Index(i).Path}
}
func taintField(i int) kubeletargs.Source {
	return kubeletargs.Source{Path: "taints" + report.Index(i).Path}
}

// checkLimits applies the validation of Cluster API's v1beta2 schema.
func (n NodeRegistration) checkLimits(r *report.Report, at sources) {
	const maxItems, maxName, maxValue = 100, 256, 1024
	refuse := func(source kubeletargs.Source, flag, format string, args ...any) {
		p := cannotCarry(flag, "Cluster API allows "+fmt.Sprintf(format, args...))
		p.Source = source
		r.Add(p)
	}
	if n.Taints != nil && len(*n.Taints) > maxItems {
		refuse(at.taints, taintsFlag, "%d taints, and there are %d", maxItems, len(*n.Taints))
	}
	seen := map[string]bool{}
	for i, pair := range n.KubeletExtraArgs {
		switch length := utf8.RuneCountInString(pair.Value); {
		case i == maxItems:
			refuse(at.arg(i), pair.Name, "%d extra arguments, and there are %d", maxItems, len(n.KubeletExtraArgs))
			return
		case seen[pair.Name]:
			refuse(at.arg(i), pair.Name, "each name once, and this flag takes several arguments")
		case len(pair.Name) > maxName:
			refuse(at.arg(i), pair.Name, "%d characters in a name", maxName)
		case length > maxValue:
			refuse(at.arg(i), pair.Name, "%d characters in a value, and this one has %d", maxValue, length)
		}
		seen[pair.Name] = true
	}
}

// Flags returns the flags that n gives kubelet. It judges the values as written:
// "foo= bar" is refused as labels, though kubelet would trim it, because kubeadm
// has it split first. Problems have paths such as kubeletExtraArgs[2].
//
// A set cannot say that its taints were an extra argument, beside which kubeadm
// still taints a control-plane Node. To write n back, use [NodeRegistration.Template].
func (n NodeRegistration) Flags() (flags.Set, error) {
	var r report.Report
	words := n.words(&r, fieldSources)
	return parseWords(words, r.Problems(), "")
}

func (n NodeRegistration) words(r *report.Report, at sources) []kubeletargs.Word {
	var words []kubeletargs.Word
	if n.Taints != nil {
		list, err := taints.FromAPIPointer(n.Taints)
		for _, p := range kubeletargs.ProblemsOf(err) {
			var i int
			if _, err := fmt.Sscanf(p.Path, "[%d]", &i); err == nil {
				p.Source = at.taint(i)
			} else {
				p.Source = at.taints
			}
			r.Add(p)
		}
		if err == nil {
			words = append(words, kubeletargs.Word{Text: "--" + taintsFlag + "=" + list.String(), Source: at.taints})
		}
	}
	first, seen, repeats := len(words), map[string]bool{}, false
	for i := 0; i < len(n.KubeletExtraArgs) && !r.Full(); i++ {
		pair := n.KubeletExtraArgs[i]
		p, refused := alteredByKubeadm(pair)
		switch {
		case pair.Name == "" || pair.Name[0] == '-' || strings.Contains(pair.Name, "="):
			name, _, _ := splitArg(pair.Name)
			p, refused = kubeletargs.Problem{Code: kubeletargs.Syntax, Fix: strings.TrimLeft(name, "-"),
				Cause: `kubeadm writes --name=value, so a name must not be empty or have dashes or "=" of its own`}, true
		case pair.Name == taintsFlag && n.Taints != nil && len(*n.Taints) > 0:
			p, refused = kubeletargs.Problem{Code: kubeletargs.Dropped, Flag: taintsFlag,
				Cause: "as an extra argument this flag makes kubeadm discard the taints field on a worker; move its taints there"}, true
		}
		if p.Source = at.arg(i); refused {
			r.Add(p)
			continue
		}
		name := chars.Fold(pair.Name)
		repeats, seen[name] = repeats || seen[name], true
		words = append(words, kubeletargs.Word{Text: "--" + pair.Name + "=" + pair.Value, Source: p.Source})
	}
	if repeats {
		checkOrder(words[first:], r)
	}
	return words
}

// checkOrder refuses repeats whose order matters, since only some releases of kubeadm keep it.
func checkOrder(words []kubeletargs.Word, r *report.Report) {
	asWritten, err := flags.ParseWords(words)
	if err != nil {
		return
	}
	asSorted, _ := flags.ParseWords(slices.SortedFunc(slices.Values(words), func(a, b kubeletargs.Word) int { return strings.Compare(a.Text, b.Text) }))
	var names []string
	for _, c := range flags.Diff(asWritten, asSorted) {
		names = append(names, c.Flag)
	}
	for _, p := range kubeletargs.ProblemsOf(asWritten.Forbid(names...)) { // which finds where each was written
		p.Code, p.Cause = kubeletargs.Dropped, "kubeadm up to 1.34 sorts the repeats of a flag by value, which changes what they come to; give the flag once"
		r.Add(p)
	}
}
