package kubelet

import "testing"

func TestEachNameThatKubeletReadsIsAGate(t *testing.T) {
	for _, read := range GateReads {
		if gate := FindGate(read.Gate); gate.At(read.Since) == Absent {
			t.Errorf("%s is no gate in %s", read.Gate, ReleaseName(read.Since))
		}
	}
}
