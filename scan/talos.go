package scan

import (
	"cmp"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
)

// readTalos judges the kubelet of a Talos machine config, or of a patch for one.
func (s *scanner) readTalos(o object) {
	if options := take(o.Node, "machine", "kubelet"); options.Line > 0 {
		s.judgeTalos(o.called("Talos machine config"), options, installer.ReadTalos)
	}
}

// judgeTalos judges the map that holds a Talos node's options for kubelet.
func (s *scanner) judgeTalos(at site, options document.Node, read func(document.Node) installer.Reading) {
	at.version = cmp.Or(imageRelease(options.Peek("image").Text), at.version)
	mapScalars(&options, s.hideBareVariables)
	s.dropUnknown(&options, at)
	s.judge(at, options.Line, read(options))
}

// isTalosTemplate reports whether a document is a Talos machine config, or a patch for one, that has
// placeholders. Talos fills in none, so talhelper, Terraform or envsubst must, whatever the file's name.
func isTalosTemplate(content string) bool {
	if !containsAny(content, "$", "{{") {
		return false
	}
	if kind := kindOf(content); kind != "" {
		return kind == "KubeletConfig" && topLevel(content, "apiVersion") == "v1alpha1"
	}
	return strings.Contains("\n"+content, "\nmachine:") || containsAny(content, "path: /machine/", `"/machine/`)
}

// hideGoTemplate replaces the expressions of a template, as talhelper's PatchesPatcher
// renders one. It leaves one with a choice or a loop as it is, since that is no one text.
func (s *scanner) hideGoTemplate(template string) string {
	if content, isOneText := withoutStatements(template); isOneText {
		return s.hideJinja(content)
	}
	return template
}

// hideBareVariables replaces each $NAME, which talhelper and envsubst fill in as they do ${NAME}.
func (s *scanner) hideBareVariables(value string) string {
	pieces := strings.Split(value, "$")
	for i, piece := range pieces[1:] {
		name := piece[:len(piece)-len(strings.TrimLeftFunc(piece, isInVariableName))]
		if name == "" {
			pieces[i+1] = "$" + piece
		} else {
			pieces[i+1] = s.token("$"+s.show(name)) + piece[len(name):]
		}
	}
	return strings.Join(pieces, "")
}
