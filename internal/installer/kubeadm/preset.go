package kubeadm

import (
	"cmp"
	"net/netip"
	"path"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
)

// Preset is what kubeadm sets itself, where we see only a part of its input. A [Phase] may know more.
var Preset = preset.Preset{
	Installer: "kubeadm",
	Flags:     preset.Rows{{Setting: kubelet.Config, State: preset.Unseen}},
	Config:    &preset.Config{Fields: fields, Losses: losses},
}

const configPath = "/var/lib/kubelet/config.yaml"

// flags are all that kubelet gets besides the nodeRegistration's. The first three are in the
// drop-in 10-kubeadm.conf of upstream's packages, and the last is from buildKubeletArgsCommon.
var flags = preset.Rows{
	{Setting: kubelet.BootstrapKubeconfig, Value: "/etc/kubernetes/bootstrap-kubelet.conf"},
	{Setting: kubelet.Kubeconfig, Value: "/etc/kubernetes/kubelet.conf"},
	{Setting: kubelet.Config, Value: configPath},
	{Setting: kubelet.PodInfraContainerImage, Before: 35, State: preset.Unknown},
}

// fields are those of kubeletConfig.Default, less the ones that are kubelet's defaults too.
var fields = preset.Rows{
	{Setting: kubelet.CgroupDriver, Value: "systemd"},
	{Setting: kubelet.PodManifestPath, Value: "/etc/kubernetes/manifests"},
	{Setting: kubelet.RotateCertificates, Value: "true"},
}

// losses come about because kubeadm does not copy a KubeletConfiguration to the node: it
// decodes it, applies kubeletConfig.Default, and marshals upstream's type.
var losses = []preset.Loss{
	// Every list and map is tagged omitempty, and these two have a default that is not empty.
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
	{
		Setting: kubelet.PodManifestPath,
		Cause: "kubeadm replaces an empty path with /etc/kubernetes/manifests; " +
			"give --pod-manifest-path=, or use a patch",
	},
}

// controlPlaneTaint is the default taint of a control-plane Node, which kubeadm's MarkControlPlane applies.
const controlPlaneTaint = "node-role.kubernetes.io/control-plane=:NoSchedule"

// resolver is from mutateResolverConfig, which names the file of systemd-resolved if that is running.
var resolver = preset.Row{Setting: kubelet.ResolvConf, State: preset.Unknown}

// fieldsOfCluster returns the fields that kubeletConfig.Default takes from a ClusterConfiguration,
// which is null if unseen.
func fieldsOfCluster(cluster document.Node, mask *hole.Mask) preset.Rows {
	row := func(s kubelet.Setting, value string) preset.Row {
		if cluster.Kind != document.Map || value == "" || mask.Hides(value) {
			return preset.Row{Setting: s, State: preset.Unknown}
		}
		return preset.Row{Setting: s, Value: value}
	}
	networking := cluster.Peek("networking")
	if networking.Open {
		cluster = document.Node{}
	}
	certificates := cmp.Or(cluster.Peek("certificatesDir").Text, "/etc/kubernetes/pki")
	return preset.Rows{
		row(kubelet.ClusterDNS, dnsAddress(cmp.Or(networking.Peek("serviceSubnet").Text, "10.96.0.0/12"))),
		row(kubelet.ClusterDomain, cmp.Or(networking.Peek("dnsDomain").Text, "cluster.local")),
		row(kubelet.ClientCAFile, path.Join(certificates, "ca.crt")),
	}
}

// dnsAddress returns the tenth address of the first subnet, as GetDNSIP does, or "" if there is none.
func dnsAddress(subnets string) string {
	first, _, _ := strings.Cut(subnets, ",")
	subnet, err := netip.ParsePrefix(first)
	if err != nil {
		return ""
	}
	address := subnet.Masked().Addr()
	for range 10 {
		address = address.Next()
	}
	if !subnet.Contains(address) {
		return ""
	}
	return address.String()
}

// keptIfEmpty are the fields that kubeadm fills in only if they are missing or null.
var keptIfEmpty = []kubelet.Setting{kubelet.ClusterDNS, kubelet.ResolvConf}

// under returns how kubeadm makes the node's file of a KubeletConfiguration, where it sets the rows.
func under(config document.Node, rows preset.Rows) *preset.Config {
	isKept := func(row preset.Row) bool {
		return slices.Contains(keptIfEmpty, row.Setting) && fieldIn(config, row.Setting).Kind != document.Null
	}
	return &preset.Config{Fields: slices.DeleteFunc(rows, isKept), Losses: losses}
}

// underPatches is [under] for the fields of patches. WriteConfigToDisk applies those to
// the marshalled file, so nothing of them is lost, and a null deletes a field of kubeadm's.
func underPatches(patched document.Node, rows preset.Rows) *preset.Config {
	isPatched := func(row preset.Row) bool {
		return row.Rule == preset.Yields && fieldIn(patched, row.Setting).Line > 0
	}
	return &preset.Config{Fields: slices.DeleteFunc(rows, isPatched)}
}

func fieldIn(config document.Node, s kubelet.Setting) document.Node {
	return config.Peek(strings.Split(s.FieldPath(), ".")...)
}
