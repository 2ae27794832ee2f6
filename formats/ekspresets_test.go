package formats_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
)

var onEKS = flags.Target{Version: "1.34", Partial: true}

func TestTheWritersForEKSKnowTheInstallersFile(t *testing.T) {
	for _, c := range []struct {
		format      formats.Format
		args        string
		isRefused   bool
		wantWarning kubeletargs.Code
	}{
		{format: formats.Nodeadm, args: "--reserved-cpus=0", isRefused: true},
		{format: formats.EKSBootstrap, args: "--reserved-cpus=0"},
		{format: formats.EKSBootstrap, args: "--enforce-node-allocatable=pods,kube-reserved"},
		{format: formats.EKSBootstrap, args: "--feature-gates=RotateKubeletServerCertificate=false", isRefused: true},
		{format: formats.Nodeadm, args: "--feature-gates=RotateKubeletServerCertificate=false", isRefused: true},
		{format: formats.Nodeadm, args: "--config=/etc/mine.yaml", wantWarning: kubeletargs.Dropped},
	} {
		t.Run(string(c.format)+" "+c.args, func(t *testing.T) {
			set, _ := flags.Parse(strings.Fields(c.args)) // a set keeps its errors
			_, warnings, err := c.format.Render(set, onEKS)
			if (err != nil) != c.isRefused {
				t.Errorf("got the error %v", err)
			}
			isWanted := func(p kubeletargs.Problem) bool { return p.Code == c.wantWarning }
			if (c.wantWarning != "" || warnings != nil) && !slices.ContainsFunc(warnings, isWanted) {
				t.Errorf("got the warnings %v", warnings)
			}
		})
	}
}

const nodeConfigHead = "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n"

func TestAnotherFolderHidesANodeConfigsFields(t *testing.T) {
	for folder, isLost := range map[string]bool{"/etc/mine": true, "/etc/kubernetes/kubelet/config.json.d": false} {
		text := nodeConfigHead + "  kubelet: {config: {maxPods: 50}, flags: [--config-dir=" + folder + "]}"
		set, _ := formats.Nodeadm.Decode("a.yaml", []byte(text))
		if _, err := formats.Nodeadm.Encode(set, onEKS); (err != nil) != isLost {
			t.Errorf("%s: got the error %v", folder, err)
		}
	}
}

func TestWhatAnInputAddsToItsInstallersSettings(t *testing.T) {
	const call = "/etc/eks/bootstrap.sh demo --kubelet-extra-args --v=3"
	const fastPull = "  featureGates: {FastImagePull: true}"
	for _, c := range []struct {
		format        formats.Format
		without, with string
		setting       string
	}{
		{formats.EKSBootstrap, call + " --use-max-pods false", call, "max-pods"},
		{formats.Nodeadm, nodeConfigHead, nodeConfigHead + "  cluster: {enableOutpost: true}", "bootstrap-kubeconfig"},
		{formats.Nodeadm, nodeConfigHead, nodeConfigHead + fastPull, "image-service-endpoint"},
		{formats.Nodeadm, nodeConfigHead, nodeConfigHead + "  kubelet: {config: {maxPods: 9}}", "config-dir"},
	} {
		for text, want := range map[string]bool{c.without: false, c.with: true} {
			set, err := c.format.Decode("a", []byte(text))
			isIt := func(s config.Setting) bool { return s.Flag == c.setting }
			if got := slices.ContainsFunc(config.Resolve(set, onEKS).Settings(), isIt); err != nil || got != want {
				t.Errorf("%s\nsets %s: %v, %v", text, c.setting, got, err)
			}
		}
	}
}

func TestTheFlagsOfBootstrapCanStillMoveIntoAFile(t *testing.T) {
	set, _ := formats.EKSBootstrap.Decode("a", []byte("'--max-pods=50 --node-labels=a=b'"))
	moved, err := set.SplitConfig(flags.Target{Version: "1.32"}, "/etc/mine.yaml")
	if err != nil || !strings.Contains(string(moved.File), "maxPods: 50") {
		t.Errorf("got %s, %v", moved.File, err)
	}
}
