package eksbootstrap

import (
	"slices"

	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
)

// This file holds what bootstrap.sh gives kubelet, as of amazon-eks-ami v20260304, the last release that has it.

// Preset is what the script sets itself. The user's flags come last, and so win.
var Preset = preset.Preset{
	Installer: name,
	Flags: preset.Rows{
		// From kubelet-containerd.service.
		{Setting: kubelet.Config, Value: "/etc/kubernetes/kubelet/kubelet-config.json"},
		{Setting: kubelet.ContainerRuntimeEndpoint, Value: "unix:///run/containerd/containerd.sock"},
		{Setting: kubelet.ImageCredentialProviderBinDir, Value: "/etc/eks/image-credential-provider"},
		{Setting: kubelet.ImageCredentialProviderConfig, Value: "/etc/eks/image-credential-provider/config.json"},
		{Setting: kubelet.Kubeconfig, Value: "/var/lib/kubelet/kubeconfig"},

		// From the script's KUBELET_ARGS.
		{Setting: kubelet.CloudProvider, Value: "external"},
		{Setting: kubelet.HostnameOverride, State: preset.Unknown},
		{Setting: kubelet.NodeIP, State: preset.Unknown},
		// No image has both this script and a kubelet that lacks this flag.
		{Setting: kubelet.PodInfraContainerImage, State: preset.Unknown, Before: 35},
		{Setting: kubelet.V, Value: "2"},
	},
	Config: &preset.Config{AsDropIns: true, Fields: fields},
}

// fields are those of the image's kubelet-config.json, once the script has edited it with jq.
var fields = preset.Rows{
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
	{Setting: kubelet.ClusterDNS, State: preset.Unknown},
	{Setting: kubelet.ClusterDomain, Value: "cluster.local"},
	{Setting: kubelet.EvictionHard, Value: "memory.available<100Mi,nodefs.available<10%,nodefs.inodesFree<5%"},
	{Setting: kubelet.FeatureGates, Value: "RotateKubeletServerCertificate=true"},
	{Setting: kubelet.HairpinMode, Value: "hairpin-veth"},
	{Setting: kubelet.KubeReserved, State: preset.Unknown, Value: "ephemeral-storage=1Gi", UnknownKeys: "cpu,memory",
		Needed: true, Mild: true, Advice: "name each resource that is to stay reserved"},
	{Setting: kubelet.MaxPods, State: preset.Unknown},
	{Setting: kubelet.ProtectKernelDefaults, Value: "true"},
	{Setting: kubelet.ProviderID, State: preset.Unknown},
	{Setting: kubelet.ReadOnlyPort, Value: "0"},
	{Setting: kubelet.RotateServerCertificates, Value: "true"},
	{Setting: kubelet.SerializeImagePulls, Value: "false"},
	{Setting: kubelet.TLSCipherSuites, Value: "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256," +
		"TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305," +
		"TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384,TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305," +
		"TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384,TLS_RSA_WITH_AES_256_GCM_SHA384,TLS_RSA_WITH_AES_128_GCM_SHA256"},

	// Kubelet refuses these beside reserved CPUs, which is why the script has USE_RESERVED_CGROUPS.
	{Setting: kubelet.KubeReservedCgroup, Value: "/runtime", UnlessFlag: kubelet.ReservedCPUs},
	{Setting: kubelet.SystemReservedCgroup, Value: "/system", UnlessFlag: kubelet.ReservedCPUs},
}

var withoutMaxPods = preset.Config{
	AsDropIns: true,
	Fields:    slices.DeleteFunc(slices.Clone(fields), isMaxPods),
}

func isMaxPods(row preset.Row) bool { return row.Setting == kubelet.MaxPods }

// PresetOfCall returns the preset of a call whose arguments are all known. usesMaxPods is its --use-max-pods.
func PresetOfCall(usesMaxPods bool) preset.Preset {
	own := Preset
	own.Complete = true
	if !usesMaxPods {
		own.Config = &withoutMaxPods
	}
	return own
}
