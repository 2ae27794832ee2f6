package talos

import (
	"cmp"
	"slices"

	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
)

// Preset is what Talos sets on every machine: the flags of its KubeletSpecController, and the
// fields of its NewKubeletConfiguration. In a container its cgroups lie deeper, which no file says.
var Preset = preset.Preset{
	Installer: name,
	Flags: preset.Rows{
		{Setting: kubelet.Config, Value: "/etc/kubernetes/kubelet.yaml"},
		{Setting: kubelet.CertDir, Value: "/var/lib/kubelet/pki"},
		{Setting: kubelet.HostnameOverride, State: preset.Unknown},
		{Setting: kubelet.NodeIP, State: preset.Unknown},
	},
	Config: &preset.Config{
		Fields: preset.Rows{
			// These are among the protected fields.
			{Setting: kubelet.AnonymousAuth, Value: "false"},
			{Setting: kubelet.AuthenticationTokenWebhook, Value: "true"},
			{Setting: kubelet.AuthorizationMode, Value: "Webhook"},
			{Setting: kubelet.CgroupRoot, Value: "/"},
			{Setting: kubelet.ClientCAFile, Value: "/etc/kubernetes/pki/ca.crt"},
			{Setting: kubelet.KubeletCgroups, Value: "/podruntime/kubelet"},
			{Setting: kubelet.Port, Value: "10250"},
			{Setting: kubelet.ProtectKernelDefaults, Value: "true"},
			{Setting: kubelet.ResolvConf, Value: "/system/resolved/resolv.conf"},
			{Setting: kubelet.RotateCertificates, Value: "true"},
			{Setting: kubelet.SystemCgroups, Value: "/system"},

			{
				Setting: kubelet.ContainerRuntimeEndpoint, Value: "unix:///run/containerd/containerd.sock",
				Rule: preset.Overwrites,
			},
			{
				Setting: kubelet.ManifestURL, State: preset.Unknown,
				Rule: preset.Overwrites, Advice: "give static pods to Talos, which serves them",
			},

			{Setting: kubelet.Address, Value: "0.0.0.0"},
			{Setting: kubelet.ClusterDNS, State: preset.Unknown},
			{Setting: kubelet.ClusterDomain, State: preset.Unknown},
			{Setting: kubelet.FailSwapOn, Value: "false"},
			{Setting: kubelet.LoggingFormat, Value: "json"},
			{Setting: kubelet.OOMScoreAdj, Value: "-450"},
			{Setting: kubelet.SerializeImagePulls, Value: "false"},
			{Setting: kubelet.ShutdownGracePeriod, Value: "30s"},
			{Setting: kubelet.ShutdownGracePeriodCriticalPods, Value: "10s"},
			{Setting: kubelet.StreamingConnectionIdleTimeout, Value: "5m0s"},
			{Setting: kubelet.SystemReserved, State: preset.Unknown, Value: reserved(""), UnknownKeys: "memory"},
			{Setting: kubelet.TLSMinVersion, Value: "VersionTLS13"},
		},
		// It marshals upstream's type, in which every list and map is tagged omitempty.
		Losses: []preset.Loss{
			{
				Setting: kubelet.EnforceNodeAllocatable,
				Cause: "Talos leaves an empty list out of the node's file, so kubelet would enforce [pods]; " +
					"write [none]",
			},
			{
				Setting: kubelet.EvictionHard,
				Unless:  kubelet.MergeDefaultEvictionSettings,
				Cause: "Talos leaves an empty map out of the node's file, so the default thresholds would apply; " +
					`give a threshold of "0%"`,
			},
			{
				Setting: kubelet.StreamingConnectionIdleTimeout,
				Value:   "0s",
				Cause:   "Talos takes 0s for no value, and sets 5m",
			},
		},
		Refuses: unknownKey,
	},
}

// reserved returns what Talos reserves for the system, with an amount of memory if that is known.
func reserved(memory string) string {
	if memory != "" {
		memory = "memory=" + memory + ","
	}
	return "cpu=50m,ephemeral-storage=256Mi," + memory + "pid=100"
}

// preset returns [Preset] with what the machine's other keys add, as Talos's KubeletConfigController passes them on.
func (m machine) preset() preset.Preset {
	p := Preset.With(preset.Preset{Flags: m.flagRows(), Config: &preset.Config{Fields: m.fieldRows()}})
	p.Complete, p.IsPatch = m.isWhole, !m.isWhole
	p.Applied = m.applied()
	return p
}

func (m machine) flagRows() (rows preset.Rows) {
	if !m.skipsRegistration() {
		rows = append(rows,
			preset.Row{Setting: kubelet.BootstrapKubeconfig, Value: "/etc/kubernetes/bootstrap-kubeconfig"},
			preset.Row{Setting: kubelet.Kubeconfig, Value: "/etc/kubernetes/kubeconfig-kubelet"},
		)
	}
	if isTrue(m.config.Peek("cluster", "externalCloudProvider", "enabled")) {
		rows = append(rows, preset.Row{Setting: kubelet.CloudProvider, Value: "external"})
	}
	if len(m.credentials.Children) > 0 {
		const folder = "/usr/local/lib/kubelet/credentialproviders"
		const file = "/etc/kubernetes/kubelet-credentialproviderconfig.yaml"
		rows = append(rows,
			preset.Row{Setting: kubelet.ImageCredentialProviderBinDir, Value: folder, Rule: preset.Overwrites},
			preset.Row{Setting: kubelet.ImageCredentialProviderConfig, Value: file, Rule: preset.Overwrites},
		)
	}
	return rows
}

// memoryByRole is what Talos reserves from 1.8 on, which is the first for Kubernetes 1.31.
var memoryByRole = map[role]string{worker: "384Mi", controlPlane: "512Mi"}

func (m machine) fieldRows() (rows preset.Rows) {
	add := func(row preset.Row) { rows = append(rows, row) }
	if m.skipsRegistration() {
		add(preset.Row{Setting: kubelet.AuthenticationTokenWebhook, Value: "false"})
		add(preset.Row{Setting: kubelet.AuthorizationMode, Value: "AlwaysAllow"})
	}
	if isTrue(m.kubelet.Peek("defaultRuntimeSeccompProfileEnabled")) {
		add(preset.Row{Setting: kubelet.SeccompDefault, Value: "true"})
	}
	if isTrue(m.config.Peek("machine", "features", "diskQuotaSupport")) {
		const gate = "LocalStorageCapacityIsolationFSQuotaMonitoring=true"
		add(preset.Row{Setting: kubelet.FeatureGates, Value: gate, Rule: preset.MergesUnder})
	}
	if m.role != anyRole {
		add(preset.Row{Setting: kubelet.SystemReserved, Since: 31, Value: reserved(memoryByRole[m.role])})
	}
	if !m.isWhole {
		return rows
	}

	// The rest follow from what a whole config leaves out.
	if !slices.Contains(m.newerKinds, kubeletKind) && !isTrue(m.kubelet.Peek("disableManifestsDirectory")) {
		add(preset.Row{Setting: kubelet.PodManifestPath, Value: "/etc/kubernetes/manifests"})
	}
	if domain := m.network.Peek("dnsDomain").Text; !m.mask.Hides(domain) {
		add(preset.Row{Setting: kubelet.ClusterDomain, Value: cmp.Or(domain, "cluster.local")})
	}
	// From 1.9 Talos adds the taint of the control plane, and from 1.14 all the machine's taints.
	hasTaints := len(m.config.Peek("machine", taintsKey).Children)+len(m.node.Peek("taints").Children) > 0
	if !m.skipsRegistration() && (hasTaints || m.role == controlPlane) {
		add(preset.Row{Setting: kubelet.RegisterWithTaints, State: preset.Unknown, Rule: preset.MergesUnder})
	}
	return rows
}
