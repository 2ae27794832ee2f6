// Package k0s describes k0s, whose settings are named and not read.
package k0s

import "github.com/kubeletargs/kubeletargs/internal/installer"

// Installer is k0s.
var Installer = installer.Installer{Name: "k0s", Keys: []string{"workerProfiles"}}
