package kind

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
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
}

func (p patch) matches(apiVersion string) bool {
	return p.apiVersion == "" || p.apiVersion == apiVersion
}

// hasSettings reports whether the patch is meant to give kubelet something.
func (p patch) hasSettings() bool {
	isForRegistration := func(operation document.Node) bool {
		return strings.HasPrefix(operation.Peek("path").Text, "/"+registrationKey)
	}
	isPhase := p.kind == kubeadm.InitKind || p.kind == kubeadm.JoinKind
	switch {
	case p.body.Kind == document.Null:
		return false
	case p.kind == configfile.Kind:
		return true
	case p.body.Kind == document.List:
		return slices.ContainsFunc(p.body.Children, isForRegistration)
	}
	return installer.Has(p.body, registrationKey) || isPhase && slices.ContainsFunc(p.body.Children, mayHoldSettings)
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
	for _, text := range source.Items(owner.Get("kubeadmConfigPatches")) {
		for _, body := range documentsIn(o, text, found) {
			p := patch{kind: body.Peek("kind").Text, apiVersion: body.Peek("apiVersion").Text, body: body}
			patches = append(patches, p.asKnown(o))
		}
	}
	for _, item := range source.Items(owner.Get("kubeadmConfigPatchesJSON6902")) {
		apiVersion := strings.TrimPrefix(item.Peek("group").Text+"/"+item.Peek("version").Text, "/")
		for _, body := range documentsIn(o, item.Get("patch"), found) {
			p := patch{kind: item.Peek("kind").Text, apiVersion: apiVersion, body: body}
			patches = append(patches, p.asKnown(o))
		}
		found.Passed = append(found.Passed, item)
	}
	return patches
}

// asKnown returns a patch whose apiVersion is filled in later as one that matches.
func (p patch) asKnown(o installer.Object) patch {
	if o.Text.Mask().Hides(p.apiVersion) {
		p.apiVersion = ""
	}
	return p
}

// documentsIn parses the text in a scalar. A document that cannot be parsed is null, and is handed on to be reported.
func documentsIn(o installer.Object, scalar document.Node, found *installer.Findings) (roots []document.Node) {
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
		roots = append(roots, root)
	}
	return roots
}
