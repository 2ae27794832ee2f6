// Package talos describes Talos Linux, with talhelper and Talos's providers for Cluster API.
package talos

import (
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/installer/clusterapi"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// Talos fills in no placeholder, so talhelper, Terraform or envsubst must, whatever the file's name.
var fills = installer.Always(installer.Fills{BeforeParsing: source.Template, InValues: source.BareVariables})

var machineKubelet = installer.Kind{
	At: "machine kubelet", Preset: Preset,
	Rows: []installer.Row{
		{Path: "extraArgs", Shape: arguments},
		{Path: "extraConfig", Shape: fields},
		{Path: "clusterDNS", Shape: installer.Derived("cluster-dns")},
	},
}

// kubeletConfig is the document that takes the place of machine.kubelet.
var kubeletConfig = installer.Kind{
	Preset: Preset,
	Rows: []installer.Row{
		{Path: "extraArgs", Shape: arguments},
		{Path: "config", Shape: fields},
		{Path: "extraConfig", Shape: renamed},
		{Path: "clusterDNS", Shape: installer.Derived("cluster-dns")},
	},
}

// Installer is Talos.
var Installer = installer.Installer{
	Name: "Talos",
	Kinds: []installer.Kind{
		{Is: isMachineConfig, Signs: []string{"kubelet"}, Fills: fills, Read: readWith(machineKubelet, "Talos machine config")},
		{
			Group: "v1alpha1", Name: "KubeletConfig", IsShared: true, Signs: []string{"kubelet"},
			Fills: fills, Read: readWith(kubeletConfig, "Talos"),
		},
		// These only name a release for the patches within them.
		{Is: isTalhelpers, Signs: installer.NoSigns, Release: "kubernetesVersion", Fills: fills},
		{
			Group: clusterapi.ControlPlaneGroup, Name: "TalosControlPlane", Signs: installer.NoSigns,
			Release: "spec version", Fills: clusterapi.Clusterctl,
		},
	},
	Keys: []string{"kubelet extraArgs", "kubelet extraConfig"},
}

// Preset is what Talos sets itself.
var Preset = preset.Preset{
	Installer: "Talos",
	Flags:     []preset.Row{{Setting: kubelet.Config, State: preset.Unseen}},
	Config:    &preset.Config{Refuses: unknownKey},
}

// unknownKey mirrors Talos's prepareExtraConfig, which meets a key before any kubelet does. It
// decodes strictly, into the types of whichever release Talos was built with.
func unknownKey(path string, release int) (cause string) {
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

// ownFlags are those that Talos's KubeletSpecController refuses to merge.
var ownFlags = [...]string{
	"bootstrap-kubeconfig", "cert-dir", "config", "container-runtime", "container-runtime-endpoint", "kubeconfig",
}

// protectedFields are Talos's ProtectedConfigurationFields.
var protectedFields = [...]string{
	"apiVersion", "authentication", "authorization", "cgroupRoot", "kind", "kubeletCgroups", "port",
	"protectKernelDefaults", "resolvConf", "rotateCertificates", "seccompDefault", "staticPodPath", "systemCgroups",
}

func isMachineConfig(o installer.Object) bool {
	return o.Kind() == "" && o.Root.Peek("machine").Kind == document.Map
}

func isTalhelpers(o installer.Object) bool {
	return installer.Has(o.Root, "clusterName") && installer.Has(o.Root, "nodes")
}

// readWith returns the reader of a kind's rows, for the release of the image that stands beside them.
func readWith(kind installer.Kind, name string) installer.Reader {
	return func(o installer.Object, root document.Node) installer.Findings {
		options := installer.At(root, kind.At)
		if options.Line == 0 {
			return installer.Findings{}
		}
		o.Site = o.Called(name).ForImage(options.Peek("image").Text)
		// A patch deletes with "$patch: delete".
		o.Root = source.Without(root, func(_, n document.Node) bool { return n.Key == "$patch" || n.Find("$patch") >= 0 })
		found := kind.ReadObject(o)
		found.Passed = append(found.Passed, options)
		return found
	}
}

// arguments is the shape of a map of names to a value or, from Talos 1.13, to a list of them. They
// reach kubelet with no shell between. Talos's decoder takes a number or a boolean as its text.
func arguments(_ installer.Object, args document.Node) installer.Reading {
	var r report.Report
	var words []kubeletargs.Word
	if !args.Is(&r, document.Map) {
		return installer.Reading{Problems: r.Problems()}
	}
	for arg := range args.Items(&r) {
		if !installer.CheckName(kubeletargs.Word{Text: arg.Key, Source: arg.Source}, "Talos", &r) {
			continue
		}
		if slices.Contains(ownFlags[:], arg.Key) {
			const cause = "Talos sets this flag itself, and starts no kubelet if extraArgs has it"
			r.Add(kubeletargs.Problem{Code: kubeletargs.Forbidden, Source: arg.Source, Flag: arg.Key, Cause: cause})
			continue
		}
		values := []document.Node{arg}
		if arg.Kind == document.List {
			values = source.Items(arg)
		}
		for _, value := range values {
			if value.Is(&r, document.Scalar, document.Null) {
				words = append(words, installer.Argument(arg.Key, value.Text, value.Source))
			}
		}
	}
	return installer.Reading{Words: words, Problems: r.Problems()}
}

// fields is the shape of those config fields that Talos leaves to the user.
func fields(o installer.Object, config document.Node) installer.Reading {
	reading := installer.Fields(o, config)
	for _, name := range protectedFields {
		if field := config.Get(name); field.Line > 0 {
			cause := "Talos sets this field itself, and refuses it in " + config.Key
			p := kubeletargs.Problem{Code: kubeletargs.Forbidden, Source: field.Source, Field: name, Cause: cause}
			reading.Problems = append(reading.Problems, p)
		}
	}
	return reading
}

func renamed(_ installer.Object, field document.Node) installer.Reading {
	return installer.Failed(installer.Dropped(field.Source, "in this kind of document, Talos takes kubelet's fields from config"))
}
