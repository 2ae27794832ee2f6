package flags_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	ka "github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/sysctls"
	"github.com/kubeletargs/kubeletargs/taints"
)

// providerConfig is the kubelet section of a provider's API.
type providerConfig struct {
	metav1.TypeMeta `json:",inline"`

	MaxPods       int32             `json:"maxPods"`
	PodsPerCore   *int32            `json:"podsPerCore,omitempty"`
	GCThreshold   int32             `json:"imageGCHighThresholdPercent,omitempty"`
	Eviction      map[string]string `json:"evictionHard"`
	SyncFrequency metav1.Duration   `json:"syncFrequency"`
	GracePeriod   metav1.Duration   `json:"shutdownGracePeriod"`
}

type raw = json.RawMessage

func TestFromFields(t *testing.T) {
	for _, c := range []struct {
		name   string
		fields any
		want   string
	}{
		{name: "nil"},
		{name: "a nil pointer", fields: (*providerConfig)(nil)},
		{name: "zero values", fields: providerConfig{}},
		{name: "a pointer to zero", fields: &providerConfig{PodsPerCore: ptr.To[int32](0)}, want: "--pods-per-core=0"},
		{name: "a field with another name than its flag", fields: providerConfig{GCThreshold: 90}, want: "--image-gc-high-threshold=90"},
		{name: "thresholds", fields: providerConfig{Eviction: map[string]string{"pid.available": "5%"}}, want: "--eviction-hard=pid.available<5%"},
		{name: "no thresholds", fields: providerConfig{Eviction: map[string]string{}}, want: "--eviction-hard="},
		{name: "a duration", fields: providerConfig{SyncFrequency: metav1.Duration{Duration: time.Second}}, want: "--sync-frequency=1s"},
		{name: "Go's duration", fields: struct {
			Timeout time.Duration `json:"runtimeRequestTimeout"`
			Zero    time.Duration `json:"syncFrequency"`
		}{Timeout: time.Minute}, want: "--runtime-request-timeout=1m0s"},
		{
			name:   "Go's durations in a map",
			fields: map[string]any{"evictionSoftGracePeriod": map[string]time.Duration{"pid.available": time.Second}},
			want:   "--eviction-soft-grace-period=pid.available=1s",
		},
		{name: "a list of taints", fields: map[string]any{"registerWithTaints": taints.MustParseList("a=b:NoSchedule")}, want: "--register-with-taints=a=b:NoSchedule"},
		{name: "a list of sysctls", fields: map[string]any{"allowedUnsafeSysctls": sysctls.MustParseList("net.*")}, want: "--allowed-unsafe-sysctls=net.*"},
		{name: "a map of fields", fields: map[string]any{"kind": "KubeletConfiguration", "maxPods": 5}, want: "--max-pods=5"},
		{name: "a group", fields: raw(`{"authentication": {"anonymous": {"enabled": false}}}`), want: "--anonymous-auth=false"},
		{name: "a zero that is not the flag's default", fields: raw(`{"readOnlyPort": 0}`), want: "--read-only-port=0"},
		{name: "zeros that upstream's type always writes", fields: raw(`{"logging": {"verbosity": 0, "flushFrequency": 0}}`)},
		{name: "a field that a file cannot set", fields: raw(`{"logging": {"options": {"text": {"splitStream": true}}}}`), want: "--log-text-split-stream=true"},
		{name: "no taints", fields: raw(`{"registerWithTaints": []}`), want: "--register-with-taints="},
		{name: "headers", fields: raw(`{"staticPodURLHeader": {"A": ["2", "1"]}}`), want: "--manifest-url-header=A:2,A:1"},
		{name: "memory", fields: raw(`{"reservedMemory": [{"limits": {"memory": "1Gi"}}]}`), want: "--reserved-memory=0:memory=1Gi"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if set, err := flags.FromFields(c.fields); err != nil || flat(set) != c.want {
				t.Errorf("got %s, %v", flat(set), err)
			}
		})
	}
}

func TestFromFieldsRefuses(t *testing.T) {
	var endless any
	endless = &endless
	failed, _ := taints.ParseList("a")
	type found struct {
		Code      ka.Code
		Line      int
		Path, Fix string
	}
	for _, c := range []struct {
		name   string
		fields any
		want   found
	}{
		{name: "a list", fields: []string{"--v=2"}, want: found{Code: ka.Syntax}},
		{name: "a set", fields: flags.Set{}, want: found{Code: ka.CannotCarry}},
		{name: "a failed list", fields: struct{ taints.List }{failed}, want: found{Code: ka.Syntax}},
		{name: "no JSON", fields: endless, want: found{Code: ka.Syntax}},
		{name: "no flag", fields: raw(`{"shutdownGracePeriod": "1s"}`), want: found{Code: ka.CannotCarry, Path: "shutdownGracePeriod"}},
		{name: "false with no flag", fields: raw(`{"enableSystemLogHandler": false}`), want: found{Code: ka.CannotCarry, Path: "enableSystemLogHandler"}},
		{name: "no such field", fields: raw(`{"launchTemplate": "a"}`), want: found{Code: ka.UnknownField, Path: "launchTemplate"}},
		{name: "no tag", fields: struct{ MaxPods int }{1}, want: found{Code: ka.UnknownField, Path: "MaxPods", Fix: "maxPods"}},
		{name: "another type", fields: raw(`{"maxPods": "vcpus * 8"}`), want: found{Code: ka.InvalidValue, Path: "maxPods"}},
		{name: "a bad item", fields: raw(`{"evictionHard": {"pid.available": "many"}}`), want: found{Code: ka.InvalidValue, Path: "evictionHard"}},
		{name: "invalid UTF-8", fields: map[string]string{"providerID": "a\xffb"}, want: found{Code: ka.CannotCarry, Path: "providerID"}},
		{
			name:   "a taint with a time",
			fields: raw(`{"registerWithTaints": [{"key": "a", "effect": "NoExecute", "timeAdded": "2026-01-02T15:04:05Z"}]}`),
			want:   found{Code: ka.CannotCarry, Path: "registerWithTaints"},
		},
		{name: "two items in one", fields: raw(`{"clusterDNS": ["10.0.0.1,10.0.0.2"]}`), want: found{Code: ka.InvalidValue, Path: "clusterDNS"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			set, err := flags.FromFields(c.fields)
			var got []found
			for _, p := range ka.ProblemsOf(err) {
				got = append(got, found{Code: p.Code, Line: p.Line, Path: p.Path, Fix: p.Fix})
			}
			if diff := cmp.Diff([]found{c.want}, got); diff != "" || set.Err() == nil {
				t.Errorf("%s\nthe set's error is %v", diff, set.Err())
			}
		})
	}
}

// FuzzFromFields checks that the arguments of any fields are read back as the same set.
func FuzzFromFields(f *testing.F) {
	f.Add(`{"maxPods": 5, "evictionHard": {"pid.available": "5%"}, "clusterDNS": ["::1"], "syncFrequency": "1m"}`)
	f.Add(`{"registerWithTaints": [{"key": "a", "effect": "NoExecute"}], "staticPodURLHeader": {"A": ["b"]}}`)
	f.Add(`{"logging": {"vmodule": [{"filePattern": "a", "verbosity": 1}]}, "reservedMemory": [{"limits": {"memory": 1}}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		set, _ := flags.FromFields(raw(text))
		argv, err := set.Argv(flags.Target{Partial: true})
		if err != nil {
			return
		}
		again, err := flags.Parse(argv)
		if changes := flags.Diff(set, again); err != nil || len(changes) > 0 {
			t.Errorf("%q is read back with %v, %v", argv, changes, err)
		}
	})
}
