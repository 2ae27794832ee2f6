// Package k3sprovider describes Cluster API's provider for k3s, whose GenerateWorkerConfig writes k3s's config file.
package k3sprovider

import (
	"slices"

	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/installer/cloudinit"
	"github.com/kubeletargs/kubeletargs/internal/installer/clusterapi"
	"github.com/kubeletargs/kubeletargs/internal/installer/k3s"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

const installerName = "Cluster API for k3s"

// Installer is the provider.
var Installer = installer.Installer{
	Name: installerName,
	Kinds: slices.Concat(
		kinds(clusterapi.BootstrapGroup, "KThreesConfig", "spec"),
		kinds(clusterapi.ControlPlaneGroup, "KThreesControlPlane", "spec kthreesConfigSpec", serverRows...),
	),
}

// The controller always writes for cloud-init.
var fills = installer.Always(installer.Fills{BeforeParsing: source.Variables, InValues: source.Actions})

// serverRows are those that only a control plane's config file gets.
var serverRows = []installer.Row{
	{Path: "serverConfig clusterDNS", Key: k3s.ClusterDNS},
	{Path: "serverConfig clusterDomain", Key: k3s.ClusterDomain},
}

func kinds(group, name, at string, more ...installer.Row) []installer.Kind {
	return clusterapi.WithTemplate(installer.Kind{
		Group: group, Name: name, At: at, Signs: []string{group, name, "agentConfig", "serverConfig"},
		Release: "spec version", Fills: fills,
		Rows: append([]installer.Row{
			{Path: "agentConfig nodeLabels", Key: k3s.Labels},
			{Path: "agentConfig nodeTaints", Key: k3s.Taints},
			{Path: "agentConfig kubeletArgs", Key: k3s.Args},
			{Path: "agentConfig kubeProxyArgs"},
			{Path: "agentConfig nodeName", Key: k3s.NodeName},
			{Path: "serverConfig cloudProviderName", Key: k3s.CloudProvider},
		}, more...),
		Into: readConfig,
		Texts: []installer.TextRow{
			{Path: "files", Read: cloudinit.Files},
			{Path: "preK3sCommands", Read: installer.Commands},
			{Path: "postK3sCommands", Read: installer.Commands},
		},
	})
}

// readConfig adds what getKubeletExtraArgs puts after the user's entries of kubelet-arg: the
// cloud provider, which the webhook makes "external" if none is named. An empty name gives no entry.
func readConfig(o installer.Object, file document.Node) installer.Reading {
	reading := k3s.K3s.ReadGenerated(o, file)
	name := file.Peek(k3s.CloudProvider)
	row := preset.Row{
		Setting: kubelet.CloudProvider, Value: name.Text, Rule: preset.Overwrites,
		Advice: "set serverConfig.cloudProviderName",
	}
	switch {
	case name.Kind == document.Null && !o.IsPatch:
		row.Value = "external"
	case name.Text == "" || o.Text.Mask().Hides(name.Text):
		return reading
	}
	reading.Add(installer.Derived("cloud-provider")(o, name))
	reading.Preset = reading.Preset.With(preset.Preset{Installer: installerName, Flags: preset.Rows{row}})
	return reading
}
