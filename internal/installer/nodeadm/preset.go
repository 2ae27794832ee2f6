package nodeadm

import (
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
)

// This file holds what nodeadm gives kubelet, as of amazon-eks-ami v20260724.

// Preset is what nodeadm sets on every node. Its writeKubeletEnvironment puts the user's flags last.
var Preset = preset.Preset{
	Installer: name,
	Flags: preset.Rows{
		// From generateKubeletConfig.
		{Setting: kubelet.CloudProvider, Value: "external"},
		{Setting: kubelet.HostnameOverride, State: preset.Unknown},
		{Setting: kubelet.NodeIP, State: preset.Unknown},
		{Setting: kubelet.RuntimeCgroups, Value: "/runtime.slice/containerd.service"},
		// Only a machine with such a GPU gets this label.
		{Setting: kubelet.NodeLabels, Since: 35, State: preset.Unknown, UnknownKeys: "nvidia.com/gpu.present",
			Rule: preset.MergesUnder},

		// From writeKubeletConfig, writeKubeconfig and writeImageCredentialProviderConfig.
		{Setting: kubelet.Config, Value: "/etc/kubernetes/kubelet/config.json", Needed: true, Mild: true,
			Advice: "kubelet then has none of the fields in that file"},
		{Setting: kubelet.Kubeconfig, Value: "/var/lib/kubelet/kubeconfig"},
		{Setting: kubelet.ImageCredentialProviderBinDir, Value: "/etc/eks/image-credential-provider"},
		{Setting: kubelet.ImageCredentialProviderConfig, Value: "/etc/eks/image-credential-provider/config.json"},
	},
	Config: &preset.Config{AsDropIns: true, Fields: fields},
}

const (
	gates     = "RotateKubeletServerCertificate=true"
	gatesOf33 = "DynamicResourceAllocation=true," + gates
	gatesOf34 = "DynamicResourceAllocation=true,MutableCSINodeAllocatableCount=true," + gates
)

var fields = preset.Rows{
	// From defaultKubeletSubConfig.
	{Setting: kubelet.Address, Value: "0.0.0.0"},
	{Setting: kubelet.AnonymousAuth, Value: "false"},
	{Setting: kubelet.AuthenticationTokenWebhook, Value: "true"},
	{Setting: kubelet.AuthenticationTokenWebhookCacheTTL, Value: "2m0s"},
	{Setting: kubelet.AuthorizationMode, Value: "Webhook"},
	{Setting: kubelet.AuthorizationWebhookCacheAuthorizedTTL, Value: "5m0s"},
	{Setting: kubelet.AuthorizationWebhookCacheUnauthorizedTTL, Value: "30s"},
	{Setting: kubelet.CgroupDriver, Value: "systemd"},
	{Setting: kubelet.CgroupRoot, Value: "/"},
	{Setting: kubelet.ClientCAFile, Value: "/etc/kubernetes/pki/ca.crt"},
	{Setting: kubelet.ClusterDomain, Value: "cluster.local"},
	{Setting: kubelet.ContainerRuntimeEndpoint, Value: "unix:///run/containerd/containerd.sock"},
	{Setting: kubelet.EvictionHard, Value: "memory.available<100Mi,nodefs.available<10%,nodefs.inodesFree<5%"},
	{Setting: kubelet.FeatureGates, Value: gates},
	{Setting: kubelet.HairpinMode, Value: "hairpin-veth"},
	{Setting: kubelet.ProtectKernelDefaults, Value: "true"},
	{Setting: kubelet.ReadOnlyPort, Value: "0"},
	{Setting: kubelet.RotateServerCertificates, Value: "true"},
	{Setting: kubelet.SerializeImagePulls, Value: "false"},
	{Setting: kubelet.TLSCipherSuites, Value: "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256," +
		"TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384,TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305," +
		"TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384," +
		"TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305,TLS_RSA_WITH_AES_128_GCM_SHA256,TLS_RSA_WITH_AES_256_GCM_SHA384"},
	{Setting: kubelet.V, Value: "2"},

	// From withFallbackClusterDns and withCloudProvider.
	{Setting: kubelet.ClusterDNS, State: preset.Unknown},
	{Setting: kubelet.ProviderID, State: preset.Unknown},

	// From withVersionToggles.
	{Setting: kubelet.FeatureGates, Since: 33, Value: gatesOf33},
	{Setting: kubelet.FeatureGates, Since: 34, Value: gatesOf34},
	{Setting: kubelet.ShutdownGracePeriod, Since: 34, Value: "2m30s"},
	{Setting: kubelet.ShutdownGracePeriodCriticalPods, Since: 34, Value: "30s"},

	// From withDefaultReservedResources.
	{Setting: kubelet.KubeReserved, State: preset.Unknown, Value: "ephemeral-storage=1Gi", UnknownKeys: "cpu,memory",
		Needed: true, Mild: true, Advice: "name each resource that is to stay reserved"},
	{Setting: kubelet.KubeReservedCgroup, Value: "/runtime"},
	{Setting: kubelet.MaxPods, State: preset.Unknown},
	{Setting: kubelet.SystemReservedCgroup, Value: "/system"},
}

// Folder is what writeKubeletConfig adds once a NodeConfig has any field for kubelet.
var Folder = preset.Row{Setting: kubelet.ConfigDir, Value: "/etc/kubernetes/kubelet/config.json.d"}

// maxPodsByExpression is what CalcMaxPods gives. It goes into the main file, under all of the user's settings.
var maxPodsByExpression = preset.Row{
	Setting: kubelet.MaxPods, State: preset.Unknown, Needed: true, Mild: true,
	Advice: "maxPodsExpression then only sets how much memory is reserved",
}

// HasMaxPodsExpression reports whether a preset is that of NodeConfigs which have one.
func HasMaxPodsExpression(p preset.Preset) bool {
	if p.Config == nil {
		return false
	}
	row := p.Config.Fields.Find(kubelet.MaxPods, kubelet.Newest)
	return row != nil && *row == maxPodsByExpression
}

func ofField(row preset.Row) preset.Preset {
	return preset.Preset{Config: &preset.Config{Fields: preset.Rows{row}}}
}

// withSpec returns a preset with what a NodeConfig's spec adds to it.
func withSpec(own preset.Preset, spec document.Node) preset.Preset {
	if installer.At(spec, "cluster enableOutpost").Text == "true" { // in writeKubeconfig
		own = own.With(preset.Preset{
			Flags: preset.Rows{{Setting: kubelet.BootstrapKubeconfig, Value: "/var/lib/kubelet/bootstrap-kubeconfig"}},
		})
	}
	if installer.At(spec, "featureGates FastImagePull").Text == "true" { // in withImageServiceEndpoint
		own = own.With(ofField(preset.Row{Setting: kubelet.ImageServiceEndpoint, State: preset.Unknown}))
	}
	return withKubelet(own, spec.Peek("kubelet"))
}

// withKubelet returns a preset with what a NodeConfig's spec.kubelet adds to it.
func withKubelet(own preset.Preset, options document.Node) preset.Preset {
	if len(options.Peek("config").Children) > 0 {
		own = own.With(preset.Preset{Flags: preset.Rows{Folder}})
	}
	if options.Peek("maxPodsExpression").Text != "" {
		own = own.With(ofField(maxPodsByExpression))
	}
	return own
}

// PresetOf returns the preset of a node whose only NodeConfig has the spec.
func PresetOf(spec document.Node) preset.Preset {
	own := withSpec(Preset, spec)
	own.Complete = true
	return own
}
