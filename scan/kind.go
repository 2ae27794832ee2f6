package scan

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
)

// A kindNode is one node of a kind cluster.
type kindNode struct {
	isFirst bool // it runs kubeadm init, and the others join
	version string
}

// readKindCluster judges the patches of a kind cluster, each alone.
func (s *scanner) readKindCluster(o object) {
	o.name = strings.Replace(o.name, "Cluster", "kind cluster", 1)
	var all []kindNode
	hasFirst := false
	for i, node := range items(o.Get("nodes")) {
		isFirst := !hasFirst && node.Peek("role").Text != "worker"
		hasFirst = hasFirst || isFirst
		all = append(all, kindNode{isFirst: isFirst, version: imageRelease(node.Peek("image").Text)})

		at := o.called("node " + strconv.Itoa(i+1))
		at.version = all[i].version
		s.readKindPatches(node, at, all[i:i+1])
		if labels := node.Get("labels"); len(labels.Children) > 0 {
			s.judge(at.called("labels"), labels.Line, installer.ReadKindLabels(labels))
		}
	}
	if all == nil {
		all = []kindNode{{isFirst: true}}
	}
	if !slices.ContainsFunc(all, func(n kindNode) bool { return n.version != all[0].version }) {
		o.version = all[0].version
	}
	s.readKindPatches(o.Node, o.site, all)

	// Kind's kubeadm.Config copies the cluster's gates into the KubeletConfiguration.
	if gates := o.Get("featureGates"); len(gates.Children) > 0 {
		fields := document.Node{Kind: document.Map, Source: o.Source, Children: []document.Node{gates}}
		s.judge(o.called("featureGates"), gates.Line, installer.Reading{Config: fields})
	}
}

// readKindPatches judges the patches that a cluster or a node has for the given nodes.
func (s *scanner) readKindPatches(owner document.Node, around site, nodes []kindNode) {
	for _, patch := range items(take(owner, "kubeadmConfigPatches")) {
		t := textOf(patch, around)
		if !hasMarker(t.content) {
			continue
		}
		for _, doc := range splitDocuments(t) {
			for _, o := range s.parse(doc) {
				s.readKindPatch(o, nodes)
			}
		}
	}
	for _, patch := range items(take(owner, "kubeadmConfigPatchesJSON6902")) {
		kind, operations := patch.Get("kind"), patch.Get("patch")
		apiVersion := patch.Get("version")
		apiVersion.Key, apiVersion.Text = "apiVersion", patch.Peek("group").Text+"/"+apiVersion.Text
		if !hasMarker(kind.Text + operations.Text) {
			continue
		}
		s.checkApplies(kind.Text, apiVersion.Text, patch.Source, nodes)
		for _, o := range s.parse(textOf(operations, around)) {
			if kind.Text == "KubeletConfiguration" {
				s.judgeConfigPatch(around.called(kind.Text), o.Node)
			} else {
				s.readPatch(o.Node, around, kind)
			}
		}
	}
}

func (s *scanner) readKindPatch(o object, nodes []kindNode) {
	kind, apiVersion := o.Peek("kind").Text, o.Peek("apiVersion").Text
	if kind == "KubeletConfiguration" || len(installer.Mentions(o.Node)) > 0 || o.Get("nodeRegistration").Line > 0 {
		s.checkApplies(kind, apiVersion, o.Source, nodes)
	}
	if kind == "KubeletConfiguration" {
		// Old releases of kind matched a patch by its metadata.
		o.Children = slices.DeleteFunc(o.Children, func(field document.Node) bool { return field.Key == "metadata" })
		s.judgeConfigPatch(o.called(kind), o.Node)
		return
	}
	if !strings.Contains(apiVersion, "/") { // a group alone matches any version
		take(o.Node, "apiVersion")
	}
	o.isPatch = true
	s.readObject(o, neighbours{})
}

// checkApplies warns of a patch that changes nothing on any of the nodes. Kind
// matches a patch by its kind and any apiVersion, and says nothing if none matches.
func (s *scanner) checkApplies(kind, apiVersion string, at kubeletargs.Source, nodes []kindNode) {
	hasFirst := slices.ContainsFunc(nodes, func(n kindNode) bool { return n.isFirst })
	hasOther := slices.ContainsFunc(nodes, func(n kindNode) bool { return !n.isFirst })
	mayMatch := func(n kindNode) bool { return kindMayWrite(apiVersion, s.version(site{version: n.version})) }
	var why string
	switch {
	case kind == "InitConfiguration" && !hasFirst:
		why = "only the first control-plane node runs kubeadm init; write a JoinConfiguration"
	case kind == "JoinConfiguration" && !hasOther:
		why = "the first control-plane node does not join; write an InitConfiguration"
	case kind == "KubeletConfiguration" && !hasFirst:
		why = "kubeadm gives every node the KubeletConfiguration of the first; use a JoinConfiguration's flags"
	case kind == "KubeletConfiguration":
	case kind != "InitConfiguration" && kind != "JoinConfiguration":
		why = "its kind is not InitConfiguration, JoinConfiguration or KubeletConfiguration"
	case !slices.ContainsFunc(nodes, mayMatch):
		why = "kind writes another version of kubeadm's types for this release; leave apiVersion out"
	}
	if why != "" {
		at.Path = ""
		cause := "this patch never applies: " + why
		s.note(kubeletargs.Problem{Code: kubeletargs.Unused, Warning: true, Source: at, Cause: cause})
	}
}

// kindMayWrite reports whether some release of kind writes a version of kubeadm's
// types for a Kubernetes release, as its kubeadm.Config chooses.
func kindMayWrite(apiVersion, release string) bool {
	minor, err := kubelet.ParseRelease(release)
	if err != nil {
		return apiVersion != "kubeadm.k8s.io/v1beta2" // which no known release reads
	}
	switch apiVersion {
	case "kubeadm.k8s.io/v1beta2":
		return minor < 23
	case "kubeadm.k8s.io/v1beta4":
		return minor >= 36
	}
	return true
}
