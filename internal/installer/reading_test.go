package installer_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeletargs/kubeletargs/internal/installer"
)

// Package formats tests the words and problems of each reader. These tests are of
// what a reading says beside them.

func TestOnlyAnUntaintedControlPlaneImpliesATaint(t *testing.T) {
	for _, c := range []struct {
		name, text string
		implies    bool
	}{
		{name: "init", text: "kind: InitConfiguration", implies: true},
		{name: "a control plane's join", text: "kind: JoinConfiguration\ncontrolPlane: {}", implies: true},
		{name: "a worker", text: "kind: JoinConfiguration"},
		{name: "no taints", text: "kind: InitConfiguration\nnodeRegistration: {taints: []}"},
	} {
		if got := installer.ReadKubeadm(c.text, "").Implied; c.implies != (len(got) == 1) {
			t.Errorf("%s: got %v", c.name, got)
		}
	}
}

func TestK3sSaysWhatAddsToOtherValues(t *testing.T) {
	got := installer.ReadK3s("node-label+: [a=1]\nnode-taint: []\nkubelet-arg: [a+=1, b-=1, c=1, c+=2, a=2]")
	want := [][]string{{"a"}, {"b"}, {"node-label"}}
	if diff := cmp.Diff(want, [][]string{got.Appends, got.Prepends, got.Extends}); diff != "" {
		t.Error(diff)
	}
}
