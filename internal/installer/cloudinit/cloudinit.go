// Package cloudinit describes cloud-init, which writes a node's files and runs its commands.
package cloudinit

import (
	"errors"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/installer"
)

const filesKey = "write_files"

// Installer is cloud-init.
var Installer = installer.Installer{
	Name: "cloud-init",
	Kinds: []installer.Kind{{
		Is: isCloudConfig, Signs: []string{filesKey},
		Texts: []installer.TextRow{{Path: filesKey, Read: Files}},
	}},
	Overlooks: overlooks,
	Parts:     readParts,
}

// isCloudConfig also takes a document that has a tag such as !!binary, whose base64 would hide its settings.
func isCloudConfig(o installer.Object) bool {
	canHide := o.Err == nil || errors.Is(o.Err, kubeletargs.Unresolved)
	return o.Kind() == "" && installer.Has(o.Root, filesKey) && canHide
}
