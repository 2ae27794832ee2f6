// Package kind describes kind, which writes a config file for kubeadm on each node, and patches it.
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

const name, group = "kind", "kind.x-k8s.io"

// Installer is kind.
var Installer = installer.Installer{
	Name:  name,
	Kinds: []installer.Kind{{Group: group, Name: "Cluster", IsShared: true, Signs: []string{group}, Read: read}},
}

// The versions of kubeadm's types that kind writes, which differ in the shape of the extra arguments.
const mapVersion, listVersion = "kubeadm.k8s.io/v1beta3", "kubeadm.k8s.io/v1beta4"

var apis = map[string]kubeadm.API{
	mapVersion:  {Version: "v1beta3", Shape: document.Map},
	listVersion: {Version: "v1beta4", Shape: document.List},
}

// listsSince is the release of Kubernetes from which kind's kubeadm.Config writes the second.
const listsSince = 36

// A cluster is what its nodes share.
type cluster struct {
	installer.Object
	patches []patch
	nodes   []node
	first   node // or the zero node, if all are workers
}

// A node is one of a cluster's.
type node struct {
	installer.Site
	root    document.Node
	patches []patch // its own
	// isFirst says that it runs kubeadm init. The others join.
	isFirst, isWorker bool
}

// phase returns the name and the kind of the document that kubeadm reads on the node.
func (n node) phase() (name, kind string) {
	if n.isFirst {
		return kubeadm.Init, kubeadm.InitKind
	}
	return kubeadm.Join, kubeadm.JoinKind
}

// read reads each of a cluster's nodes as one place, if the cluster gives any kubelet a setting.
func read(o installer.Object, root document.Node) installer.Findings {
	o.Name = strings.Replace(o.Name, "Cluster", "kind cluster", 1)
	found := installer.Findings{Used: []document.Node{root.Get("featureGates")}}
	c := cluster{Object: o, patches: readPatches(o, root, &found)}
	c.nodes = readNodes(o, root, &found)
	if !o.Text.Spend(len(c.nodes) * len(o.Text.Content)) { // since each node goes through all that they share
		return found
	}

	c.warnOfUnused(c.patches, c.nodes, &found)
	for i, n := range c.nodes {
		if n.isFirst {
			c.first = n
		}
		c.warnOfUnused(n.patches, c.nodes[i:i+1], &found)
	}
	if !c.hasSettings() {
		return found
	}
	for _, n := range c.nodes {
		found.Places = append(found.Places, c.placesOf(n)...)
	}
	return found
}

// readNodes returns a cluster's nodes with kind's defaults: there is at least one, and its role is the control plane.
func readNodes(o installer.Object, root document.Node, found *installer.Findings) []node {
	items := source.Items(root.Get("nodes"))
	if len(items) == 0 {
		items = []document.Node{{}}
	}
	nodes := make([]node, len(items))
	hasFirst := false
	for i, item := range items {
		n := node{root: item, isWorker: item.Peek("role").Text == "worker"}
		n.Site = o.Called("node " + strconv.Itoa(i+1)).ForImage(item.Peek("image").Text)
		n.isFirst = !hasFirst && !n.isWorker
		n.patches = readPatches(o, item, found)
		found.Used = append(found.Used, item.Get("labels"))
		hasFirst = hasFirst || n.isFirst
		nodes[i] = n
	}
	return nodes
}

func (c cluster) hasSettings() bool {
	hasOwn := func(n node) bool {
		return len(n.root.Peek("labels").Children) > 0 || slices.ContainsFunc(n.patches, patch.hasSettings)
	}
	hasGates := len(c.Root.Peek("featureGates").Children) > 0
	return hasGates || slices.ContainsFunc(c.patches, patch.hasSettings) || slices.ContainsFunc(c.nodes, hasOwn)
}

// versionsOf returns the versions of kubeadm's types that kind may write for a node.
func versionsOf(n node) []string {
	switch minor, err := kubelet.ParseRelease(n.Release); {
	case err != nil:
		return []string{mapVersion, listVersion}
	case minor < listsSince:
		return []string{mapVersion}
	}
	return []string{listVersion}
}

// placesOf returns a node as a place. If its release is not known, it is judged for each
// version that its patches name or, if they name none, for one that they fit.
func (c cluster) placesOf(n node) (places []installer.Place) {
	_, kind := n.phase()
	var named, fitting []*draft
	for _, version := range versionsOf(n) {
		d := c.patched(n, kind, version, ownRegistration(version))
		namesVersion := func(p patch) bool { return p.kind == kind && p.apiVersion == version }
		if slices.ContainsFunc(c.patches, namesVersion) || slices.ContainsFunc(n.patches, namesVersion) {
			named = append(named, d)
		}
		if fitting == nil || !fitting[0].fits() && d.fits() {
			fitting = []*draft{d}
		}
	}
	if named == nil {
		named = fitting
	}
	for _, d := range named {
		place := c.placeOf(n, d)
		if len(named) > 1 {
			place.Site = place.Called(apis[d.apiVersion].Version)
		}
		places = append(places, place)
	}
	return places
}

// placeOf returns what kubeadm makes of a node's own document, and of the two that it shares from the first node.
func (c cluster) placeOf(n node, own *draft) installer.Place {
	config := c.patched(c.first, configfile.Kind, configfile.APIVersion, ownFields(c.Root))
	shared := c.patched(c.first, "ClusterConfiguration", own.apiVersion, ownCluster(c.Root))
	phase := kubeadm.Phase{
		API: apis[own.apiVersion], ControlPlane: !n.isWorker,
		Node: withoutOwn(own.root), Config: withoutOwn(config.root), Cluster: shared.root,
		IsWhole: own.isKnown() && config.isKnown(),
	}
	phase.Name, _ = n.phase()
	if !shared.isKnown() {
		phase.Cluster = document.Node{}
	}
	o := c.Object
	o.Site = n.Site
	reading := phase.Read(o).Places[0].Reading
	reading.Preset = reading.Preset.With(presetOf(c.Root, own.root, config.root))
	if len(c.nodes) == 1 {
		reading.Preset.DefaultTaints = "" // which kind's action kubeadminit removes again
	}

	labels := readLabels(n.root.Get("labels"), own)
	reading.Words = slices.Concat(labels.Words, reading.Words)
	reading.Problems = slices.Concat(reading.Problems, labels.Problems, own.errors.Problems(), config.errors.Problems())
	reading.Clashes = slices.Concat(reading.Clashes, labels.Clashes, own.losses.Problems(), config.losses.Problems())

	hasOwn := own.size > 0 || len(n.root.Peek("labels").Children) > 0
	return installer.Place{Site: n.Site, At: c.LineOf(n.root), Reading: reading, IsEmpty: !hasOwn}
}

// warnOfUnused warns of each patch that changes nothing on any of the nodes. Kind
// matches a patch by its kind and any apiVersion, and says nothing if none matches.
func (c cluster) warnOfUnused(patches []patch, nodes []node, found *installer.Findings) {
	for _, p := range patches {
		if why := whyNeverApplied(p, nodes); why != "" && p.hasSettings() && !p.isUnknown(c.Text.Mask()) {
			at, cause := c.LineOf(p.body), "this patch never applies: "+why
			warning := kubeletargs.Problem{Code: kubeletargs.Unused, Warning: true, Source: at, Cause: cause}
			found.Problems = append(found.Problems, warning)
		}
	}
}

func whyNeverApplied(p patch, nodes []node) string {
	hasFirst := slices.ContainsFunc(nodes, func(n node) bool { return n.isFirst })
	hasOther := slices.ContainsFunc(nodes, func(n node) bool { return !n.isFirst })
	matches := func(n node) bool {
		_, kind := n.phase()
		return p.kind == kind && slices.ContainsFunc(versionsOf(n), p.matches)
	}
	switch isConfig := p.kind == configfile.Kind; {
	case p.kind == kubeadm.InitKind && !hasFirst:
		return "only the first control-plane node runs kubeadm init; write a JoinConfiguration"
	case p.kind == kubeadm.JoinKind && !hasOther:
		return "the first control-plane node does not join; write an InitConfiguration"
	case isConfig && !hasFirst:
		return "kubeadm gives every node the KubeletConfiguration of the first; use a JoinConfiguration's flags"
	case !isConfig && !isPhase(p.kind):
		return "its kind is not InitConfiguration, JoinConfiguration or KubeletConfiguration"
	case isConfig && !p.matches(configfile.APIVersion):
		return "kind compares all of its apiVersion with " + configfile.APIVersion + "; leave apiVersion out"
	case !isConfig && !slices.ContainsFunc(nodes, matches):
		written := report.Or(versionsOf(nodes[0]))
		return "kind compares all of its apiVersion with the one that it writes, " + written + "; leave apiVersion out"
	}
	return ""
}
