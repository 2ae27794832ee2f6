// Package kops describes kOps.
//
// A group's kubelet is its Cluster's section with the InstanceGroup's over it. The two are mostly in
// different files, so each section is judged alone, and what it leaves out is unseen.
package kops

import (
	"slices"

	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

const (
	name = "kOps"

	group, olderGroup      = "kops.k8s.io", "kops" // its kopscodecs.Decode takes both
	clusterKind, groupKind = "Cluster", "InstanceGroup"
)

// Installer is kOps.
var Installer = installer.Installer{
	Name:   name,
	Kinds:  slices.Concat(kindsIn(group), kindsIn(olderGroup)),
	Relate: withClustersRelease,
}

// kOps fills in no placeholder, so "kops toolbox template", Terraform or envsubst must.
var fills = installer.Always(installer.Fills{BeforeParsing: source.Template, InValues: source.BareVariables})

func kindsIn(group string) []installer.Kind {
	return []installer.Kind{
		{
			Group: group, Name: clusterKind, IsShared: true, Signs: []string{"kubelet"},
			At: "spec", Release: "spec kubernetesVersion", Fills: fills, Read: readCluster,
		},
		{
			Group: group, Name: groupKind, IsShared: true, Signs: []string{groupKind},
			At: "spec", Fills: fills, Read: readGroup,
		},
	}
}

// own is what nodeup's KubeletBuilder sets whatever the user gives. kOps's
// other defaults all yield to the user's, by its OptionsLoader.iterate.
var own = preset.Preset{
	Installer: name,
	Flags: preset.Rows{
		{Setting: kubelet.Config, Value: "/var/lib/kubelet/kubelet.conf"},
		{Setting: kubelet.Kubeconfig, Value: "/var/lib/kubelet/kubeconfig"},
		{Setting: kubelet.ClientCAFile, State: preset.Unknown, Rule: preset.Overwrites},
		{Setting: kubelet.TLSCertFile, State: preset.Unknown, Rule: preset.Overwrites},
		{Setting: kubelet.TLSPrivateKeyFile, State: preset.Unknown, Rule: preset.Overwrites},
	},
	Config: &preset.Config{},
}

// readCluster returns a place for the workers' section, and one for the control plane's.
func readCluster(o installer.Object, spec document.Node) installer.Findings {
	controlPlane := "masterKubelet"
	if isV1alpha3(o) {
		controlPlane = "controlPlaneKubelet"
	}
	var found installer.Findings
	for _, key := range []string{"kubelet", controlPlane} {
		if n := spec.Get(key); n.Kind != document.Null {
			s := section{Object: o}
			s.Site = o.Called(key)
			s.read(n)
			found.Add(s.Place(n, s.finish()))
		}
	}
	found.Add(misspelt(spec, "kubelet", controlPlane))
	return found
}

// readGroup returns one place, since PopulateInstanceGroupSpec adds a group's labels and taints to its section's.
func readGroup(o installer.Object, spec document.Node) installer.Findings {
	found := misspelt(spec, "kubelet", labelsKey, taintsKey)
	parts := []document.Node{spec.Get("kubelet"), spec.Get(labelsKey), spec.Get(taintsKey)}
	first := slices.IndexFunc(parts, func(n document.Node) bool { return n.Kind != document.Null })
	if first < 0 {
		return found
	}
	s := section{Object: o}
	s.read(parts[0])
	s.checkLabels(parts[1])
	s.addTaints(parts[2])
	found.Add(o.Place(parts[first], s.finish()))
	found.Used = append(found.Used, parts...)
	return found
}

// misspelt reports each key of a spec that is nearly one of the names, or that is meant for a kubelet's section.
func misspelt(spec document.Node, names ...string) installer.Findings {
	var found installer.Findings
	for _, child := range spec.Children {
		isNear := installer.Resembles(child.Key, names...) || child.Key == "controlPlaneKubelet"
		if !isNear || slices.Contains(names, child.Key) {
			continue
		}
		cause := "kOps passes over this key, and takes kubelet's settings only from " + report.Or(names)
		found.Problems = append(found.Problems, installer.Ignored(spec.Get(child.Key).Source, cause))
		found.Used = append(found.Used, child)
	}
	return found
}

func isV1alpha3(o installer.Object) bool { return o.Root.Peek("apiVersion").Text == group+"/v1alpha3" }

func isOfKind(o installer.Object, kind string) bool {
	return o.Kind() == kind && (o.Group() == group || o.Group() == olderGroup)
}

// withClustersRelease gives each InstanceGroup the release of the Cluster
// that its label names or, if it has no such label, of the one before it.
func withClustersRelease(objects []installer.Object) []installer.Object {
	versionOf := func(cluster installer.Object) string { return cluster.Root.Peek("spec", "kubernetesVersion").Text }
	versions := map[string]string{}
	for _, o := range objects {
		if isOfKind(o, clusterKind) {
			versions[o.Text.Show(o.Root.Peek("metadata", "name").Text)] = versionOf(o)
		}
	}
	if len(versions) == 0 {
		return objects
	}

	related := slices.Clone(objects)
	last := ""
	for i, o := range objects {
		cluster := o.Root.Peek("metadata", "labels", group+"/cluster").Text
		switch {
		case isOfKind(o, clusterKind):
			last = versionOf(o)
		case !isOfKind(o, groupKind):
		case cluster == "":
			related[i].Site = o.For(last)
		default:
			related[i].Site = o.For(versions[o.Text.Show(cluster)])
		}
	}
	return related
}
