// Package bottlerocket describes Bottlerocket, whose settings are named and not read.
package bottlerocket

import "github.com/kubeletargs/kubeletargs/internal/installer"

// Installer is Bottlerocket.
var Installer = installer.Installer{Name: "Bottlerocket", Keys: []string{"settings.kubernetes"}}
