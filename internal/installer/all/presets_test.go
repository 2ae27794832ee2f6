package all_test

import (
	"testing"

	"github.com/kubeletargs/kubeletargs/internal/installer/all"
	"github.com/kubeletargs/kubeletargs/internal/preset"
)

func TestTheValuesOfPresetsAreCanonical(t *testing.T) {
	for format := range all.Installers.Formats() {
		if format.Preset.Config == nil {
			continue
		}
		for _, row := range format.Preset.Config.Fields {
			canonical, err := row.Setting.Grammar().Read(row.Value)
			if row.State == preset.Known && (err != nil || canonical != row.Value) {
				t.Errorf("%s gives %s %q, which reads as %q: %v", format.Name, row.Setting.FieldPath(), row.Value, canonical, err)
			}
		}
	}
}
