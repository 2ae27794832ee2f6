// Package rke2provider describes Cluster API's provider for RKE2, whose newRKE2AgentConfig writes RKE2's config file.
package rke2provider

import (
	"slices"

	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/installer/cloudinit"
	"github.com/kubeletargs/kubeletargs/internal/installer/clusterapi"
	"github.com/kubeletargs/kubeletargs/internal/installer/k3s"
)

// Installer is the provider.
var Installer = installer.Installer{
	Name: "Cluster API for RKE2",
	Kinds: slices.Concat(
		kinds(clusterapi.BootstrapGroup, "RKE2Config"),
		kinds(clusterapi.ControlPlaneGroup, "RKE2ControlPlane"),
	),
}

func kinds(group, name string) []installer.Kind {
	return clusterapi.WithTemplate(installer.Kind{
		Group: group, Name: name, At: "spec", Signs: []string{group, name, "agentConfig", "serverConfig"},
		Release: "spec version", Fills: clusterapi.CloudInit("agentConfig format"),
		Rows: []installer.Row{
			{Path: "agentConfig nodeLabels", Key: k3s.Labels},
			{Path: "agentConfig nodeTaints", Key: k3s.Taints},
			{Path: "agentConfig kubelet extraArgs", Key: k3s.Args},
			{Path: "agentConfig kubeletPath"},
			{Path: "agentConfig protectKernelDefaults", Key: k3s.ProtectKernel},
			{Path: "agentConfig cisProfile", Key: k3s.Profile},
			{Path: "serverConfig clusterDNS", Key: k3s.ClusterDNS},
			{Path: "serverConfig clusterDomain", Key: k3s.ClusterDomain},
			{Path: "serverConfig cloudProviderName", Key: k3s.CloudProvider},
		},
		Into: k3s.RKE2.ReadGenerated,
		Texts: []installer.TextRow{
			{Path: "files", Read: cloudinit.Files},
			{Path: "preRKE2Commands", Read: installer.Commands},
			{Path: "postRKE2Commands", Read: installer.Commands},
		},
	})
}
