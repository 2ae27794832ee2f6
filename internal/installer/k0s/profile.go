package k0s

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

const (
	profilesKey    = "workerProfiles"
	windowsProfile = "default-windows"
)

// The releases in which k0s changed.
const (
	yieldsSince = 32 // a profile may choose the cgroups, resolvConf and volumePluginDir
	typedSince  = 34 // WorkerProfile.Validate refuses a number for a string
)

// profilePreset is what buildProfile puts under a profile's values, and writeKubeletConfig over them.
var profilePreset = preset.Preset{Installer: name, Config: &preset.Config{
	Fields: preset.Rows{
		{Setting: kubelet.ClusterDNS, State: preset.Unknown},
		{Setting: kubelet.ClusterDomain, State: preset.Unknown},
		{Setting: kubelet.EventQPS, Value: "0"},
		{Setting: kubelet.FailSwapOn, Value: "false"},
		{Setting: kubelet.FeatureGates, State: preset.Unknown, Rule: preset.MergesUnder},
		{Setting: kubelet.ResolvConf, State: preset.Unknown},
		{Setting: kubelet.RotateCertificates, Value: "true"},
		{Setting: kubelet.RotateServerCertificates, Value: "true"},
		{Setting: kubelet.TLSCipherSuites, State: preset.Unknown},
		{Setting: kubelet.TLSMinVersion, Value: "VersionTLS12"},
		{Setting: kubelet.VolumePluginDir, State: preset.Unknown},

		{Setting: kubelet.ClientCAFile, State: preset.Unknown, Rule: preset.Overwrites, Mild: true},
		{Setting: kubelet.ResolvConf, Before: yieldsSince, State: preset.Unknown, Rule: preset.Overwrites, Mild: true},
		{
			Setting: kubelet.VolumePluginDir, Before: yieldsSince, State: preset.Unknown,
			Rule: preset.Overwrites, Mild: true,
		},
		{Setting: kubelet.ManifestURL, State: preset.Unknown, Rule: preset.Overwrites},
		{
			Setting: kubelet.ContainerRuntimeEndpoint, State: preset.Unknown,
			Rule: preset.Overwrites, Mild: true, Advice: "give k0s --cri-socket",
		},
	},
	// It marshals upstream's type, in which every list and map is tagged omitempty.
	Losses: []preset.Loss{
		{
			Setting: kubelet.EnforceNodeAllocatable,
			Cause:   "k0s leaves an empty list out of the node's file, so kubelet would enforce [pods]; write [none]",
		},
		{
			Setting: kubelet.EvictionHard, Unless: kubelet.MergeDefaultEvictionSettings,
			Cause: "k0s leaves an empty map out of the node's file, so the default thresholds would apply; " +
				`give a threshold of "0%"`,
		},
	},
}}

// cgroups are those that it names on Linux.
var cgroups = preset.Rows{
	{Setting: kubelet.KubeReservedCgroup, Value: "system.slice"},
	{Setting: kubelet.KubeletCgroups, Value: "/system.slice/containerd.service"},
}

// linuxPreset returns the preset under a profile's values. From 1.32 they replace a cgroup, even with an empty name.
func linuxPreset(values document.Node) preset.Preset {
	var rows preset.Rows
	for _, row := range cgroups {
		if installer.Has(values, row.Setting.FieldPath()) {
			row.Before, row.Rule = yieldsSince, preset.Overwrites
		}
		rows = append(rows, row)
	}
	return profilePreset.With(preset.Preset{Config: &preset.Config{Fields: rows}})
}

// profilesIn returns the row for the worker profiles of the ClusterConfig at a path.
func profilesIn(path string) installer.TextRow {
	return installer.TextRow{Path: path + " spec " + profilesKey, Read: readProfiles}
}

func readProfiles(o installer.Object, profiles document.Node) (found installer.Findings) {
	for _, profile := range source.Items(profiles) {
		values := profile.Get("values")
		if values.Kind == document.Null {
			continue
		}
		profileName := profile.Peek("name").Text
		one := o
		one.Site = o.Called("worker profile " + o.Quoted(profileName))

		values = decoded(values, "", isLenient(o.Release))
		reading := installer.Fields(one, values)
		reading.Preset = linuxPreset(values)
		if profileName == windowsProfile {
			reading.Preset, reading.Windows = profilePreset, true
		}
		found.Add(one.Place(profile, reading))
	}
	return found
}

// isLenient reports whether a release may take a number or a boolean for a string.
func isLenient(release string) bool {
	minor, err := kubelet.ParseRelease(release)
	return err != nil || minor < typedSince
}

// stringMaps are the fields whose strings are apt to be written as numbers.
var stringMaps = []kubelet.Setting{
	kubelet.KubeReserved, kubelet.SystemReserved, kubelet.EvictionHard, kubelet.EvictionSoft,
	kubelet.EvictionMinimumReclaim, kubelet.CPUManagerPolicyOptions, kubelet.TopologyManagerPolicyOptions,
}

// decoded returns the fields under a prefix as buildConfigMaps's yaml.Unmarshal takes them, which ignores letter case.
func decoded(group document.Node, prefix string, isLenient bool) document.Node {
	if group.Kind != document.Map {
		return group
	}
	// Even with these, the values are only a part of kubelet's file.
	isHeader := func(n document.Node) bool { return prefix == "" && (n.Key == "apiVersion" || n.Key == "kind") }
	group.Children = slices.DeleteFunc(slices.Clone(group.Children), isHeader)
	for i := range group.Children {
		field := &group.Children[i]
		key, isKnown := spelling(prefix, field.Key)
		field.Key = key
		switch s := kubelet.ByField(prefix + key); {
		case isKnown && s == kubelet.None:
			*field = decoded(*field, prefix+key+".", isLenient)
		case isLenient && slices.Contains(stringMaps, s):
			field.Children = slices.Clone(field.Children)
			for j := range field.Children {
				field.Children[j].Bare = false
			}
		}
	}
	return group
}

// spelling returns a key as kubelet spells it, and whether that is a field or a group under the prefix.
func spelling(prefix, key string) (string, bool) {
	for s := range kubelet.WithFields(prefix) {
		name, _, _ := strings.Cut(strings.TrimPrefix(s.FieldPath(), prefix), ".")
		if strings.EqualFold(name, key) {
			return name, true
		}
	}
	return key, false
}
