package kind_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/scan"
)

func TestWhatKindSets(t *testing.T) {
	const cluster = `kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
networking: {ipFamily: ipv6}
nodes: [{labels: {a: b}}]
`
	want := map[string]string{
		"--node-ip":                      "?",
		"--provider-id":                  "?",
		"--runtime-cgroups":              "/system.slice/containerd.service",
		"address":                        "::",
		"cgroupDriver":                   "systemd",
		"cgroupRoot":                     "/kubelet",
		"containerRuntimeEndpoint":       "unix:///run/containerd/containerd.sock",
		"evictionHard imagefs.available": "0%",
		"evictionHard nodefs.available":  "0%",
		"evictionHard nodefs.inodesFree": "0%",
		"failSwapOn":                     "false",
		"healthzBindAddress":             "::",
		"imageGCHighThresholdPercent":    "100",
	}
	place := scan.CheckText("a.yaml", []byte(cluster), scan.Options{Target: flags.Target{Version: "1.34"}}).Places[0]
	got := map[string]string{}
	for _, s := range config.Resolve(place.Flags, place.Target).Settings() {
		for _, v := range s.Values {
			name, value := s.Field, v.Text
			if v.AsFlag {
				name = "--" + s.Flag
			}
			if v.Key != "" {
				name += " " + v.Key
			}
			if v.Unknown {
				value = "?"
			}
			if v.Installer == "kind" {
				got[name] = value
			}
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
