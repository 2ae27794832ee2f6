// Package kind describes kind, which patches the config file that it writes for kubeadm.
package kind

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/installer/kubeadm"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// Installer is kind.
var Installer = installer.Installer{
	Name:  "kind",
	Kinds: []installer.Kind{{Group: "kind.x-k8s.io", Name: "Cluster", IsShared: true, Signs: []string{"kind.x-k8s.io"}, Read: read}},
}

// A node is one of a cluster's.
type node struct {
	isFirst bool // it runs kubeadm init, and the others join
	release string
}

// read reads a cluster's patches, labels and gates, each alone.
func read(o installer.Object, cluster document.Node) installer.Findings {
	o.Name = strings.Replace(o.Name, "Cluster", "kind cluster", 1)
	var found installer.Findings
	var nodes []node
	hasFirst := false
	for i, n := range source.Items(cluster.Get("nodes")) {
		one := o
		one.Site = o.Called("node " + strconv.Itoa(i+1)).ForImage(n.Peek("image").Text)
		isFirst := !hasFirst && n.Peek("role").Text != "worker"
		hasFirst = hasFirst || isFirst
		nodes = append(nodes, node{isFirst: isFirst, release: one.Release})

		found.Add(readPatches(one, n, nodes[i:i+1]))
		if labels := n.Get("labels"); len(labels.Children) > 0 {
			one.Site = one.Called("labels")
			found.Add(one.Place(labels, readLabels(labels)))
		}
	}
	if nodes == nil {
		nodes = []node{{isFirst: true, release: o.Release}}
	}
	if !slices.ContainsFunc(nodes, func(n node) bool { return n.release != nodes[0].release }) {
		o.Release = nodes[0].release
	}
	found.Add(readPatches(o, cluster, nodes))

	// Kind's kubeadm.Config copies the cluster's gates into the KubeletConfiguration.
	if gates := cluster.Get("featureGates"); len(gates.Children) > 0 {
		fields := document.Node{Kind: document.Map, Source: cluster.Source, Children: []document.Node{gates}}
		o.Site = o.Called("featureGates")
		found.Add(o.Place(gates, installer.Reading{Config: fields}))
	}
	return found
}

// readLabels reads a node's labels, which kind gives kubelet as --node-labels.
func readLabels(labels document.Node) installer.Reading {
	var r report.Report
	var words []kubeletargs.Word
	if labels.Is(&r, document.Map) {
		for label := range labels.Items(&r) {
			if label.Is(&r, document.Scalar, document.Null) {
				words = append(words, installer.Argument(installer.LabelsFlag, label.Key+"="+label.Text, label.Source))
			}
		}
	}
	return installer.Reading{Words: words, Problems: r.Problems()}
}

// readPatches hands on the patches that a cluster or a node has for the given nodes.
func readPatches(o installer.Object, owner document.Node, nodes []node) installer.Findings {
	var found installer.Findings
	add := func(patch, text document.Node, header ...document.Node) {
		as := installer.Kind{Read: func(o installer.Object, root document.Node) installer.Findings {
			o.Root.Children = slices.Concat(header, root.Children)
			return readPatch(o, nodes)
		}}
		found.Texts = append(found.Texts, installer.Inner{Site: o.Site, Text: o.Text.In(text), Language: source.YAML, As: &as})
		found.Passed = append(found.Passed, patch)
	}
	for _, patch := range source.Items(owner.Get("kubeadmConfigPatches")) {
		add(patch, patch)
	}
	for _, patch := range source.Items(owner.Get("kubeadmConfigPatchesJSON6902")) {
		kind, apiVersion := patch.Get("kind"), patch.Get("version")
		apiVersion.Key, apiVersion.Text = "apiVersion", patch.Peek("group").Text+"/"+apiVersion.Text
		if isForKubelet(kind.Text) {
			add(patch, patch.Get("patch"), kind, apiVersion)
		}
	}
	return found
}

func isForKubelet(kind string) bool {
	return kind == kubeadm.InitKind || kind == kubeadm.JoinKind || kind == configfile.Kind
}

// readPatch reads what one patch adds.
func readPatch(o installer.Object, nodes []node) installer.Findings {
	isConfig := o.Kind() == configfile.Kind
	if !isConfig && !isForKubelet(o.Kind()) && !installer.Has(o.Root, "nodeRegistration") {
		return installer.Findings{}
	}
	var found installer.Findings
	if why := whyNeverApplied(o, nodes); why != "" && (isConfig || installer.Has(o.Root, "nodeRegistration")) {
		cause := "this patch never applies: " + why
		found.Problems = kubeletargs.Problems{{Code: kubeletargs.Unused, Warning: true, Source: o.LineOf(o.Root), Cause: cause}}
	}
	if isConfig {
		found.Add(kubeadm.ReadConfigPatch(o, o.Root))
		return found
	}
	o.IsPatch = true
	o.Root = source.Without(kubeadm.WithoutDeletions(o.Root), func(_, field document.Node) bool {
		return field.Key == "apiVersion" && !strings.Contains(field.Text, "/") // a group alone matches any version
	})
	found.Add(kubeadm.Read(o, o.Root))
	return found
}

// whyNeverApplied says why a patch changes nothing on any of the nodes, or returns "". Kind
// matches a patch by its kind and any apiVersion, and says nothing if none matches.
func whyNeverApplied(patch installer.Object, nodes []node) string {
	hasFirst := slices.ContainsFunc(nodes, func(n node) bool { return n.isFirst })
	hasOther := slices.ContainsFunc(nodes, func(n node) bool { return !n.isFirst })
	mayMatch := func(n node) bool { return mayWrite(patch.Root.Peek("apiVersion").Text, n.release) }
	switch kind := patch.Kind(); {
	case kind == kubeadm.InitKind && !hasFirst:
		return "only the first control-plane node runs kubeadm init; write a JoinConfiguration"
	case kind == kubeadm.JoinKind && !hasOther:
		return "the first control-plane node does not join; write an InitConfiguration"
	case kind == configfile.Kind && !hasFirst:
		return "kubeadm gives every node the KubeletConfiguration of the first; use a JoinConfiguration's flags"
	case !isForKubelet(kind):
		return "its kind is not InitConfiguration, JoinConfiguration or KubeletConfiguration"
	case kind != configfile.Kind && !slices.ContainsFunc(nodes, mayMatch):
		return "kind writes another version of kubeadm's types for this release; leave apiVersion out"
	}
	return ""
}

// mayWrite reports whether some release of kind writes a version of kubeadm's
// types for a Kubernetes release, as its kubeadm.Config chooses.
func mayWrite(apiVersion, release string) bool {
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
