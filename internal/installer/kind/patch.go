package kind

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/installer/kubeadm"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// A patch is one document of kubeadmConfigPatches, or one item of kubeadmConfigPatchesJSON6902.
type patch struct {
	// The document that it is for. With no apiVersion, it is for any.
	kind, apiVersion string
	// body is a map to merge, or a list of operations. It is null if it is not known.
	body document.Node
	size int // of its text, in bytes
}

func isPhase(kind string) bool { return kind == kubeadm.InitKind || kind == kubeadm.JoinKind }

// isUnknown reports whether the patch may change any document in any way.
func (p patch) isUnknown(mask *hole.Mask) bool { return isNull(p.body) || mask.Hides(p.kind) }

func (p patch) matches(apiVersion string) bool {
	return p.apiVersion == "" || p.apiVersion == apiVersion
}

// hasSettings reports whether the patch is meant to give kubelet something.
func (p patch) hasSettings() bool {
	isForRegistration := func(operation document.Node) bool {
		return strings.HasPrefix(operation.Peek("path").Text, "/"+registrationKey)
	}
	switch {
	case p.body.Kind == document.Null:
		return false
	case p.kind == configfile.Kind:
		return true
	case p.body.Kind == document.List:
		return slices.ContainsFunc(p.body.Children, isForRegistration)
	}
	hasOthers := isPhase(p.kind) && slices.ContainsFunc(p.body.Children, mayHoldSettings)
	return installer.Has(p.body, registrationKey) || hasOthers
}

// mayHoldSettings reports whether a field of a phase is any but those of kubeadm's that give kubelet nothing.
func mayHoldSettings(field document.Node) bool {
	return !slices.Contains([]string{
		"apiVersion", "kind", "metadata", "bootstrapTokens", "caCertPath", "certificateKey", "controlPlane",
		"discovery", "dryRun", "localAPIEndpoint", "skipPhases", "timeouts",
	}, field.Key)
}

// readPatches returns the patches of a cluster or a node. Kind's KubeYAML applies all that merge before the others.
func readPatches(o installer.Object, owner document.Node, found *installer.Findings) (patches []patch) {
	add := func(p patch, kind, apiVersion string) {
		p.kind = kind
		if !o.Text.Mask().Hides(apiVersion) { // or else it is taken to match
			p.apiVersion = apiVersion
		}
		patches = append(patches, p)
	}
	for _, text := range source.Items(owner.Get("kubeadmConfigPatches")) {
		for _, p := range parse(o, text, found) {
			add(p, p.body.Peek("kind").Text, p.body.Peek("apiVersion").Text)
		}
	}
	for _, item := range source.Items(owner.Get("kubeadmConfigPatchesJSON6902")) {
		apiVersion := strings.TrimPrefix(item.Peek("group").Text+"/"+item.Peek("version").Text, "/")
		for _, p := range parse(o, item.Get("patch"), found) {
			add(p, item.Peek("kind").Text, apiVersion)
		}
		found.Passed = append(found.Passed, item)
	}
	return patches
}

// parse returns the body of each document in a scalar. One that cannot be parsed is handed on to be reported.
func parse(o installer.Object, scalar document.Node, found *installer.Findings) (patches []patch) {
	if scalar.Kind != document.Scalar {
		return nil
	}
	found.Used = append(found.Used, scalar)
	for _, text := range o.Text.In(scalar).Rendered().Fill(o.Fills).Documents() {
		parsed, root, err := text.Parse()
		if err != nil {
			found.Texts = append(found.Texts, installer.Inner{Site: o.Site, Text: text, Language: source.YAML})
		}
		if root.Kind == document.Scalar {
			root = document.Node{}
		}
		found.Guesses = append(found.Guesses, parsed.Guesses()...)
		patches = append(patches, patch{body: root, size: len(text.Content)})
	}
	return patches
}
