package installer

import "testing"

func TestEachSettingTextIsFound(t *testing.T) {
	for _, row := range settingTexts {
		for _, marker := range row.texts {
			if got := IndexMention("a " + marker + " b"); got != len("a ") {
				t.Errorf("%q is found at %d", marker, got)
			}
		}
	}
}
