package realkubelet_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
	"github.com/kubeletargs/kubeletargs/internal/conformance/realkubelet"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/testcases"
)

// effective returns the configuration that a kubelet ends up with, less the
// differences that have no meaning: null for empty, and the order of sets.
func effective(t *testing.T, r programs.Release, files realkubelet.Files, argv []string) map[string]any {
	t.Helper()
	result := must[realkubelet.Result](t)(realkubelet.Parse(r, files, slices.Concat(realkubelet.Host(r), argv, []string{"--vmodule=server=5"})...))
	var config map[string]any
	if err := yaml.Unmarshal([]byte(result.Config()), &config); err != nil || config == nil {
		t.Fatalf("kubelet %s logged no configuration for %q: %s", r, argv, result.Reason())
	}
	for name, value := range config {
		list, isList := value.([]any)
		if m, isMap := value.(map[string]any); value == nil || isList && len(list) == 0 || isMap && len(m) == 0 {
			delete(config, name)
		}
	}
	config["labels"] = result.Flags()["node-labels"]
	return config
}

func TestCanonicalArgvMeansTheSame(t *testing.T) {
	for _, c := range testcases.Values(t, "argv") {
		for _, r := range programs.Releases(kubelet.Oldest) {
			set, _ := flags.Parse(c.In)
			canonical, err := set.Argv(flags.Target{Version: r.Version})
			if err != nil || slices.Equal(canonical, c.In) {
				continue
			}
			t.Run(r.String()+" "+c.Why, func(t *testing.T) {
				t.Parallel()
				verbose := []string{"--v=2"}
				if diff := cmp.Diff(effective(t, r, nil, slices.Concat(verbose, c.In)), effective(t, r, nil, slices.Concat(verbose, canonical))); diff != "" {
					t.Errorf("-input +canonical:\n%s", diff)
				}
			})
		}
	}
}

func TestRecordedVerdictsAreKubelets(t *testing.T) {
	names := map[string]string{"labels": "--node-labels=", "taints": "--register-with-taints=", "sysctls": "--allowed-unsafe-sysctls=", "argv": ""}
	for kind, prefix := range names {
		for _, c := range testcases.Values(t, kind) {
			t.Run(kind+" "+c.Why, func(t *testing.T) {
				t.Parallel()
				argv := slices.Concat([]string{prefix + c.In[0]}, c.In[1:])
				if _, result := verdict(t, release(t, c.Version), argv, true); result.OK != (c.Kubelet == "accepts") {
					t.Errorf("the case says that kubelet %s; got: %s", c.Kubelet, result.Reason())
				}
			})
		}
	}
}

func TestConfigFileMeansTheSameAsItsFlags(t *testing.T) {
	for _, r := range programs.Releases(kubelet.Oldest) {
		var tries []flags.Set
		extra := [][]string{{"--resolv-conf=relative"}, {"--pod-manifest-path=relative"}, {"--provider-id=a: #b\u00e9\\"}, {"--cluster-domain=yes"},
			{"--client-ca-file=/run/pki/kubelet.crt"}}
		for _, argv := range slices.Concat(samples(r.Minor), extra) {
			set, _ := flags.Parse(append(argv, "--kubeconfig=/run/absent"))
			config, err := set.SplitConfig(flags.Target{Version: r.Version}, "/run/moved.yaml")
			format, _ := set.Get("logging-format")
			moved := len(config.Flags.Names()) <= len(set.Names())
			// The configuration is read from the text log.
			if err == nil && moved && format != "json" && !dependsOnMachine(argv) {
				tries = append(tries, set)
			}
		}
		for _, set := range some(tries, 20, r.Minor) {
			t.Run(r.String()+" "+strings.ReplaceAll(set.Without("kubeconfig").String(), "\n", " "), func(t *testing.T) {
				t.Parallel()
				target := flags.Target{Version: r.Version}
				config := must[flags.Config](t)(set.SplitConfig(target, "/run/moved.yaml"))
				asFlags := must[flags.Set](t)(set.With("config", "/run/empty.yaml"))
				want := effective(t, r, emptyConfig, must[[]string](t)(asFlags.Argv(target)))
				got := effective(t, r, realkubelet.Files{"moved.yaml": string(config.File)}, must[[]string](t)(config.Flags.Argv(target)))
				if diff := cmp.Diff(want, got); diff != "" {
					t.Errorf("-flags +file:\n%s\n%s", diff, config.File)
				}
			})
		}
	}
}

func TestKubeletStartedFromOurShellLineRegistersTheNode(t *testing.T) {
	r := release(t, "1.34")
	pool := must[flags.Set](t)(flags.ParseSpec("pool.yaml", []byte(`
labels: {tier: web, version: 1.10, example.com/gpu: "", node.kubernetes.io/pool: blue}
taints: ["dedicated=web:NO_SCHEDULE", {key: example.com/gpu, effect: PreferNoSchedule}]
sysctls: [net.*, kernel.shm*]
flags: {max-pods: 37, provider-id: "test:///it's a $node;*", eviction-hard: {memory.available: 1%}}`)))
	set := flags.Merge(must[flags.Set](t)(flags.Parse(realkubelet.Sandbox(r))), pool)
	line := must[string](t)(formats.Shell.Encode(set, flags.Target{Version: r.Version}))

	result := must[realkubelet.Result](t)(realkubelet.Register("sh", "-c", `exec "$0" `+line, must[string](t)(realkubelet.Path(r))))
	var node corev1.Node
	if err := json.Unmarshal([]byte(result.Output), &node); err != nil {
		t.Fatalf("no Node: %s", result.Reason())
	}
	builtIn := cmpopts.IgnoreMapEntries(func(key, _ string) bool {
		return strings.HasPrefix(key, "kubernetes.io/") || strings.HasPrefix(key, "beta.kubernetes.io/")
	})
	wantLabels := map[string]string{"tier": "web", "version": "1.10", "example.com/gpu": "", "node.kubernetes.io/pool": "blue"}
	if diff := cmp.Diff(wantLabels, node.Labels, builtIn); diff != "" {
		t.Errorf("labels:\n%s", diff)
	}
	wantTaints := []corev1.Taint{{Key: "dedicated", Value: "web", Effect: "NoSchedule"}, {Key: "example.com/gpu", Effect: "PreferNoSchedule"}}
	notReady := cmpopts.IgnoreSliceElements(func(t corev1.Taint) bool { return t.Key == corev1.TaintNodeNotReady })
	if diff := cmp.Diff(wantTaints, node.Spec.Taints, notReady); diff != "" {
		t.Errorf("taints:\n%s", diff)
	}
	if id, pods := node.Spec.ProviderID, node.Status.Capacity.Pods().Value(); id != "test:///it's a $node;*" || pods != 37 {
		t.Errorf("got provider ID %q and %d pods", id, pods)
	}
}
