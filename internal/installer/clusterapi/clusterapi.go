// Package clusterapi describes Cluster API with its provider for kubeadm, and holds what its other providers share.
package clusterapi

import (
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/installer/kubeadm"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// The groups of all the providers' kinds.
const (
	BootstrapGroup    = "bootstrap.cluster.x-k8s.io"
	ControlPlaneGroup = "controlplane.cluster.x-k8s.io"
	coreGroup         = "cluster.x-k8s.io"
)

const (
	name = "Cluster API"
	// workersKind is that of the template of a MachineDeployment or a MachineSet.
	workersKind = "KubeadmConfigTemplate"
)

// Installer is Cluster API.
var Installer = installer.Installer{
	Name: name,
	Kinds: []installer.Kind{
		kubeadmKind(BootstrapGroup, "KubeadmConfig", "spec"),
		kubeadmKind(BootstrapGroup, workersKind, "spec template spec"),
		kubeadmKind(ControlPlaneGroup, "KubeadmControlPlane", "spec kubeadmConfigSpec"),
		kubeadmKind(ControlPlaneGroup, "KubeadmControlPlaneTemplate", "spec template spec kubeadmConfigSpec"),
		{Group: coreGroup, Name: "ClusterClass", At: "spec", Fills: Clusterctl, Read: readClass},
		machineKind("Machine"),
		machineKind("MachineDeployment"),
		machineKind("MachinePool"),
	},
	Relate: forEachMachine,
	Formats: []installer.Format{{
		Name: Format, Write: write, Open: open, Holds: kubeadm.Format, Choices: "cluster-api=init or cluster-api=join",
		CheckOption: installer.OneOf(kubeadm.Init, kubeadm.Join, mapVersion, listVersion),
		Preset:      kubeadm.Preset, Check: kubeadm.CheckRegisters, Partial: true,
		Variable: "${NAME}", IsParsedFirst: true,
	}},
}

// Clusterctl is the [installer.Kind.Fills] of an object whose variables clusterctl fills in.
var Clusterctl = installer.Always(installer.Fills{BeforeParsing: source.Variables})

// CloudInit returns the [installer.Kind.Fills] of one that then passes cloud-init's
// Jinja, unless the field at the path says that it is for Ignition.
func CloudInit(formatAt string) func(document.Node) installer.Fills {
	return func(spec document.Node) installer.Fills {
		fills := Clusterctl(spec)
		if installer.At(spec, formatAt).Text != "ignition" {
			fills.InValues = source.Actions
		}
		return fills
	}
}

// WithTemplate returns a provider's kind and that of its template, which has the same spec under spec.template.
func WithTemplate(kind installer.Kind) []installer.Kind {
	template := kind
	template.Name += "Template"
	template.At, template.Release = "spec template "+kind.At, ""
	return []installer.Kind{kind, template}
}
