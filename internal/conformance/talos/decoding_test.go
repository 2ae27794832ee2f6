package talos

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/kubelet/config/v1beta1"

	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/scan"
)

var (
	firstSeed = flag.Int("seed", 0, "the first seed")
	patches   = flag.Int("patches", 60, "the number of patches")
)

const release = "1.35.0"

// talosctl runs with no network, and with dir as its folder and its home.
func talosctl(t *testing.T, dir string, args ...string) error {
	t.Helper()
	var complaint bytes.Buffer
	cmd := exec.Command("unshare", append([]string{"-Urn", programs.Path(t, "talosctl-1.12/bin/talosctl")}, args...)...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, []string{"HOME=" + dir}, &complaint
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("talosctl: %w: %s", err, &complaint)
	}
	return nil
}

// newControlPlane returns the path of a new machine config. The API lets such a machine apply any label or taint.
func newControlPlane(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	err := talosctl(t, dir, "gen", "config", "a", "https://127.0.0.1:6443", "--kubernetes-version", release,
		"--output-types", "controlplane", "--output", "base.yaml", "--with-docs=false", "--with-examples=false")
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(dir, "base.yaml")
}

// patched returns a machine config with a patch, or why talosctl refuses that.
func patched(t *testing.T, base, patch string) (whole []byte, refusal error) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "patch.yaml"), []byte(patch), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := talosctl(t, dir, "machineconfig", "patch", base, "--patch", "@patch.yaml", "-o", "whole.yaml"); err != nil {
		return nil, err
	}
	if err := talosctl(t, dir, "validate", "--mode", "cloud", "--config", "whole.yaml"); err != nil {
		return nil, err
	}
	whole, err := os.ReadFile(filepath.Join(dir, "whole.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	return whole, nil
}

func check(text string) scan.Result {
	return scan.CheckText("a.yaml", []byte(text), scan.Options{Target: flags.Target{Version: release}})
}

// Talosctl names each protected field that it is given, whatever the value.
func TestProtectedFields(t *testing.T) {
	names := []string{"apiVersion", "kind"}
	for s := range kubelet.WithFields("") {
		name, _, _ := strings.Cut(s.FieldPath(), ".")
		names = append(names, name)
	}
	slices.Sort(names)
	names = slices.Compact(names)
	const start = "machine:\n  kubelet:\n    extraConfig:\n"
	_, refusal := patched(t, newControlPlane(t), start+"      "+strings.Join(names, ": 1\n      ")+": 1\n")
	if refusal == nil {
		t.Fatal("talosctl protects no field")
	}
	for _, name := range names {
		want := strings.Contains(refusal.Error(), `field "`+name+`" can't be overridden`)
		problems := check(start + "      " + name + ": 1\n").Problems()
		if got := strings.Contains(problems.Error(), "Talos sets this field itself"); got != want {
			t.Errorf("%s is protected: %t; we say: %v", name, want, problems)
		}
	}
}

// A section holds entries of one map, all of which kubelet would take: some that Talos decodes, and some that it does not.
type section struct {
	key       string // with its indentation
	good, bad []string
}

var sections = []section{
	{
		key: "    extraArgs",
		good: []string{
			"max-pods: 50", "v: 2", "cluster-domain: yes", "hostname-override: 1.10", "fail-swap-on: True", "pod-cidr: 10.0.0.0/8",
			`node-labels: "a=b,c=d"`, "rotate-server-certificates: true", "kube-api-qps: 0x10",
		},
		bad: []string{"v: {a: b}"},
	},
	{
		key: "    extraConfig",
		good: []string{
			"podsPerCore: 010", "podPidsLimit: 0o17", "registryBurst: 1_0", "eventBurst: 0x10", "maxOpenFiles: 5.0",
			"serializeImagePulls: True", "enableSystemLogHandler: FALSE", "providerID: no", "podLogsDir: /a",
			"syncFrequency: 90s", "fileCheckFrequency: ~", "memoryThrottlingFactor: 1", "kubeReserved: {cpu: 100m}",
			"featureGates: {MemoryQoS: true}", "allowedUnsafeSysctls: [net.*]",
		},
		bad: []string{
			"enableProfilingHandler: yes", "enableProfilingHandler: Off", `enableProfilingHandler: "true"`,
			"featureGates: {MemoryQoS: on}", `eventRecordQPS: "5"`, "eventRecordQPS: 5.5", "kubeReserved: {cpu: 1}",
			"httpCheckFrequency: 5", "MaxPods: 5", "logging: {formt: json}", "port: 10250", "staticPodPath: ~",
		},
	},
	{
		key: "  nodeLabels",
		good: []string{
			"a: b", "b: 1.10", "c: yes", "d: ~", "e:", `f: ""`, "node-role.kubernetes.io/gpu: a", "G_h.i: A-b",
			"j: " + strings.Repeat("a", 63),
		},
		bad: []string{
			"a b: c", "a: b c", `a: " b"`, "a: b,c=d", "/a: b", "a/b/c: d", "A.com/b: c", "a: -b", "a: [b]",
			"k: " + strings.Repeat("a", 64), strings.Repeat("a", 64) + ": b",
		},
	},
	{
		key:  "  nodeTaints",
		good: []string{"a: NoSchedule", "b: :NoExecute", "c: yes:PreferNoSchedule", "example.com/d: 1.10:NoSchedule"},
		bad: []string{
			"a: b", "a: ~", `a: "b:"`, "a: b:noschedule", "a: b:c:NoSchedule", "a b: NoSchedule", "a: b c:NoSchedule",
			"a: NoSchedule-", "a=b: NoSchedule",
		},
	},
}

func newPatch(seed int) string {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	lines := []string{"machine:", "  kubelet:"}
	for _, s := range sections {
		lines = append(lines, s.key+":")
		entries := slices.Clone(s.good)
		random.Shuffle(len(entries), func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
		entries = entries[:1+random.IntN(3)]
		if random.IntN(30) < min(len(s.bad), 6) {
			entries[0] = s.bad[random.IntN(len(s.bad))]
		}
		indent := s.key[:strings.LastIndexByte(s.key, ' ')+1] + "  "
		for _, entry := range entries {
			lines = append(lines, indent+entry)
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

// options is what Talos makes of machine.kubelet.
type options struct {
	ExtraArgs   map[string]string `yaml:"extraArgs"`
	ExtraConfig map[string]any    `yaml:"extraConfig"`

	converted v1beta1.KubeletConfiguration
}

// optionsIn decodes talosctl's output, and gives its fields to the converter that Talos calls on the node.
func optionsIn(t *testing.T, whole []byte) (_ options, refusal error) {
	t.Helper()
	var machineConfig struct{ Machine struct{ Kubelet options } }
	if err := yaml.Unmarshal(whole, &machineConfig); err != nil {
		t.Fatal(err)
	}
	o := machineConfig.Machine.Kubelet
	refusal = runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(o.ExtraConfig, &o.converted, true)
	return o, refusal
}

func TestPatches(t *testing.T) {
	base := newControlPlane(t)
	var refused, compared atomic.Int32
	t.Cleanup(func() {
		t.Logf("%d patches refused, and %d compared", refused.Load(), compared.Load())
		if refused.Load()+compared.Load() >= 30 && (refused.Load() == 0 || compared.Load() == 0) {
			t.Error("the patches are too alike to show anything")
		}
	})
	for seed := *firstSeed; seed < *firstSeed+*patches; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			patch := newPatch(seed)
			whole, refusal := patched(t, base, patch)
			var theirs options
			if refusal == nil {
				theirs, refusal = optionsIn(t, whole)
			}
			ours := check(patch)
			if (ours.Err() == nil) != (refusal == nil) {
				t.Fatalf("%s\nTalos: %v\nwe: %v", patch, refusal, ours.Err())
			}
			if refusal != nil {
				refused.Add(1)
				return
			}
			compared.Add(1)
			compareArguments(t, patch, ours.Places[0], theirs)
			compareFields(t, patch, check(string(whole)), theirs)
		})
	}
}

func compareArguments(t *testing.T, patch string, place scan.Place, theirs options) {
	t.Helper()
	var argv []string
	for name, value := range theirs.ExtraArgs {
		argv = append(argv, "--"+name+"="+value)
	}
	want, err := flags.Parse(argv)
	if err != nil {
		t.Fatal(err)
	}
	if place.Flags.String() != want.String() {
		t.Errorf("%s\nTalos gives %v, and we %v", patch, want, place.Flags)
	}
}

// compareFields expects our configuration for a whole machine config to have each value that the converter decoded.
func compareFields(t *testing.T, patch string, whole scan.Result, theirs options) {
	t.Helper()
	if err := whole.Err(); err != nil {
		t.Fatalf("%s\nwe refuse the whole config: %v", patch, err)
	}
	ours := plain(t, config.Resolve(whole.Places[0].Flags, whole.Places[0].Target).Configuration())
	want := plain(t, theirs.converted)
	if gates, ok := want["featureGates"].(map[string]any); ok {
		gates["LocalStorageCapacityIsolationFSQuotaMonitoring"] = true // since talosctl turns on diskQuotaSupport
	}
	for name, given := range theirs.ExtraConfig {
		if diff := cmp.Diff(want[name], ours[name]); diff != "" && given != nil {
			t.Errorf("%s\n%s: -Talos +we:\n%s", patch, name, diff)
		}
	}
}

// plain returns a configuration as JSON has it.
func plain(t *testing.T, configuration any) (fields map[string]any) {
	t.Helper()
	data, err := json.Marshal(configuration)
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(data, &fields); err != nil {
		t.Fatal(err)
	}
	return fields
}
