package karpenter

import (
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/installer/nodeadm"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// unregistered is the taint that resolveLaunchTemplates adds to those of the NodePool.
const unregistered = "karpenter.sh/unregistered=:NoExecute"

// labels are those of the NodePool and the machine, from nodeLabelArg.
var labels = preset.Row{Setting: kubelet.NodeLabels, State: preset.Unknown, Rule: preset.MergesOver}

// ownNodeConfig returns what Karpenter's own NodeConfig has beside the class's fields. Nodeadm.Script puts it last.
func (c class) ownNodeConfig() preset.Preset {
	last := preset.Rows{{ // from generateInlineKubeletConfiguration
		Setting: kubelet.RegisterWithTaints, State: preset.Unknown, Value: unregistered, Needed: true,
		Advice: "give taints in the NodePool",
	}}
	if installer.At(c.spec, "kubelet maxPods").Kind == document.Null { // from resolveLaunchTemplates
		last = append(last, preset.Row{Setting: kubelet.MaxPods, State: preset.Unknown,
			Advice: "give it in spec.kubelet"})
	}
	if len(installer.At(c.spec, "kubelet clusterDNS").Children) == 0 { // from defaultClusterDNS
		last = append(last, preset.Row{Setting: kubelet.ClusterDNS, State: preset.Unknown, Mild: true,
			Advice: "it does so if the cluster has a Service kube-dns, so give it in spec.kubelet"})
	}
	folder := nodeadm.Folder
	folder.Needed, folder.Advice = true, "the NodePool's taints are in that folder"
	return preset.Preset{Installer: name, Flags: preset.Rows{labels, folder}, Config: &preset.Config{LastDropIn: last}}
}

// forNodeadm mirrors Nodeadm.Script, which makes one place of the class and the NodeConfigs in its user data.
func forNodeadm(c class, found *installer.Findings) {
	place := &found.Places[0]
	place.Reading.Preset = nodeadm.PresetOf(document.Node{}).With(c.ownNodeConfig())
	for _, userData := range found.Texts {
		found.Problems = append(found.Problems, checkType(userData.Text)...)
	}

	own := *place
	found.Join = func(within installer.Place) (installer.Place, bool) {
		if within.Format != nodeadm.Format {
			return within, false
		}
		if within.IsWritten { // to nodeadm.d, whose files lie over Karpenter's, or for a call of the user's own
			within.Reading.Preset.Complete = false
			return within, false
		}
		within = withProblems(within, overridden(within, own.Reading.Config)...)
		within.Site, within.At = own.Site, own.At
		within.Reading.Add(own.Reading)
		within.Reading.Preset = within.Reading.Preset.With(c.ownNodeConfig())
		return within, true
	}
}

// checkType mirrors parseUserData, which takes any user data that is a YAML map for a NodeConfig.
// Nodeadm then reads none of the message.
func checkType(userData source.Text) kubeletargs.Problems {
	root, _, err := document.ParseFirstYAML([]byte(userData.Content))
	isMap := err == nil && root.Kind == document.Map && userData.Language() != source.MIME
	if !isMap || root.Peek("kind").Text == nodeadm.KindName || len(userData.Guesses()) > 0 {
		return nil
	}
	const cause = "Karpenter takes user data that reads as a YAML map for a NodeConfig, and nodeadm stops at " +
		"one that is none; put this in a part of a MIME message"
	return kubeletargs.Problems{installer.Dropped(userData.At(1), cause)}
}

// overridden returns a warning for each setting in the user data's NodeConfigs that the class's own fields override.
func overridden(within installer.Place, fields document.Node) kubeletargs.Problems {
	var r report.Report
	for _, file := range within.Under.Files().DropIns {
		reportOverridden(file.Root, fields, &r)
	}
	if nodeadm.HasMaxPodsExpression(within.Reading.Preset) && fields.Peek("maxPods").Kind == document.Null {
		const cause = "Karpenter always gives maxPods, so maxPodsExpression only sets how much memory is reserved"
		r.Add(unused(within.At, cause))
	}
	return r.Problems()
}

func reportOverridden(under, over document.Node, r *report.Report) {
	var repeats report.Report // which the judging of the fields reports
	index := over.ByKey()
	for field := range under.Fields(&repeats) {
		i, isGiven := index[field.Key]
		switch {
		case !isGiven || field.Equal(over.Children[i]):
		case field.Kind == document.Map:
			reportOverridden(field, over.Children[i], r)
		default:
			r.Add(unused(field.Source, "spec.kubelet gives another value, which wins"))
		}
	}
}

func unused(at kubeletargs.Source, cause string) kubeletargs.Problem {
	return kubeletargs.Problem{Code: kubeletargs.Unused, Warning: true, Source: at, Cause: cause}
}

func withProblems(p installer.Place, problems ...kubeletargs.Problem) installer.Place {
	p.Reading.Problems = slices.Concat(p.Reading.Problems, problems)
	return p
}
