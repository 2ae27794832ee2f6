package installer

import (
	"testing"

	"github.com/kubeletargs/kubeletargs/internal/preset"
)

func TestTheValuesOfPresetsAreCanonical(t *testing.T) {
	for _, p := range []preset.Preset{KubeadmPreset, NodeadmPreset} {
		for _, row := range p.Config.Fields {
			canonical, err := row.Setting.Grammar().Read(row.Value)
			if row.State == preset.Known && (err != nil || canonical != row.Value) {
				t.Errorf("%s gives %s %q, which reads as %q: %v", p.Installer, row.Setting.FieldPath(), row.Value, canonical, err)
			}
		}
	}
}
