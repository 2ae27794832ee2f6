package eksctl

import (
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer/bottlerocket"
	"github.com/kubeletargs/kubeletargs/internal/installer/eksbootstrap"
	"github.com/kubeletargs/kubeletargs/internal/installer/nodeadm"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
)

// A family is the start of an amiFamily, in lower case. It is empty if that is not known.
type family string

const (
	amazonLinux2023 family = "amazonlinux2023"
	amazonLinux2    family = "amazonlinux2"
	rocket          family = "bottlerocket"
	ubuntu          family = "ubuntu"
	windows         family = "windows"
)

// familyOf mirrors NewBootstrapper and SetNodeGroupDefaults. A group that
// names none and has a script of its own is for an eksctl whose default was Amazon Linux 2.
func familyOf(group document.Node) family {
	named, command := strings.ToLower(group.Peek("amiFamily").Text), group.Peek(override).Text
	switch {
	case named == "" && command != "" && !strings.Contains(command, nodeadm.KindName):
		return amazonLinux2
	case named == "":
		return amazonLinux2023
	}
	for _, f := range [...]family{amazonLinux2023, amazonLinux2, rocket, ubuntu, windows} {
		if strings.HasPrefix(named, string(f)) {
			return f
		}
	}
	return ""
}

// labels are the cluster's and the group's names, from setNodeGroupBaseDefaults, and those of the machine.
var labels = preset.Row{Setting: kubelet.NodeLabels, State: preset.Unknown, Rule: preset.MergesUnder}

// preset returns what is set on the group's nodes. Whatever EKS, a command or an image of the user's may set is unseen.
func (g group) preset() preset.Preset {
	own := preset.Preset{Installer: name, Flags: preset.Rows{labels}}
	isAllSeen := !g.isManaged && !g.IsPatch && g.Root.Peek(override).Text == "" && !isCustom(g.Root.Peek("ami").Text)
	switch {
	case g.family == rocket:
		all := bottlerocket.Preset.With(own)
		all.Complete = isAllSeen
		return all
	case g.family == amazonLinux2023 && !g.isManaged: // from createMinimalNodeConfig
		own.Flags = append(own.Flags, nodeadm.Folder)
		own.Config = &preset.Config{LastDropIn: preset.Rows{{
			Setting: kubelet.ClusterDNS, State: preset.Unknown, Mild: true, Advice: "give it as the group's clusterDNS",
		}}}
		all := nodeadm.PresetOf(document.Node{}).With(own)
		all.Complete = isAllSeen
		return all
	case g.family == amazonLinux2 && isAllSeen:
		return merged(eksbootstrap.PresetOfCall(true), g.Root.Peek(extraConfig)).With(own)
	}
	own.Flags = append(own.Flags, preset.Row{Setting: kubelet.Config, State: preset.Unseen})
	return own
}

func isCustom(ami string) bool { return ami != "" && !strings.HasPrefix(ami, "auto") }

// merged mirrors bootstrap.al2.sh, in which jq merges the user's fields into the script's
// file. Maps merge by key. Any other value replaces the script's, even if it is empty.
func merged(script preset.Preset, user document.Node) preset.Preset {
	var kept preset.Rows
	for _, row := range script.Config.Fields {
		switch field := user.Peek(strings.Split(row.Setting.FieldPath(), ".")...); {
		case field.Kind == document.Map:
			row.Rule = preset.MergesUnder
		case field.Line > 0:
			continue
		}
		kept = append(kept, row)
	}
	script.Config = &preset.Config{Fields: kept}
	return script
}
