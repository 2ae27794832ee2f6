// Package k3sprovider describes Cluster API's provider for k3s, whose GenerateWorkerConfig writes k3s's config file.
package k3sprovider

import (
	"slices"

	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/installer/cloudinit"
	"github.com/kubeletargs/kubeletargs/internal/installer/clusterapi"
	"github.com/kubeletargs/kubeletargs/internal/installer/k3s"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// Installer is the provider.
var Installer = installer.Installer{
	Name: "Cluster API for k3s",
	Kinds: slices.Concat(
		kinds(clusterapi.BootstrapGroup, "KThreesConfig", "spec"),
		kinds(clusterapi.ControlPlaneGroup, "KThreesControlPlane", "spec kthreesConfigSpec"),
	),
}

// The controller always writes for cloud-init.
var fills = installer.Always(installer.Fills{BeforeParsing: source.Variables, InValues: source.Actions})

func kinds(group, name, at string) []installer.Kind {
	return clusterapi.WithTemplate(installer.Kind{
		Group: group, Name: name, At: at, Signs: []string{group, name, "agentConfig", "serverConfig"},
		Release: "spec version", Fills: fills,
		Rows: []installer.Row{
			{Path: "agentConfig nodeLabels", Key: k3s.Labels},
			{Path: "agentConfig nodeTaints", Key: k3s.Taints},
			{Path: "agentConfig kubeletArgs", Key: k3s.Args},
			{Path: "agentConfig kubeProxyArgs"},
			{Path: "agentConfig nodeName", Shape: installer.Derived("hostname-override")},
			{Path: "serverConfig cloudProviderName", Shape: installer.Derived("cloud-provider")},
		},
		Into: k3s.ReadConfig,
		Texts: []installer.TextRow{
			{Path: "files", Read: cloudinit.Files},
			{Path: "preK3sCommands", Read: installer.Commands},
			{Path: "postK3sCommands", Read: installer.Commands},
		},
	})
}
