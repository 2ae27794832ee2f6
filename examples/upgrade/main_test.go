package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeletargs/kubeletargs/flags"
)

func TestOnlyWhatWasRemovedGoes(t *testing.T) {
	file := filepath.Join(t.TempDir(), "kubeadm-flags.env")
	const before, after = "# ours\r\nKUBELET_KUBEADM_ARGS=\"--v 2 --node_labels=b=2,a=1 ", "\"\r\nOTHER = 'x'"
	old := before + "--pod-infra-container-image=registry.k8s.io/pause:3.10 --feature-gates=NodeSwap=true,CPUManager=true" + after
	if err := os.WriteFile(file, []byte(old), 0o600); err != nil {
		t.Fatal(err)
	}
	dropped, err := upgrade(file, flags.Target{Version: "1.35"})
	if err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(file)
	want := []string{
		before + "--feature-gates=NodeSwap=true" + after,
		"- --feature-gates CPUManager=true\n- --pod-infra-container-image=registry.k8s.io/pause:3.10\n",
	}
	if diff := cmp.Diff(want, []string{string(data), dropped.String()}); diff != "" {
		t.Error(diff)
	}
}
