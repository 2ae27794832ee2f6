package installer

import (
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// talosFlags are those that Talos's KubeletSpecController refuses to merge.
var talosFlags = [...]string{
	"bootstrap-kubeconfig", "cert-dir", "config", "container-runtime", "container-runtime-endpoint", "kubeconfig",
}

// talosFields are Talos's ProtectedConfigurationFields.
var talosFields = [...]string{
	"apiVersion", "authentication", "authorization", "cgroupRoot", "kind", "kubeletCgroups", "port",
	"protectKernelDefaults", "resolvConf", "rotateCertificates", "seccompDefault", "staticPodPath", "systemCgroups",
}

// ReadTalos reads machine.kubelet of a Talos machine config. Its arguments reach
// kubelet with no shell between.
func ReadTalos(options document.Node) Reading { return readTalos(options, "extraConfig") }

// ReadTalosKubeletConfig reads Talos's document of the kind KubeletConfig, which
// takes the place of machine.kubelet.
func ReadTalosKubeletConfig(root document.Node) Reading { return readTalos(root, "config") }

func readTalos(options document.Node, configKey string) Reading {
	var r report.Report
	reading := Reading{Preset: TalosPreset}
	if !options.Is(&r, document.Map, document.Null) {
		return Reading{Problems: r.Problems()}
	}
	for field := range options.Fields(&r) {
		switch {
		case field.Key == "extraArgs" && field.Is(&r, document.Map, document.Null):
			reading.Words = talosArguments(field, &r)
		case field.Key == configKey && field.Is(&r, document.Map, document.Null):
			reading.Config = withoutDeletions(field)
			checkTalosFields(reading.Config, &r)
		case field.Key == "clusterDNS" && field.Kind == document.List && len(field.Children) > 0:
			field.Kind, field.Text = document.Scalar, joinTexts(stringsIn(field, &r))
			reading.Preset.Derived = ownArgument("cluster-dns", field)
		case field.Key != "extraArgs" && field.Key != configKey && resembles(field.Key, "extraArgs", "extraConfig"):
			r.Add(dropped(field.Source, "Talos takes kubelet's settings only from extraArgs and "+configKey))
		}
	}
	reading.Problems = r.Problems()
	return reading
}

// talosArguments reads a map of names to a value or, from Talos 1.13, to a list of
// them. Talos's decoder takes a number or a boolean as its text.
func talosArguments(args document.Node, r *report.Report) []kubeletargs.Word {
	var words []kubeletargs.Word
	for arg := range args.Items(r) {
		values := []document.Node{arg}
		if arg.Kind == document.List {
			values = slices.Collect(arg.Items(r))
		}
		switch {
		case arg.Key == "$patch" || arg.Get("$patch").Line > 0: // which deletes
			continue
		case !checkName(Arg{Name: arg.Key, Source: arg.Source}, "Talos", r):
			continue
		case slices.Contains(talosFlags[:], arg.Key):
			const cause = "Talos sets this flag itself, and starts no kubelet if extraArgs has it"
			r.Add(kubeletargs.Problem{Code: kubeletargs.Forbidden, Source: arg.Source, Flag: arg.Key, Cause: cause})
			continue
		}
		for _, value := range values {
			if value.Is(r, document.Scalar, document.Null) {
				words = append(words, argument(arg.Key, value.Text, value.Source))
			}
		}
	}
	return words
}

// withoutDeletions returns a tree without what a patch deletes with "$patch: delete".
func withoutDeletions(n document.Node) document.Node {
	var kept []document.Node
	for _, child := range n.Children {
		if child.Key != "$patch" && child.Find("$patch") < 0 {
			kept = append(kept, withoutDeletions(child))
		}
	}
	n.Children = kept
	return n
}

func checkTalosFields(config document.Node, r *report.Report) {
	for _, name := range talosFields {
		if field := config.Get(name); field.Line > 0 {
			cause := "Talos sets this field itself, and refuses it in " + config.Key
			r.Add(kubeletargs.Problem{Code: kubeletargs.Forbidden, Source: field.Source, Field: name, Cause: cause})
		}
	}
}
