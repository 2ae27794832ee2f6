// Package manifest describes those of Kubernetes's own kinds that may carry an installer's input, or only seem to.
package manifest

import (
	"slices"

	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// Installer is whatever takes a text from such an object to a node.
var Installer = installer.Installer{
	Name: "Kubernetes",
	Kinds: []installer.Kind{
		{Group: "v1", Name: "Secret", IsShared: true, HoldsAnything: true, Signs: []string{"Secret"}, Read: readSecret},
		{
			Group: "v1", Name: "ConfigMap", IsShared: true, HoldsAnything: true, Signs: []string{"binaryData"},
			Texts: []installer.TextRow{{Path: "binaryData", Read: readBinaryData}},
		},
		{Group: "apiextensions.k8s.io", Name: "CustomResourceDefinition", Signs: installer.NoSigns, HoldsNothing: true},
	},
}

// readSecret reads the values of a Secret. Of what they hold, only kubelet's own settings are shown.
func readSecret(o installer.Object, root document.Node) installer.Findings {
	found := installer.Findings{Passed: []document.Node{root}} // an annotation of kubectl's may repeat the values
	found.Texts = slices.Concat(values(o, root.Peek("data"), true), values(o, root.Peek("stringData"), false))
	for i := range found.Texts {
		found.Texts[i].IsSecret = true
	}
	return found
}

func readBinaryData(o installer.Object, data document.Node) installer.Findings {
	return installer.Findings{Texts: values(o, data, true), Passed: []document.Node{data}}
}

// values returns the texts in a map. One that is not in base64 as it should be, such as a placeholder, is taken as it stands.
func values(o installer.Object, data document.Node, inBase64 bool) []installer.Inner {
	var texts []installer.Inner
	for _, value := range data.Children {
		t := o.Text.In(value)
		if inBase64 {
			t, _ = t.Unpacked()
		}
		site := o.Called(o.Quoted(value.Key))
		site.Fills = source.Template // as Terraform, Flux or Ansible may
		texts = append(texts, installer.Inner{Site: site, Text: t.Named(value.Key)})
	}
	return texts
}
