package installer

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// settingKeys are the keys under which installers take kubelet's settings, folded.
var settingKeys = [...]string{
	"kubeletextraargs", "kubeletextraconfig", "kubeletarg", "kubeletargs", "kubeletflags", "kubeletconfig",
	"kubeletconfiguration", "extrakubeletargs", "kubeletextraflags", "kubeletextraopts", "kubeletcustomflags",
	"kubeletconfigextraargs", "kubeletconfigs", "kubeletarguments", "workerprofiles",
}

// MayMention reports whether a YAML document can have [Mentions], without parsing it.
func MayMention(text string) bool {
	for rest := text; ; {
		before, after, found := strings.Cut(rest, "ubelet")
		if !found {
			has := func(marker string) bool { return strings.Contains(text, marker) }
			isForK3s := has(K3sLabels) || has(K3sTaints)
			isForK0s := has("workerProfiles")
			return has("KUBELET") || has("NodeConfig") || has("kind.x-k8s.io") || isForK3s || isForK0s || has("write_files")
		}
		isInPath := strings.HasSuffix(before, "/lib/k") // as in the many pods that mount /var/lib/kubelet
		if !isInPath {
			return true
		}
		rest = after
	}
}

// settingTexts are what a script, a patch or an embedded file has if it configures kubelet.
// Those of a row all hold its stem, so that a text without the stem is searched once.
var settingTexts = [...]struct {
	stem  string
	texts []string
}{
	{stem: "ubelet", texts: []string{
		"kubeletExtraArgs", "KubeletExtraArgs", "kubelet_extra_args", BootstrapOption, K3sArgs,
		"KubeletConfiguration", "kind: KubeletConfig", "/machine/kubelet", "kubelet:\n",
	}},
	{stem: "KUBELET_", texts: []string{ExtraArgs, KubeadmArgs, "KUBELET_ARGS="}},
	{stem: "--", texts: []string{
		"--bootstrap-kubeconfig", "--register-with-taints",
		"--node-label ", "--node-label=", "--node-taint ", "--node-taint=",
	}},
	{stem: ":", texts: []string{"kind: NodeConfig", K3sLabels + ":", K3sTaints + ":"}},
	{stem: "[", texts: []string{"[settings.kubernetes"}},
}

// Mentions returns the nodes within n that look like kubelet's settings: values
// under a key that installers use for them, texts that name such a key, and containers
// that start kubelet. It leaves out what lies within one of those, and what is empty.
func Mentions(n document.Node) []document.Node {
	return appendMentions(nil, &n, n.File)
}

func appendMentions(found []document.Node, n *document.Node, file string) []document.Node {
	if !mentions(n) {
		before := len(found)
		for i := range n.Children {
			found = appendMentions(found, &n.Children[i], file)
		}
		if len(found) > before || !callsKubelet(n) {
			return found
		}
	}
	mention := *n
	mention.Source = kubeletargs.Source{File: file, Line: n.Line}
	return append(found, mention)
}

func mentions(n *document.Node) bool {
	if n.Kind == document.Null || len(n.Children) == 0 && n.Text == "" {
		return false
	}
	if n.Key == "kubelet" && n.Kind == document.Map {
		// Many charts have a "kubelet" that is about scraping its metrics.
		return slices.ContainsFunc(n.Children, func(field document.Node) bool {
			holders := []string{"extraArgs", "extra_args", "extraConfig", "args", "flags", "config"}
			isList := slices.Contains(holders, field.Key)
			isCommonWord := len(field.Key) <= len("address") && field.Key == strings.ToLower(field.Key) // such as "port"
			return isList || !isCommonWord && namesSetting(field.Key)
		})
	}
	if len(n.Key) >= len("kubeletarg") && slices.Contains(settingKeys[:], chars.Fold(n.Key)) {
		return true
	}
	if strings.HasPrefix(n.Key, "--") && IndexMention(n.Key) >= 0 { // in a map of flags
		return true
	}
	return len(n.Text) >= len("kubelet:") && IndexMention(n.Text) >= 0
}

// namesSetting reports whether a key is a config field's name, or a flag's in any spelling.
func namesSetting(key string) bool {
	folded := chars.Fold(key)
	for s := range kubelet.WithFlags() {
		if name := s.FlagName(); folded != "" && name[0] == folded[0] && chars.Fold(name) == folded {
			return true
		}
	}
	return kubelet.ByField(key) != kubelet.None
}

// IndexMention returns the offset in a text of the first thing that looks like
// kubelet's settings, or -1.
func IndexMention(text string) int {
	first := IndexCall(text)
	if first >= 0 {
		text = text[:first]
	}
	for _, row := range settingTexts {
		if !strings.Contains(text, row.stem) {
			continue
		}
		for _, marker := range row.texts {
			if i := strings.Index(text, marker); i >= 0 {
				first, text = i, text[:i]
			}
		}
	}
	return first
}

// MisspeltKind returns the problem of an object of the group whose kind nearly is the one meant.
// Wrong letter case is an error. Any other slip only warns, since it may be another project's kind.
func MisspeltKind(object document.Node, group, meant string) (kubeletargs.Problem, bool) {
	kind := object.Get("kind")
	isInGroup := strings.HasPrefix(object.Peek("apiVersion").Text, group+"/")
	if !isInGroup || kind.Text == meant || !resembles(kind.Text, meant) || isOtherProviders(kind.Text, meant) {
		return kubeletargs.Problem{}, false
	}
	if strings.EqualFold(kind.Text, meant) {
		return dropped(kind.Source, "the kind has the wrong letter case for "+meant+", so its settings never reach kubelet"), true
	}
	return NotJudged(kind.Source, "the kind is not quite "+meant+", so this was not judged"), true
}

// isOtherProviders reports whether two of Cluster API's kinds are alike only in the words that
// follow every provider's name, as TalosConfigTemplate and EKSConfigTemplate are.
func isOtherProviders(kind, meant string) bool {
	for _, role := range [...]string{"Config", "ControlPlane"} {
		provider, rest, hasRole := strings.Cut(kind, role)
		meantProvider, meantRest, meantHasRole := strings.Cut(meant, role)
		if hasRole && meantHasRole && rest == meantRest {
			return !report.IsNear(provider, meantProvider)
		}
	}
	return false
}
