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
)

var files = installer.TextRow{Path: "files", Read: cloudinit.Files}

// Installer is the provider.
var Installer = installer.Installer{
	Name: "Cluster API for AWS",
	Kinds: slices.Concat(
		clusterapi.WithTemplate(installer.Kind{
			Group: clusterapi.BootstrapGroup, Name: "EKSConfig", At: "spec", Fills: clusterapi.Clusterctl,
			Rows:   []installer.Row{{Path: "kubeletExtraArgs", Shape: extraArgs}},
			Preset: eksbootstrap.Preset,
			Texts:  []installer.TextRow{files},
		}),
		clusterapi.WithTemplate(installer.Kind{
			Group: clusterapi.BootstrapGroup, Name: "NodeadmConfig", At: "spec", Fills: clusterapi.Clusterctl,
			Rows:   []installer.Row{{Path: "kubelet", Shape: nodeadm.Kubelet}},
			Preset: nodeadm.Preset,
			Texts:  []installer.TextRow{files},
		}),
	),
}

// extraArgs is the shape of a map of flags that the controller pastes between single quotes into a call of bootstrap.sh.
func extraArgs(_ installer.Object, args document.Node) installer.Reading {
	var r report.Report
	var words []kubeletargs.Word
	if !args.Is(&r, document.Map) {
		return installer.Reading{Problems: r.Problems()}
	}
	for arg := range args.Items(&r) {
		value, isString := arg.AsString(&r)
		if !isString || !installer.CheckName(kubeletargs.Word{Text: arg.Key, Source: arg.Source}, "the controller", &r) {
			continue
		}
		if strings.Count(value, "'")%2 == 1 {
			const cause = "the controller pastes this value between single quotes, which its own quote would end"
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
