package kubeadm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// The phases in which kubeadm sets a node up.
const (
	Init = "init"
	Join = "join"
)

// A Phase is kubeadm's configuration for init or join, in its own file or in another installer's object.
type Phase struct {
	Name string // Init, Join, or "" for a nodeRegistration alone
	Node document.Node
	API  API
	// ControlPlane says that the Node is one of the control plane.
	ControlPlane bool

	// Config is the KubeletConfiguration that kubeadm makes the node's file of, or null.
	Config document.Node
	// Cluster is the ClusterConfiguration, or null if that is not seen.
	Cluster document.Node
	// Files are those on the node. Its patches are among them, or else Config is given.
	Files []installer.NodeFile
	// IsWhole says that the cluster has no KubeletConfiguration but Config, and that nothing else
	// configures the node's kubelet.
	IsWhole bool
	// Adjust adds to the reading what the installer above kubeadm does. It may be nil.
	Adjust func(Registration, *installer.Reading)
}

// A Search says where an object has its phases. The zero Search takes them wherever another
// installer's object may have them.
type Search struct {
	At           string // the path, with spaces between its keys, at which they must stand
	ControlPlane bool
}

// In returns the phases of an object, or those of them that the format's option asks for. It
// reports to r the settings that stand where kubeadm would not find them.
func (s Search) In(o installer.Object, r *report.Report) ([]Phase, installer.Findings) {
	f := finder{Search: s, report: r, hasKind: o.Kind() != ""}
	switch o.Kind() {
	case InitKind:
		f.add(Init, o.Root)
	case JoinKind:
		f.add(Join, o.Root)
	default:
		f.search(o.Root, "")
	}

	var wanted []Phase
	for _, phase := range f.phases {
		isOther := (o.Option == Init || o.Option == Join) && phase.Name != "" && phase.Name != o.Option
		switch {
		case isOther:
			f.named = append(f.named, phase.Node)
		case !o.IsPatch || installer.Has(phase.Node, registrationKey):
			phase.ControlPlane = phase.ControlPlane || o.Option == Init // a nodeRegistration alone does not say
			wanted = append(wanted, phase)
		}
	}
	return wanted, installer.Findings{Passed: f.named}
}

type finder struct {
	Search
	report  *report.Report
	hasKind bool
	phases  []Phase
	named   []document.Node // that a problem speaks of
}

func (f *finder) add(name string, n document.Node) {
	if n.Is(f.report, document.Map, document.Null) {
		controlPlane := f.ControlPlane || name == Init || n.Peek("controlPlane").Kind == document.Map
		f.phases = append(f.phases, Phase{Name: name, Node: n, ControlPlane: controlPlane})
	}
}

// search finds the phases under n, whose path in the object is given.
func (f *finder) search(n document.Node, path string) {
	if n.Open && strings.HasPrefix(f.At, path) {
		n.Is(f.report, document.Map) // which warns
	}
	if n.Kind != document.Map {
		return
	}
	if !f.hasKind && installer.Has(n, registrationKey) {
		f.add("", n)
		return
	}
	for field := range n.Fields(f.report) {
		name, isPhase := strings.CutSuffix(field.Key, "Configuration")
		isPhase = isPhase && (name == Init || name == Join)
		switch {
		case isPhase && (f.At == "" || f.At == path):
			f.add(name, field)
		case isPhase:
			cause := "in this kind of object, " + field.Key + " belongs under " + strings.ReplaceAll(f.At, " ", ".")
			f.report.Add(installer.Ignored(field.Source, cause))
			f.named = append(f.named, field)
		case field.Key == "spec" || field.Key == "template" || field.Key == "kubeadmConfigSpec":
			f.ControlPlane = f.ControlPlane || field.Key == "kubeadmConfigSpec" && !f.hasKind
			f.search(field, strings.TrimSpace(path+" "+field.Key))
		case installer.Resembles(field.Key, registrationKey, argsKey, "initConfiguration", "joinConfiguration"),
			f.At != "" && installer.Has(field, registrationKey):
			f.report.Add(misplaced(field))
			f.named = append(f.named, field)
		}
	}
}

func misplaced(field document.Node) kubeletargs.Problem {
	return installer.Ignored(field.Source, "kubeadm finds no flags or taints under this key; they belong under "+
		registrationKey+", at the top of the configuration for init or join")
}

// Read returns the phase, which is one of the object's, as a place.
func (p Phase) Read(o installer.Object) installer.Findings {
	var r report.Report
	n := p.Node.Get(registrationKey)
	found := installer.Findings{Used: []document.Node{n}}
	for field := range p.Node.Fields(&r) {
		isForKubelet := installer.Resembles(field.Key, registrationKey, argsKey) ||
			field.Key == "taints" ||
			installer.Has(field, registrationKey)
		if field.Key != registrationKey && isForKubelet {
			r.Add(misplaced(field))
			found.Used = append(found.Used, field)
		}
	}

	registration := decodeRegistration(o, n, p.API, &r)
	registration.ControlPlane = p.ControlPlane
	registration.Worker = p.Name == Join && !p.ControlPlane
	reading := registration.Read()
	reading.Problems = append(r.Problems(), reading.Problems...)
	if o.IsPatch { // the object that says which platform it is for is not seen
		isForWindows := func(arg Arg) bool { return strings.HasPrefix(arg.Name, "windows-") }
		reading.Windows = reading.Windows || slices.ContainsFunc(registration.Args, isForWindows)
	}
	found.Add(p.addConfig(o, registration, &reading))
	if p.Adjust != nil {
		p.Adjust(registration, &reading)
	}

	site := o.Site
	if p.Node.Key != "" || site.Name == "" {
		site = site.Called(cmp.Or(p.Name, registrationKey))
	}
	isEmpty := n.Kind == document.Null && !r.Failed()
	found.Places = []installer.Place{{Site: site, At: o.LineOf(p.Node), Reading: reading, Format: Format, IsEmpty: isEmpty}}
	return found
}

// WithoutDeletions returns a tree without a merge patch's directives, and without the null
// arguments that delete keys. The API server drops those from a whole object too.
func WithoutDeletions(n document.Node) document.Node {
	return source.Without(n, func(parent, child document.Node) bool {
		return child.Key == "$patch" || parent.Key == argsKey && parent.Kind == document.Map && child.Kind == document.Null
	})
}
