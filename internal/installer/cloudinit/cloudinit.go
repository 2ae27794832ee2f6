// Package cloudinit describes cloud-init, which writes a node's files and runs its commands.
package cloudinit

import (
	"errors"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// Installer is cloud-init.
var Installer = installer.Installer{
	Name: "cloud-init",
	Kinds: []installer.Kind{{
		Is: isCloudConfig, Signs: []string{"write_files"},
		Texts: []installer.TextRow{{Path: "write_files", Read: Files}},
	}},
}

// isCloudConfig also takes a document that has a tag such as !!binary, whose base64 would hide its settings.
func isCloudConfig(o installer.Object) bool {
	canHide := o.Err == nil || errors.Is(o.Err, kubeletargs.Unresolved)
	return o.Kind() == "" && installer.Has(o.Root, "write_files") && canHide
}

// Files reads a list of files for a node, as cloud-init and Cluster API have them.
func Files(o installer.Object, files document.Node) installer.Findings {
	var found installer.Findings
	for _, file := range source.Items(files) {
		if !installer.Has(file, "path") {
			continue
		}
		t := Content(o, file)
		found.Texts = append(found.Texts, installer.Inner{Site: o.Called(o.Quoted(t.Name)), Text: t})
		found.Passed = append(found.Passed, file)
	}
	return found
}

// Content returns the text of one of those files, under its path.
func Content(o installer.Object, file document.Node) source.Text {
	content := file.Peek("content")
	t, isKnown := o.Text.In(content), content.Kind == document.Scalar && !content.Open
	if isKnown && strings.Contains(file.Peek("encoding").Text, "64") {
		t, isKnown = t.Unpacked()
	}
	if !isKnown {
		t = o.Text.In(document.Node{Source: file.Source})
		t.Unseen = "has its content from elsewhere"
	}
	return t.Named(file.Peek("path").Text)
}
