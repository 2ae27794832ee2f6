package kubeadm

import (
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
)

// Preset is what kubeadm sets itself. Its --config is in the drop-in that comes with it.
//
// Kubeadm does not copy a KubeletConfiguration to the node: it decodes it, applies
// kubeletConfig.Default, and marshals upstream's type.
var Preset = preset.Preset{
	Installer: "kubeadm",
	Flags:     []preset.Row{{Setting: kubelet.Config, State: preset.Unseen}},
	Config: &preset.Config{
		// It has more defaults, which are kubelet's own or come from its ClusterConfiguration.
		Fields: []preset.Row{
			{Setting: kubelet.CgroupDriver, Value: "systemd"},
			{Setting: kubelet.PodManifestPath, Value: "/etc/kubernetes/manifests"},
			{Setting: kubelet.RotateCertificates, Value: "true"},
		},
		// Every list and map is tagged omitempty, and the first two have a default that is not empty.
		Losses: []preset.Loss{
			{
				Setting: kubelet.EnforceNodeAllocatable,
				Cause:   "kubeadm leaves an empty list out of the node's file, so kubelet would enforce [pods]; write [none]",
			},
			{
				Setting: kubelet.EvictionHard,
				Unless:  kubelet.MergeDefaultEvictionSettings,
				Cause: "kubeadm leaves an empty map out of the node's file, so the default thresholds would apply; " +
					`give a threshold of "0%"`,
			},
			{
				Setting: kubelet.RotateCertificates,
				Value:   "false",
				Cause:   "kubeadm always sets this field to true; give --rotate-certificates=false, or use a patch",
			},
		},
	},
}

// controlPlaneTaint is the default taint of a control-plane Node, which kubeadm's MarkControlPlane applies.
const controlPlaneTaint = "node-role.kubernetes.io/control-plane=:NoSchedule"
