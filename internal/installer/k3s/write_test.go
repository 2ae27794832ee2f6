package k3s_test

import (
	"slices"
	"testing"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
)

func TestTheWriterHasTheReadersProblems(t *testing.T) {
	for _, c := range []struct {
		version, entry string
		isDropped      bool
	}{
		{"1.31", "allowed-unsafe-sysctls=kernel.sem", true},
		{"1.31", "allowed-unsafe-sysctls+=kernel.sem", false},
		{"1.32", "allowed-unsafe-sysctls+=kernel.sem", true},
		{"1.32", "read-only-port=10255", false},
		{"1.32", "read-only-port-=10255", true},
	} {
		set, err := formats.K3s.Decode("f", []byte("kubelet-arg: "+c.entry))
		if err != nil {
			t.Fatal(err)
		}
		target := flags.Target{Version: c.version, Partial: true}
		_, warnings, err := formats.K3s.Render(set, target)
		isDropped := func(p kubeletargs.Problem) bool { return p.Code == kubeletargs.Dropped }
		inReader := slices.ContainsFunc(set.Check(target), isDropped)
		inWriter := slices.ContainsFunc(slices.Concat(warnings, kubeletargs.ProblemsOf(err)), isDropped)
		if inReader != c.isDropped || inWriter != c.isDropped {
			t.Errorf("%s, %s: the reader says %v, and the writer %v", c.version, c.entry, inReader, inWriter)
		}
	}
}
