package k3s

import (
	"slices"

	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
)

// dropInsSince is the release from which k3s gives most of its settings as kubelet's first drop-in, and not as flags.
const dropInsSince = 32

// Preset is what k3s sets itself: in kubeletArgsAndConfig and defaultKubeletConfig or, in older
// releases, in kubeletArgs. RKE2 runs the same code.
var Preset = preset.Preset{
	Installer: "k3s",
	Flags:     slices.Concat(asFlags(flagRows...), asOlderFlags(movedRows)),
	Config:    &preset.Config{AsDropIns: true, FirstDropIn: asNewerFields(slices.Concat(movedRows, fieldRows))},
}

// flagRows are flags in every release.
var flagRows = preset.Rows{
	{Setting: kubelet.ConfigDir, Since: dropInsSince, Value: K3s.dataDir() + dropInFolder},
	{Setting: kubelet.Kubeconfig, State: preset.Unknown},
	{Setting: kubelet.ReadOnlyPort, Value: "0"},
	{Setting: kubelet.HostnameOverride, State: preset.Unknown},
	{Setting: kubelet.NodeIP, State: preset.Unknown},
	{Setting: kubelet.CloudProvider, State: preset.Unknown}, // "external", unless the servers disable their controller
	{Setting: kubelet.RuntimeCgroups, State: preset.Unknown},
	// It gives these two only if the machine has both files.
	{Setting: kubelet.ImageCredentialProviderBinDir, State: preset.Unknown},
	{Setting: kubelet.ImageCredentialProviderConfig, State: preset.Unknown},
}

// movedRows were flags, and are now fields of the drop-in.
var movedRows = preset.Rows{
	{Setting: kubelet.Address, State: preset.Unknown},
	{Setting: kubelet.AnonymousAuth, Value: "false"},
	{Setting: kubelet.AuthenticationTokenWebhook, Value: "true"},
	{Setting: kubelet.AuthorizationMode, Value: "Webhook"},
	{Setting: kubelet.CgroupDriver, State: preset.Unknown},
	{Setting: kubelet.ClientCAFile, State: preset.Unknown},
	{Setting: kubelet.ClusterDNS, State: preset.Unknown},
	{Setting: kubelet.ClusterDomain, State: preset.Unknown},
	{Setting: kubelet.ContainerRuntimeEndpoint, State: preset.Unknown},
	{Setting: kubelet.EvictionHard, Value: "imagefs.available<5%,nodefs.available<5%"},
	{Setting: kubelet.EvictionMinimumReclaim, Value: "imagefs.available=10%,nodefs.available=10%"},
	{Setting: kubelet.FailSwapOn, Value: "false"},
	{Setting: kubelet.HealthzBindAddress, State: preset.Unknown},
	{Setting: kubelet.PodManifestPath, State: preset.Unknown},
	{Setting: kubelet.ResolvConf, State: preset.Unknown},
	{Setting: kubelet.SerializeImagePulls, Value: "false"},
	{Setting: kubelet.TLSCertFile, State: preset.Unknown},
	{Setting: kubelet.TLSPrivateKeyFile, State: preset.Unknown},
	{
		Setting: kubelet.AllowedUnsafeSysctls, Value: "net.ipv4.ip_forward,net.ipv6.conf.all.forwarding",
		Needed: true, Mild: true, Advice: "the pods of ServiceLB need those sysctls, so list them too",
	},
}

// fieldRows are only in the drop-in, and only on some machines. Its other fields restate kubelet's defaults.
var fieldRows = preset.Rows{
	{Setting: kubelet.CPUCFSQuota, State: preset.Unknown},
	{Setting: kubelet.ImageServiceEndpoint, State: preset.Unknown},
	{Setting: kubelet.KubeletCgroups, State: preset.Unknown},
}

// rke2Rows are the flags that RKE2's StaticPodConfig.Kubelet puts before all others.
var rke2Rows = preset.Rows{
	{Setting: kubelet.FileCheckFrequency, Value: "5s"},
	{Setting: kubelet.SyncFrequency, Value: "30s"},
	{Setting: kubelet.VolumePluginDir, Value: "/var/lib/kubelet/volumeplugins"},
}

// withoutServiceLB is for a cluster in which no pod needs k3s's sysctls. A server then leaves them out, and an agent does not.
var withoutServiceLB = moved(preset.Row{Setting: kubelet.AllowedUnsafeSysctls, State: preset.Unknown, Mild: true})

func moved(rows ...preset.Row) preset.Preset {
	return preset.Preset{Flags: asOlderFlags(rows), Config: &preset.Config{FirstDropIn: asNewerFields(rows)}}
}

// asFlags returns rows that go through GetArgs, where "+=" and "-=" keep k3s's value.
func asFlags(rows ...preset.Row) preset.Rows {
	return edited(rows, func(row *preset.Row) { row.Rule = preset.AsMarked })
}

func asOlderFlags(rows preset.Rows) preset.Rows {
	return edited(asFlags(rows...), func(row *preset.Row) { row.Before = dropInsSince })
}

func asNewerFields(rows preset.Rows) preset.Rows {
	return edited(rows, func(row *preset.Row) { row.Since = dropInsSince })
}

func edited(rows preset.Rows, edit func(*preset.Row)) preset.Rows {
	rows = slices.Clone(rows)
	for i := range rows {
		edit(&rows[i])
	}
	return rows
}

// preset returns what the product sets itself, given the user's options.
func (o *options) preset() preset.Preset {
	own := Preset
	switch o.product {
	case RKE2:
		own = own.With(preset.Preset{Installer: "RKE2", Flags: rke2Rows})
		own.Product = "RKE2"
	case either:
		mayBe := func(row *preset.Row) { row.State, row.Value, row.Mild = preset.Unknown, "", true }
		own = own.With(preset.Preset{Installer: "RKE2", Flags: edited(rke2Rows, mayBe)})
		own.Product = "k3s or RKE2"
	}
	if !o.hasServiceLB() {
		own = own.With(withoutServiceLB)
	}
	folder := preset.Row{Setting: kubelet.ConfigDir, Since: dropInsSince, Value: o.dropInFolder()}
	return own.With(preset.Preset{Flags: asFlags(folder)})
}
