package installer

import (
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/hole"
)

// files returns the config files that the installer makes of the reading's fields.
func (r Reading) files(mask *hole.Mask) configfile.Files {
	asDropIn := r.Preset.Config != nil && r.Preset.Config.AsDropIns
	if r.Config.Kind == document.Null || asDropIn && len(r.Config.Children) == 0 {
		return configfile.Files{}
	}
	file := configfile.Embedded(r.Config)
	file.Mask, file.Preset = mask, r.Preset.Config
	if asDropIn {
		return configfile.Files{HasDir: true, DropIns: []configfile.File{file}}
	}
	return configfile.Files{Main: &file}
}
