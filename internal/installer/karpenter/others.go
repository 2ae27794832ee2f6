package karpenter

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/installer/eksbootstrap"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// This file holds the families to which Karpenter passes only some fields, or none.

// managed are the fields of ParsedKubeletConfig.
var managed = [...]string{
	"clusterDNS", "cpuCFSQuota", "evictionHard", "evictionMaxPodGracePeriod", "evictionSoft", "evictionSoftGracePeriod",
	"imageGCHighThresholdPercent", "imageGCLowThresholdPercent", "kubeReserved", "maxPods",
	"podsPerCore", "systemReserved",
}

// forBootstrap mirrors EKS.Script. Its kubeletExtraArgs makes a flag of each field, which replaces
// the script's value whole. That comes to the same as the field would in the script's own file.
func forBootstrap(c class, found *installer.Findings) {
	own := eksbootstrap.PresetOfCall(true)
	own.Config = &preset.Config{Fields: own.Config.Fields}
	taints := preset.Row{Setting: kubelet.RegisterWithTaints, State: preset.Unknown, Value: unregistered}
	found.Places[0].Reading.Preset = own.With(preset.Preset{Installer: name, Flags: preset.Rows{labels, taints}})
	c.keepManaged(&found.Places[0].Reading)
	found.Join = c.calledAgain
}

// forWindows mirrors Windows.Script, which pastes the user data into its own script.
func forWindows(c class, found *installer.Findings) {
	found.Places[0].Reading.Windows = true
	for i := range found.Texts {
		found.Texts[i].Language = source.PowerShell
	}
	c.keepManaged(&found.Places[0].Reading)
	found.Join = c.calledAgain
}

// forCustom mirrors Custom.Script, which gives the node the user data and nothing else. The class's
// fields still tell Karpenter what fits on a node, so they are right if the user data repeats them.
func forCustom(c class, found *installer.Findings) {
	var r, repeats report.Report
	reading := &found.Places[0].Reading
	userData := c.spec.Peek("userData")
	for field := range reading.Config.Fields(&repeats) {
		flag := kubelet.ByField(field.Key).FlagName()
		isRepeated := strings.Contains(userData.Text, field.Key) || flag != "" && strings.Contains(userData.Text, flag)
		if !isRepeated && !userData.Open {
			const cause = "with amiFamily Custom, Karpenter passes no field to kubelet; give it in userData too"
			r.Add(unused(field.Source, cause))
		}
	}
	reading.Problems = append(reading.Problems, r.Problems()...)
	found.Join = func(within installer.Place) (installer.Place, bool) { return within, false }
}

// keepManaged takes out of a reading, and reports, what Karpenter does not pass on to the class's family.
func (c class) keepManaged(reading *installer.Reading, except ...string) {
	var r report.Report
	all := reading.Config
	reading.Config.Children = nil
	for _, field := range all.Children {
		at := report.Within(all.Source, kubeletargs.Source{Line: field.Line, Path: report.PathKey(field.Key)})
		isKnown := kubelet.ByField(field.Key) != kubelet.None // any other is reported as a field that kubelet lacks
		if isKnown && (!slices.Contains(managed[:], field.Key) || slices.Contains(except, field.Key)) {
			r.Add(installer.Ignored(at, "Karpenter does not pass this field on to an image of "+c.family.name))
			continue
		}
		if field.Key == "clusterDNS" && field.Kind == document.List && len(field.Children) > 1 {
			r.Add(installer.Ignored(at, "Karpenter passes only the first address on to an image of "+c.family.name))
			field.Children = field.Children[:1]
		}
		reading.Config.Children = append(reading.Config.Children, field)
	}
	reading.Problems = append(reading.Problems, r.Problems()...)
}

// calledAgain reports a call of the image's script in the user data, which Karpenter's own call follows.
func (c class) calledAgain(within installer.Place) (installer.Place, bool) {
	if within.Format != c.family.format {
		return within, false
	}
	cause := "Karpenter calls " + within.Reading.Preset.Installer + " again with flags of its own, and kubelet " +
		"has only those of one call; use spec.kubelet, or amiFamily Custom"
	return withProblems(within, installer.Ignored(within.At, cause)), false
}
