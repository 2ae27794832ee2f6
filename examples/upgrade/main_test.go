package main

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
)

const (
	header    = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"
	unit      = "etc/systemd/system/kubelet.service"
	flagsFile = "var/lib/kubelet/kubeadm-flags.env"
	mainFile  = "var/lib/kubelet/config.yaml"
	dropIn    = "etc/kubelet.d/10.conf"

	flagsStart, flagsEnd = "# ours\r\nKUBELET_KUBEADM_ARGS=\"--v 2 --node_labels=b=2,a=1 ", "\"\r\nOTHER = 'x'"
)

func oldNode(unitFlags string) map[string]string {
	return map[string]string{
		unit: "[Service]\nEnvironmentFile=/" + flagsFile + "\nExecStart=/usr/bin/kubelet --kubeconfig=/k --config=/" + mainFile +
			" --config-dir=/etc/kubelet.d $KUBELET_KUBEADM_ARGS" + unitFlags + "\n",
		flagsFile: flagsStart + "--pod-infra-container-image=pause:3.10 --feature-gates=NodeSwap=true,CPUManager=true" + flagsEnd,
		mainFile:  header + "featureGates:\n  DisableCloudProviders: true\n  MemoryQoS: true # for the database\nmaxPods: 58\n",
		dropIn:    header + "featureGates: {AppArmor: true}\n",
	}
}

// run upgrades a node with the files, and returns what they then hold.
func run(t *testing.T, files map[string]string) (after map[string]string, dropped flags.Changes, err error) {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	dropped, err = upgrade(root, flags.Target{Version: "1.35"})
	after = map[string]string{}
	for name := range files {
		data, _ := os.ReadFile(filepath.Join(root, name))
		after[name] = string(data)
	}
	return after, dropped, err
}

func TestOnlyWhatWasRemovedGoes(t *testing.T) {
	got, dropped, err := run(t, oldNode(""))
	if err != nil {
		t.Fatal(err)
	}
	want := oldNode("")
	want[flagsFile] = flagsStart + "--feature-gates=NodeSwap=true" + flagsEnd
	want[mainFile] = header + "featureGates:\n  MemoryQoS: true # for the database\nmaxPods: 58\n"
	want[dropIn] = header + "featureGates: {}\n"
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	const wantDropped = `- --feature-gates CPUManager=true
- --pod-infra-container-image=pause:3.10
- featureGates DisableCloudProviders=true
- featureGates AppArmor=true
`
	if dropped.String() != wantDropped {
		t.Errorf("dropped:\n%v", dropped)
	}
}

func TestNothingIsWrittenUnlessKubeletWouldStart(t *testing.T) {
	before := oldNode(" --cloud-config=/c")
	after, _, err := run(t, before)
	if !errors.Is(err, kubeletargs.RemovedFlag) || !cmp.Equal(before, after) {
		t.Errorf("got %v, and these changes:\n%s", err, cmp.Diff(before, after))
	}
}
