package installer

import (
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
)

// ownConfigFile is the flag of an installer that writes kubelet's main config file.
var ownConfigFile = []preset.Row{{Setting: kubelet.Config, State: preset.Unseen}}

// KubeadmPreset is what kubeadm sets itself. Its --config is in the drop-in that comes with it.
//
// Kubeadm does not copy a KubeletConfiguration to the node: it decodes it, applies
// kubeletConfig.Default, and marshals upstream's type.
var KubeadmPreset = preset.Preset{
	Installer: "kubeadm",
	Flags:     ownConfigFile,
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

// NodeadmPreset is what nodeadm's generateKubeletConfig writes on every node, as far as any rule asks for it.
var NodeadmPreset = preset.Preset{
	Installer: "nodeadm",
	Config: &preset.Config{
		AsDropIns: true,
		Fields: []preset.Row{
			{Setting: kubelet.CgroupDriver, Value: "systemd"},
			{Setting: kubelet.CgroupRoot, Value: "/"},
			{Setting: kubelet.EvictionHard, Value: "memory.available<100Mi,nodefs.available<10%,nodefs.inodesFree<5%"},
			{Setting: kubelet.KubeReserved, State: preset.Unknown},
			{Setting: kubelet.KubeReservedCgroup, Value: "/runtime"},
			{Setting: kubelet.RotateServerCertificates, Value: "true"},
			{Setting: kubelet.SerializeImagePulls, Value: "false"},
			{Setting: kubelet.SystemReservedCgroup, Value: "/system"},
		},
	},
}

// BootstrapPreset is what EKS's bootstrap scripts set themselves. Their --config is in the image's service.
var BootstrapPreset = preset.Preset{Installer: "bootstrap.sh", Flags: ownConfigFile}

// K3sPreset is what the kubeletArgsAndConfig of k3s and RKE2 sets itself.
var K3sPreset = preset.Preset{
	Installer: "k3s",
	Flags:     []preset.Row{{Setting: kubelet.ConfigDir, State: preset.Unseen}},
}

// TalosPreset is what Talos sets itself.
var TalosPreset = preset.Preset{
	Installer: "Talos",
	Flags:     ownConfigFile,
	Config:    &preset.Config{Refuses: unknownToTalos},
}

// unknownToTalos mirrors Talos's prepareExtraConfig, which meets a key before any kubelet does. It
// decodes strictly, into the types of whichever release Talos was built with.
func unknownToTalos(path string, release int) (cause string) {
	isOfSomeRelease, isOfThisRelease := false, false
	for s := range kubelet.WithFields(path) {
		if rest := s.FieldPath()[len(path):]; rest == "" || rest[0] == '.' {
			isOfSomeRelease = true
			isOfThisRelease = isOfThisRelease || s.Field(release) != nil
		}
	}
	if isOfSomeRelease && !isOfThisRelease {
		return "" // Talos may know it, and kubelet then ignores it
	}
	return "Talos knows no such key here, and starts no kubelet"
}

// VariablePreset returns the preset of the installer whose unit expands a variable, or the zero Preset.
func VariablePreset(name string) preset.Preset {
	switch name {
	case ExtraArgs, KubeadmArgs:
		return KubeadmPreset
	case NodeadmArgs: // whose config files were written before, and may hold anything
		return preset.Preset{Installer: NodeadmPreset.Installer, Flags: ownConfigFile}
	}
	return preset.Preset{}
}
