package scan

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
)

// neighbours holds what the objects of one text say about each other.
type neighbours struct {
	versions       map[reference][]string // of the machines that refer to each bootstrap object
	kubeadmVersion string                 // of a ClusterConfiguration
	config         document.Node          // the one KubeletConfiguration
	hasPhase       bool                   // of kubeadm's, which is judged over that
}

// A reference names an object. Cluster API looks for it in the namespace of the one that refers to it.
type reference struct{ namespace, kind, name string }

// referenceFrom returns the reference that an object makes with a kind and a name.
func (s *scanner) referenceFrom(o object, kind, name document.Node) reference {
	namespace := o.Peek("metadata", "namespace")
	return reference{namespace: s.show(namespace.Text), kind: kind.Text, name: s.show(name.Text)}
}

// readForEachVersion judges an object for the release of each machine that refers to
// it. Pools that share a template have different ones during an upgrade.
func (s *scanner) readForEachVersion(o object, n neighbours) {
	versions := n.versions[s.referenceFrom(o, o.Peek("kind"), o.Peek("metadata", "name"))]
	if len(versions) == 0 || s.options.Target.Version != "" {
		s.readObject(o, n)
		return
	}
	for i, version := range versions {
		one := o
		if i < len(versions)-1 {
			one.Node = clone(o.Node) // since reading takes it apart
		}
		one.version = version
		s.readObject(one, n)
	}
}

func (s *scanner) neighboursOf(objects []object) neighbours {
	n := neighbours{versions: map[reference][]string{}}
	var configs []object
	phases := map[string]int{}
	for _, o := range objects {
		switch o.Peek("kind").Text {
		case "Machine":
			s.addMachine(n, o, o.Peek("spec"))
		case "MachineDeployment", "MachinePool":
			s.addMachine(n, o, o.Peek("spec", "template", "spec"))
		case "ClusterConfiguration":
			n.kubeadmVersion = release(o.Peek("kubernetesVersion").Text)
		case "KubeletConfiguration":
			n.config = o.Node
			configs = append(configs, o)
		case "InitConfiguration", "JoinConfiguration":
			n.hasPhase = true
			phases[o.Peek("kind").Text]++
		}
	}
	if len(configs) < 2 {
		return n
	}
	// Kubeadm's SplitConfigDocuments refuses a repeated kind. If a phase is repeated too, these are several files in one.
	if n.hasPhase && phases["InitConfiguration"] < 2 && phases["JoinConfiguration"] < 2 {
		const cause = "kubeadm refuses a file with a second KubeletConfiguration"
		s.note(kubeletargs.Problem{Code: kubeletargs.Duplicate, Source: configs[1].Source, Cause: cause})
	}
	n.config, n.hasPhase = document.Node{}, false
	return n
}

// addMachine notes a machine's release for the bootstrap object that it refers to.
func (s *scanner) addMachine(n neighbours, o object, spec document.Node) {
	const most = 10 // releases for one object; each is a pass over it
	configRef := spec.Peek("bootstrap", "configRef")
	ref := s.referenceFrom(o, configRef.Peek("kind"), configRef.Peek("name"))
	version := release(spec.Peek("version").Text)
	known := n.versions[ref]
	if ref.kind != "" && version != "" && !slices.Contains(known, version) && len(known) < most {
		n.versions[ref] = append(known, version)
	}
}

// release returns the "1.34" of a version such as "v1.34.3+rke2r1", or "" if it is none.
func release(version string) string {
	if !strings.Contains(version, "1.") { // as most are missing or unknown, and an error is costly
		return ""
	}
	minor, err := kubelet.ParseRelease(version)
	if err != nil {
		return ""
	}
	return kubelet.ReleaseName(minor)
}

// imageRelease returns the release in an image's tag, or "".
func imageRelease(image string) string {
	name, _, _ := strings.Cut(image, "@")
	return release(name[strings.LastIndexByte(name, ':')+1:])
}
