package check

import (
	"slices"
	"testing"

	"github.com/kubeletargs/kubeletargs/internal/kubelet"
)

// An option that is missing from its setting's row would have its value hidden.
func TestEachOptionIsInItsRow(t *testing.T) {
	for setting, options := range map[kubelet.Setting][]option{
		kubelet.CPUManagerPolicyOptions:      cpuOptions[:],
		kubelet.TopologyManagerPolicyOptions: topologyOptions[:],
	} {
		var names []string
		for _, o := range options {
			names = append(names, o.name)
		}
		if inRow := setting.Row().Options; !slices.Equal(inRow, names) {
			t.Errorf("the row of %s has %q, and the rule %q", setting.FieldPath(), inRow, names)
		}
	}
}
