package installer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// The phases in which kubeadm sets a node up.
const (
	Init = "init"
	Join = "join"
)

const registrationKey = "nodeRegistration"

// A Phase is kubeadm's configuration for init or join, in its own file or in an
// object of Cluster API's.
type Phase struct {
	Name string // Init, Join, or "" for a nodeRegistration alone
	Node document.Node
	API  API

	// ControlPlane says that the Node is one of the control plane.
	ControlPlane bool

	// Mask is what hid the placeholders in Node, if it had any.
	Mask *hole.Mask
}

// kubeadmKinds holds, for each kind of Cluster API's, the path to its phases.
var kubeadmKinds = [...]struct {
	kind, path   string
	controlPlane bool
}{
	{kind: "KubeadmConfig", path: "spec"},
	{kind: "KubeadmConfigTemplate", path: "spec.template.spec"},
	{kind: "KubeadmControlPlane", path: "spec.kubeadmConfigSpec", controlPlane: true},
	{kind: "KubeadmControlPlaneTemplate", path: "spec.template.spec.kubeadmConfigSpec", controlPlane: true},
}

// Phases returns the phases of one object, or of a fragment of one. It reports
// settings that stand where kubeadm would not find them.
func Phases(object document.Node, r *report.Report) []Phase {
	kind := object.Peek("kind").Text
	f := phaseFinder{report: r, object: object}
	switch kind {
	case "InitConfiguration":
		f.add(Init, object)
	case "JoinConfiguration":
		f.add(Join, object)
	default:
		for _, row := range kubeadmKinds {
			if row.kind == kind {
				f.wantPath, f.controlPlane = row.path, row.controlPlane
			}
		}
		f.hasKind = kind != ""
		f.search(object, "")
	}
	return f.phases
}

type phaseFinder struct {
	report       *report.Report
	object       document.Node
	hasKind      bool
	wantPath     string // of the phases, if the kind is known
	controlPlane bool
	phases       []Phase
}

func (f *phaseFinder) add(name string, n document.Node) {
	if !n.Is(f.report, document.Map, document.Null) {
		return
	}
	// Cluster API fills in controlPlane itself for a KubeadmControlPlane's join.
	controlPlane := f.controlPlane || name == Init || n.Peek("controlPlane").Kind == document.Map
	api := apiOf(f.object.Get("apiVersion"), f.report)
	f.phases = append(f.phases, Phase{Name: name, Node: n, API: api, ControlPlane: controlPlane})
}

// search finds the phases under n, whose path in the object is given.
func (f *phaseFinder) search(n document.Node, path string) {
	if n.Kind != document.Map {
		return
	}
	if !f.hasKind && n.Get(registrationKey).Line > 0 {
		f.add("", n)
		return
	}
	for field := range n.Fields(f.report) {
		name, isPhase := strings.CutSuffix(field.Key, "Configuration")
		isPhase = isPhase && (name == Init || name == Join)
		switch {
		case isPhase && (f.wantPath == "" || f.wantPath == path):
			f.add(name, field)
		case isPhase:
			f.report.Add(dropped(field.Source, "in this kind of object, "+field.Key+" belongs under "+f.wantPath))
		case field.Key == "spec" || field.Key == "template" || field.Key == "kubeadmConfigSpec":
			f.controlPlane = f.controlPlane || field.Key == "kubeadmConfigSpec" && !f.hasKind
			f.search(field, strings.TrimPrefix(path+"."+field.Key, "."))
		case resembles(field.Key, registrationKey, "kubeletExtraArgs", "initConfiguration", "joinConfiguration"),
			f.wantPath != "" && field.Get(registrationKey).Line > 0:
			f.report.Add(misplaced(field))
		}
	}
}

func misplaced(field document.Node) kubeletargs.Problem {
	return dropped(field.Source, "kubeadm finds no flags or taints under this key; they belong under "+
		registrationKey+", at the top of the configuration for init or join")
}

// Read returns what the phase gives kubelet.
func (p Phase) Read() Reading {
	var r report.Report
	registration := p.Registration(&r)
	reading := registration.Read()
	reading.Problems = append(r.Problems(), reading.Problems...)
	return reading
}

// Registration decodes the phase's nodeRegistration.
func (p Phase) Registration(r *report.Report) Registration {
	for field := range p.Node.Fields(r) {
		isForKubelet := resembles(field.Key, registrationKey, "kubeletExtraArgs") ||
			field.Key == "taints" ||
			field.Get(registrationKey).Line > 0
		if field.Key != registrationKey && isForKubelet {
			r.Add(misplaced(field))
		}
	}
	registration := DecodeRegistration(p.Node.Get(registrationKey), p.API, r)
	registration.Mask = p.Mask
	registration.ControlPlane = p.ControlPlane
	registration.Worker = p.Name == Join && !p.ControlPlane
	if folder := p.Node.Get("patches", "directory"); folder.Text != "" {
		registration.Patches = kubeletargs.Word{Text: folder.Text, Source: folder.Source}
	}
	return registration
}

// ReadKubeadm reads a nodeRegistration alone, or wherever it stands in kubeadm's
// config file or in Cluster API's objects. The phase is Init, Join or "" for both.
// All that it finds must give kubelet the same.
func ReadKubeadm(text, phase string) Reading { return readPhases(text, phase, "kubeadm") }

// ReadClusterAPI is [ReadKubeadm] for text that passes clusterctl, and that must
// keep to Cluster API's limits.
func ReadClusterAPI(text, phase string) Reading { return readPhases(text, phase, clusterAPI) }

const clusterAPI = "cluster-api"

func readPhases(text, wanted, format string) Reading {
	documents, err := document.ParseYAML(text)
	if err != nil {
		return failed(err)
	}
	var r report.Report
	var phases []Phase
	var config document.Node
	for _, object := range Objects(documents, &r) {
		if object.Peek("kind").Text == configfile.Kind && config.Kind == document.Null {
			config = object
			continue
		}
		if p, isMisspelt := MisspeltKind(object, "kubelet.config.k8s.io", configfile.Kind); isMisspelt {
			r.Add(p)
		}
		found := Phases(object, &r)
		warnOfOthers(object, found, &r)
		phases = append(phases, found...)
	}
	phases = slices.DeleteFunc(phases, func(p Phase) bool { return wanted != "" && p.Name != "" && p.Name != wanted })
	if len(phases) == 0 && config.Kind == document.Null {
		if wanted == "" {
			wanted = "init or join"
		}
		cause := "there is no nodeRegistration, and no configuration for " + wanted
		r.Add(kubeletargs.Problem{Code: kubeletargs.Unresolved, Cause: cause})
	}

	first := Reading{Preset: KubeadmPreset}
	var firstNode document.Node
	var own []kubeletargs.Word
	for i := 0; i < len(phases) && !r.Full(); i++ {
		phases[i].ControlPlane = phases[i].ControlPlane || wanted == Init // a nodeRegistration alone does not say
		reading := readPhase(phases[i], format, &r)
		own = append(own, reading.Preset.Derived...)
		switch node := phases[i].Node.Get(registrationKey); {
		case i == 0 || firstNode.Kind == document.Null && node.Kind != document.Null:
			first, firstNode = reading, node
		case node.Kind != document.Null && !first.givesTheSame(reading):
			cause := fmt.Sprintf("this nodeRegistration differs from that on line %d; "+
				"read one object, and choose with %s=init or %[2]s=join", firstNode.Line, format)
			r.Add(kubeletargs.Problem{Code: kubeletargs.Unresolved, Source: node.Source, Cause: cause})
		}
	}
	first.Preset.Derived, first.Problems = own, r.Problems()
	first.Config = config
	return first
}

// readPhase reads a phase for a format, and adds its problems to r.
func readPhase(p Phase, format string, r *report.Report) Reading {
	if format == clusterAPI && p.API == (API{}) {
		p.API.Limited = true
	}
	registration := p.Registration(r)
	if format == clusterAPI {
		registration.Args = slices.DeleteFunc(registration.Args, func(arg Arg) bool {
			problem, altered := AlteredByClusterctl(arg)
			if altered {
				r.Add(problem)
			}
			return altered
		})
	}
	reading := registration.Read()
	for _, problem := range reading.Problems {
		r.Add(problem)
	}
	return reading
}

// Objects returns the documents, with each list of objects replaced by its items.
func Objects(documents []document.Node, r *report.Report) []document.Node {
	var objects []document.Node
	for _, doc := range documents {
		if items := doc.Get("items"); items.Kind == document.List {
			objects = slices.AppendSeq(objects, items.Items(r))
		} else {
			objects = append(objects, doc)
		}
	}
	return objects
}

// warnOfOthers names the settings of an object that lie outside its phases, as in a
// second KubeletConfiguration, a ClusterClass's patches or the files that a node is given.
func warnOfOthers(object document.Node, phases []Phase, r *report.Report) {
	if r.Failed() {
		return
	}
	read := map[int]bool{}
	for _, p := range phases {
		read[p.Node.Get(registrationKey, "kubeletExtraArgs").Line] = true
	}
	for _, n := range Mentions(object) {
		if !read[n.Line] {
			r.Add(NotJudged(n.Source, "this may configure kubelet too, and only nodeRegistration was read"))
		}
	}
}
