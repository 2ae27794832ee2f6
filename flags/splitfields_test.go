package flags_test

import (
	"errors"
	"fmt"
	"log"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	ka "github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
)

func ExampleSplitFields() {
	split, err := flags.SplitFields(map[string]any{
		"kubeconfig":        "/etc/kubernetes/kubelet.conf", // only a flag
		"maxPods":           60,                             // a field that has a flag
		"imageMaximumGCAge": "168h",                         // only a field
	}, flags.Target{Version: "1.34"}, "/var/lib/kubelet/config.yaml")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(split.Flags)
	fmt.Print(string(split.File))
	// Output:
	// --config=/var/lib/kubelet/config.yaml
	// --kubeconfig=/etc/kubernetes/kubelet.conf
	// --max-pods=60
	// apiVersion: "kubelet.config.k8s.io/v1beta1"
	// kind: "KubeletConfiguration"
	// imageMaximumGCAge: "168h0m0s"
}

const fileHeader = `apiVersion: "kubelet.config.k8s.io/v1beta1"
kind: "KubeletConfiguration"
`

var beneathInstaller = flags.Target{Version: "1.34", Partial: true}

func TestSplitFields(t *testing.T) {
	type section struct {
		providerConfig
		Labels map[string]string `json:"node-labels,omitempty"`
		Pids   int64             `json:"pod-max-pids,omitempty"`
	}
	for _, c := range []struct {
		name        string
		input       any
		flags, file string
	}{
		{name: "nil"},
		{name: "zero values", input: &section{}},
		{
			name: "a struct",
			input: section{
				providerConfig: providerConfig{MaxPods: 5, GracePeriod: metav1.Duration{Duration: time.Minute}},
				Labels:         map[string]string{"a": "b"}, Pids: 1<<53 + 1,
			},
			flags: "--max-pods=5 --node-labels=a=b --pod-max-pids=9007199254740993", file: `shutdownGracePeriod: "1m0s"`,
		},
		{
			name:  "only strings",
			input: map[string]string{"enableSystemLogHandler": "false", "hairpin-mode": "none", "port": "1", "v": "2"},
			flags: "--hairpin-mode=none --port=1 --v=2", file: "enableSystemLogHandler: false",
		},
		{name: "a string that looks like a number", input: map[string]string{"providerID": "1"}, flags: "--provider-id=1"},
		{name: "a flag's Go type", input: map[string]any{"--sync-frequency": time.Second}, flags: "--sync-frequency=1s"},
		{name: "a relative path", input: raw(`{"staticPodPath": "pods"}`), file: `staticPodPath: "pods"`},
		{name: "an absolute path", input: raw(`{"staticPodPath": "/pods"}`), flags: "--pod-manifest-path=/pods"},
		{
			name:  "a field that does more than its flag",
			input: raw(`{"nodeStatusUpdateFrequency": "5s"}`), file: `nodeStatusUpdateFrequency: "5s"`,
		},
		{
			name:  "thresholds that merge with the defaults only in a file",
			input: raw(`{"evictionHard": {"pid.available": "5%"}, "mergeDefaultEvictionSettings": true}`),
			file:  `evictionHard: pid.available: "5%" mergeDefaultEvictionSettings: true`,
		},
		{name: "a flag over its field", input: raw(`{"max-pods": 1, "maxPods": 2}`), flags: "--max-pods=1", file: "maxPods: 2"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := flags.SplitFields(c.input, beneathInstaller, "")
			fields, hasHeader := strings.CutPrefix(string(got.File), fileHeader)
			fields = strings.Join(strings.Fields(fields), " ")
			if err != nil || !hasHeader || flat(got.Flags) != c.flags || fields != c.file {
				t.Errorf("got %s, %v\n%s", flat(got.Flags), err, got.File)
			}
		})
	}
}

func TestSplitFieldsReadsAStructAsItReadsAMap(t *testing.T) {
	type hidden struct {
		Timeout string        `json:"runtime-request-timeout"`
		Age     time.Duration `json:"imageMaximumGCAge"`
	}
	type section struct {
		*hidden
		Timeout  time.Duration       `json:"runtime-request-timeout"`
		Taints   []corev1.Taint      `json:"register-with-taints"`
		Reserved corev1.ResourceList `json:"kube-reserved"`
		Unset    time.Duration       `json:"sync-frequency,omitempty"`
		Nil      *time.Duration      `json:"volume-stats-agg-period"`
	}
	input := section{
		hidden: &hidden{Timeout: "1s", Age: time.Hour}, Timeout: time.Minute,
		Taints:   []corev1.Taint{{Key: "a", Effect: corev1.TaintEffectNoSchedule}},
		Reserved: corev1.ResourceList{"cpu": resource.MustParse("100m")},
	}
	asMap := map[string]any{
		"imageMaximumGCAge": input.Age, "runtime-request-timeout": input.Timeout,
		"register-with-taints": input.Taints, "kube-reserved": input.Reserved,
	}
	const want = "--kube-reserved=cpu=100m --register-with-taints=a=:NoSchedule --runtime-request-timeout=1m0s"
	for _, input := range []any{input, &input, asMap} {
		got, err := flags.SplitFields(input, beneathInstaller, "")
		if err != nil || flat(got.Flags) != want || string(got.File) != fileHeader+"imageMaximumGCAge: \"1h0m0s\"\n" {
			t.Errorf("%T: got %s, %v\n%s", input, flat(got.Flags), err, got.File)
		}
	}
}

func TestSplitFieldsRefuses(t *testing.T) {
	for _, c := range []struct {
		name    string
		input   any
		code    ka.Code
		mention string
	}{
		{"a list", []string{"--v=2"}, ka.Syntax, "list"},
		{"no JSON", map[string]any{"maxPods": func() {}}, ka.Syntax, "func"},
		{"a misspelt field", raw(`{"imageMaximumGcAge": "1h"}`), ka.UnknownField, "imageMaximumGCAge"},
		{"a misspelt flag", raw(`{"max-pod": 1}`), ka.UnknownFlag, "max-pods"},
		{"a field of a later release", raw(`{"crashLoopBackOff": {"maxContainerRestartPeriod": "5s"}}`), ka.UnknownField, "1.32"},
		{"a bad boolean", map[string]string{"enableSystemLogHandler": "no"}, ka.InvalidValue, "enableSystemLogHandler"},
		{"an empty number", map[string]string{"maxPods": ""}, ka.InvalidValue, "maxPods"},
		{"a flag against a field", raw(`{"image-gc-low-threshold": 60, "imageGCHighThresholdPercent": 50}`), ka.Conflict, "60"},
		{"invalid UTF-8 in a map", map[string]string{"podLogsDir": "/a\xff"}, ka.CannotCarry, "podLogsDir"},
		{"invalid UTF-8 in a struct", struct {
			Dir string `json:"root-dir"`
		}{"/a\xff"}, ka.CannotCarry, "UTF-8"},
		{"another file", raw(`{"config": "/other.yaml"}`), ka.Conflict, "--config"},
		{"a file among the drop-ins", raw(`{"config-dir": "/etc"}`), ka.Conflict, "drop-in"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := flags.SplitFields(c.input, flags.Target{Version: "1.31", Partial: true}, "/etc/kubelet.conf")
			if !errors.Is(err, c.code) || !strings.Contains(err.Error(), c.mention) || got.Flags.Err() == nil || got.File != nil {
				t.Errorf("got %v\n%s", err, got.File)
			}
		})
	}
}

// FuzzSplitFields checks that the flags over the file give what all the fields in one file would.
func FuzzSplitFields(f *testing.F) {
	seeds := []string{
		`"maxPods": 5, "shutdownGracePeriod": "1m", "featureGates": {"MemoryQoS": true}, "staticPodPath": "pods"`,
		`"evictionHard": {"pid.available": "5%"}, "mergeDefaultEvictionSettings": true, "readOnlyPort": 0`,
		`"nodeStatusUpdateFrequency": "5s", "seccompDefault": true, "enforceNodeAllocatable": [], "podPidsLimit": -5`,
		`"logging": {"vmodule": [{"filePattern": "a", "verbosity": 1}]}, "memoryThrottlingFactor": 0.5`,
	}
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, fields string) {
		const path = "/etc/config.yaml"
		target := flags.Target{Version: "1.34"}
		text := `{"apiVersion": "kubelet.config.k8s.io/v1beta1", "kind": "KubeletConfiguration", ` + fields + "}"
		outcome := func(file []byte, s flags.Set) config.Effective {
			carrier, _ := config.Parse("config.yaml", file) // the set remembers its errors
			return config.Resolve(flags.Merge(carrier, s), target)
		}
		base, _ := flags.Parse([]string{"--config=" + path, "--kubeconfig=/k"})
		want := outcome([]byte(text), base)
		got, err := flags.SplitFields(raw(`{"kubeconfig": "/k", `+text[1:]), target, path)
		if err := errors.Join(want.Problems.Err(), err); err != nil {
			if slices.Contains(seeds, fields) {
				t.Fatal(err)
			}
			return
		}
		split := outcome(got.File, got.Flags)
		if diff := cmp.Diff(flags.Changes(nil), config.Diff(want, split)); diff != "" || split.Problems.Err() != nil {
			t.Errorf("%s\n%s\n%s%v", got.Flags, got.File, diff, split.Problems)
		}
	})
}

func TestSplitFieldsLeavesTheKubeconfigToAPartialTarget(t *testing.T) {
	input := map[string]any{"imageMaximumGCAge": "1h", "node-labels": "a=b"}
	if _, err := flags.SplitFields(input, flags.Target{Version: "1.34", Partial: true}, "/c.yaml"); err != nil {
		t.Error(err)
	}
}
