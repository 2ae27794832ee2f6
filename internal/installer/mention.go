package installer

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/document"
)

// settingKeys are the keys under which installers take kubelet's settings, folded.
var settingKeys = [...]string{
	"kubeletextraargs", "kubeletextraconfig", "kubeletarg", "kubeletargs", "kubeletflags", "kubeletconfig",
	"kubeletconfiguration", "extrakubeletargs",
}

// settingTexts are what a script, a patch or an embedded file has if it configures kubelet.
var settingTexts = [...]string{
	"kubeletExtraArgs", ExtraArgs, KubeadmArgs, BootstrapOption, "KubeletExtraArgs", "KubeletConfiguration", K3sArgs,
}

// Mentions returns the nodes within n that look like kubelet's settings: values
// under a key that installers use for them, and texts that name such a key. It
// leaves out what lies within one of those, and what is empty.
func Mentions(n document.Node) []document.Node {
	return appendMentions(nil, n, n.Source)
}

func appendMentions(found []document.Node, n document.Node, outer kubeletargs.Source) []document.Node {
	if !mentions(n) {
		for _, child := range n.Children {
			found = appendMentions(found, child, outer)
		}
		return found
	}
	n.Source = kubeletargs.Source{File: outer.File, Line: n.Line}
	return append(found, n)
}

func mentions(n document.Node) bool {
	if n.Kind == document.Null || len(n.Children) == 0 && n.Text == "" {
		return false
	}
	if n.Key == "kubelet" {
		return n.Kind == document.Map
	}
	if len(n.Key) >= len("kubeletarg") && slices.Contains(settingKeys[:], chars.Fold(n.Key)) {
		return true
	}
	return IndexMention(n.Text) >= 0
}

// IndexMention returns the offset in a text of the first thing that looks like
// kubelet's settings, or -1.
func IndexMention(text string) int {
	first := -1
	for _, marker := range settingTexts {
		if i := strings.Index(text, marker); i >= 0 {
			first, text = i, text[:i]
		}
	}
	return first
}
