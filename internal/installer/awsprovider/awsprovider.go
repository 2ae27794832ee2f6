// Package awsprovider describes the objects with which Cluster API's AWS provider sets up the nodes of EKS.
package awsprovider

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/installer/cloudinit"
	"github.com/kubeletargs/kubeletargs/internal/installer/clusterapi"
	"github.com/kubeletargs/kubeletargs/internal/installer/eksbootstrap"
	"github.com/kubeletargs/kubeletargs/internal/installer/nodeadm"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

var files = installer.TextRow{Path: "files", Read: cloudinit.Files}

// Installer is the provider.
var Installer = installer.Installer{
	Name: "Cluster API for AWS",
	Kinds: slices.Concat(
		clusterapi.WithTemplate(installer.Kind{
			Group: clusterapi.BootstrapGroup, Name: "EKSConfig", At: "spec", Fills: clusterapi.Clusterctl,
			Rows: []installer.Row{
				{Path: "kubeletExtraArgs", Shape: extraArgs},
				{Path: "dnsClusterIP", Shape: installer.Derived("cluster-dns")},
			},
			Preset: eksbootstrap.Preset,
			Texts: []installer.TextRow{
				files,
				{Path: "preBootstrapCommands", Read: installer.Commands},
				{Path: "postBootstrapCommands", Read: installer.Commands},
			},
			Finish: finishEKSConfig,
		}),
		clusterapi.WithTemplate(installer.Kind{
			Group: clusterapi.BootstrapGroup, Name: "NodeadmConfig", At: "spec", Fills: clusterapi.Clusterctl,
			Rows:   []installer.Row{{Path: "kubelet", Shape: nodeadmKubelet}},
			Texts:  []installer.TextRow{files, {Path: "preNodeadmCommands", Read: installer.Commands}},
			Finish: finishNodeadmConfig,
		}),
	),
}

// finishEKSConfig mirrors NewNode, which writes the call of bootstrap.sh.
func finishEKSConfig(o installer.Object, spec document.Node, found *installer.Findings) {
	reading := &found.Places[0].Reading
	own := eksbootstrap.PresetOfCall(spec.Peek("useMaxPods").Text != "false")
	own.Derived = reading.Preset.Derived
	own.IsEdited = spec.Peek("boostrapCommandOverride").Text != "" // as the API spells it
	own.Complete = !o.IsPatch && !own.IsEdited
	reading.Preset = own
}

// finishNodeadmConfig mirrors NewNodeadmUserdata, whose one NodeConfig has the same keys.
func finishNodeadmConfig(o installer.Object, spec document.Node, found *installer.Findings) {
	own := nodeadm.PresetOf(spec)
	own.Complete = !o.IsPatch
	found.Places[0].Reading.Preset = own
}

// nodeadmKubelet is the shape of a NodeConfig's spec.kubelet, of whose flags
// nodeConfigPartTemplate pastes each as it stands between YAML's double quotes.
func nodeadmKubelet(o installer.Object, options document.Node) installer.Reading {
	var r report.Report
	flags := options.Peek("flags")
	if flags.Kind != document.List {
		return nodeadm.Kubelet(o, options)
	}
	flags.Children = slices.Clone(flags.Children)
	for i, entry := range source.Items(options.Get("flags")) {
		if !strings.ContainsAny(entry.Text, "\"\\\n") {
			continue
		}
		pasted, err := document.ParseOneYAML(`- "` + entry.Text + `"`)
		if err != nil || len(pasted.Children) != 1 || pasted.Children[0].Kind != document.Scalar {
			const cause = "the controller pastes this entry between YAML's double quotes, which its own quote or " +
				"backslash would break; use single quotes"
			r.Add(kubeletargs.Problem{Code: kubeletargs.CannotCarry, Source: entry.Source, Cause: cause})
			continue
		}
		flags.Children[i].Text = pasted.Children[0].Text
	}
	reading := nodeadm.Kubelet(o, options.With([]string{"flags"}, flags))
	reading.Problems = append(r.Problems(), reading.Problems...)
	return reading
}

// extraArgs is the shape of a map of flags that kubeletArgsTemplate pastes between single quotes, in a command.
func extraArgs(_ installer.Object, args document.Node) installer.Reading {
	var r report.Report
	var words []kubeletargs.Word
	if !args.Is(&r, document.Map) {
		return installer.Reading{Problems: r.Problems()}
	}
	for arg := range args.Items(&r) {
		value, isString := arg.AsString(&r)
		name := kubeletargs.Word{Text: arg.Key, Source: arg.Source}
		if !isString || !installer.CheckName(name, "the controller", &r) {
			continue
		}
		if strings.Count(value, "'")%2 == 1 {
			const cause = "the controller pastes this value between single quotes, which its own quote would end"
			r.Add(kubeletargs.Problem{Code: kubeletargs.CannotCarry, Source: arg.Source, Flag: arg.Key, Cause: cause})
			continue
		}
		if strings.Contains(value, ": ") || strings.Contains(value, " #") {
			const cause = `the controller pastes this value into YAML with no quotes, where ": " and " #" are syntax`
			r.Add(kubeletargs.Problem{Code: kubeletargs.CannotCarry, Source: arg.Source, Flag: arg.Key, Cause: cause})
			continue
		}
		unquoted := strings.ReplaceAll(value, "'", "") // as the shell does
		one := eksbootstrap.ReadWord(installer.Argument(arg.Key, unquoted, arg.Source))
		words = append(words, one.Words...)
		r.AddErr(one.Problems.Err(), kubeletargs.Source{})
	}
	return installer.Reading{Words: words, Problems: r.Problems()}
}
