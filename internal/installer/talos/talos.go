// Package talos describes Talos Linux, with talhelper and Talos's providers for Cluster API.
//
// A file does not say which release of Talos it is for, and is mostly one patch among several.
// So a problem that another release or another patch would mend is at most a warning.
package talos

import (
	"slices"

	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/installer/clusterapi"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

const name = "Talos"

// The documents that take the place of parts of the machine config, from Talos 1.14 on.
const (
	version         = "v1alpha1"
	kubeletKind     = "KubeletConfig"
	nodeKind        = "KubeNodeConfig"
	networkKind     = "KubeNetworkConfig"
	credentialsKind = "KubeCredentialProviderConfig"
)

var newerKinds = []string{kubeletKind, nodeKind, networkKind, credentialsKind}

// Talos fills in no placeholder, so talhelper, Terraform or envsubst must, whatever the file's name.
var fills = installer.Always(installer.Fills{BeforeParsing: source.Template, InValues: source.BareVariables})

// Installer is Talos.
var Installer = installer.Installer{
	Name: name,
	Kinds: []installer.Kind{
		{Is: isMachineConfig, Signs: []string{"machine:", `"machine":`, labelsKey, taintsKey}, Fills: fills, Read: readMachineConfig},
		{Group: version, Name: kubeletKind, IsShared: true, Fills: fills, Read: readKubeletConfig},
		{Group: version, Name: nodeKind, IsShared: true, Fills: fills, Read: readNodeConfig},
		// What it holds has the signs of a machine config.
		{Is: isTalhelpers, Signs: installer.NoSigns, Release: "kubernetesVersion", Fills: fills, Read: readTalhelpers},
		// This only names a release for the patches within it.
		{
			Group: clusterapi.ControlPlaneGroup, Name: "TalosControlPlane", Signs: installer.NoSigns,
			Release: "spec version", Fills: clusterapi.Clusterctl,
		},
	},
	Keys:   []string{"kubelet extraArgs", "kubelet extraConfig"},
	Relate: asOneMachine,
}

func isMachineConfig(o installer.Object) bool {
	return o.Kind() == "" && o.Root.Peek("machine").Kind == document.Map
}

func isOfMachine(o installer.Object) bool {
	isNewer := o.Group() == version && slices.Contains(newerKinds, o.Kind())
	return o.Err == nil && (isNewer || isMachineConfig(o))
}

// asOneMachine gives each of a machine's documents the others. If a kind is repeated, the text is for several machines.
func asOneMachine(objects []installer.Object) []installer.Object {
	var indexes []int
	hasKind := map[string]bool{}
	for i, o := range objects {
		if !isOfMachine(o) {
			continue
		}
		if hasKind[o.Kind()] {
			return objects
		}
		hasKind[o.Kind()] = true
		indexes = append(indexes, i)
	}
	related := slices.Clone(objects)
	for _, i := range indexes {
		for _, other := range indexes {
			if other != i {
				related[i].With = append(related[i].With, objects[other])
			}
		}
	}
	return related
}

func readMachineConfig(o installer.Object, root document.Node) installer.Findings {
	m, found := machineOf(o)
	o.Site = m.Called("Talos machine config")
	if installer.Has(root, "machine kubelet") {
		found.Add(m.readKubelet(o, "machine kubelet", installer.Row{Path: "extraConfig", Shape: fields}))
	}
	m.addNode(&found, o, m.config.Get("machine", labelsKey), m.config.Get("machine", taintsKey))
	if len(found.Places) == 0 && m.isWhole && !slices.Contains(m.newerKinds, kubeletKind) {
		found.Places = []installer.Place{m.emptyPlace(o, root.Get("machine"))}
	}
	return found
}

func readKubeletConfig(o installer.Object, _ document.Node) installer.Findings {
	m, found := machineOf(o)
	o.Site = m.Called(name)
	config, renamed := installer.Row{Path: "config", Shape: fields}, installer.Row{Path: "extraConfig", Shape: renamed}
	found.Add(m.readKubelet(o, "", config, renamed))
	return found
}

func renamed(_ installer.Object, field document.Node) installer.Reading {
	const cause = "in this kind of document, Talos takes kubelet's fields from config"
	return installer.Failed(installer.Dropped(field.Source, cause))
}

func readNodeConfig(o installer.Object, _ document.Node) installer.Findings {
	m, found := machineOf(o)
	o.Site = m.Called(name)
	m.addNode(&found, o, m.node.Get("labels"), m.node.Get("taints"))
	return found
}

func isTalhelpers(o installer.Object) bool {
	return installer.Has(o.Root, "clusterName") && installer.Has(o.Root, "nodes")
}

// readTalhelpers reads the labels and taints that talhelper's GenerateNodeConfig
// copies to a machine config, for each role and each node. Its patches are read alone.
func readTalhelpers(o installer.Object, root document.Node) installer.Findings {
	var found installer.Findings
	read := func(n document.Node, name string, r role) {
		one := o
		one.Site = o.Called("talhelper, " + name)
		var own installer.Findings
		m := machine{Site: one.Site, mask: o.Text.Mask(), role: r, config: document.Object(n.Named("machine"))}
		m.addNode(&own, one, n.Get(labelsKey), n.Get(taintsKey))
		found.Add(own)
	}
	read(root.Get("controlPlane"), "controlPlane", controlPlane)
	read(root.Get("worker"), "worker", worker)
	for _, n := range source.Items(root.Get("nodes")) {
		hostname, isControlPlane := n.Peek("hostname"), n.Peek("controlPlane")
		r := worker
		switch {
		case hostname.Line == 0: // so the file is another tool's
			continue
		case isControlPlane.Open:
			r = anyRole
		case isTrue(isControlPlane):
			r = controlPlane
		}
		read(n, "node "+o.Quoted(hostname.Text), r)
	}
	return found
}
