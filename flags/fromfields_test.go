package flags_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	ka "github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
)

// providerConfig is the kubelet section of a provider's API.
type providerConfig struct {
	metav1.TypeMeta `json:",inline"`
	*reservations

	MaxPods       *int32            `json:"maxPods,omitempty"`
	PodsPerCore   int32             `json:"podsPerCore,omitempty"`
	GCThreshold   int32             `json:"imageGCHighThresholdPercent,omitzero"`
	Quota         *bool             `json:"cpuCfsQuota"`
	Eviction      map[string]string `json:"evictionHard,omitempty"`
	SyncFrequency metav1.Duration   `json:"syncFrequency"`
	ClusterDomain string
	Logging       *logging `json:"logging"`
	Ignored       string   `json:"-"`
	private       string

	Grace       *metav1.Duration `json:"shutdownGracePeriod"`
	Misspelt    string           `json:"clusterDomian"`
	LikeTheFlag *int32           `json:"imageGcLowThreshold"`
	Own         *logging         `json:"launchTemplate"`
}

type reservations struct {
	KubeReserved map[string]string `json:"kubeReserved"`
}

type logging struct {
	Verbosity int `json:"verbosity"`
}

func TestFromFields(t *testing.T) {
	type anonymous struct{ Enabled bool }
	type authentication struct{ Anonymous anonymous }
	for _, c := range []struct {
		name   string
		fields any
		want   string
	}{
		{name: "nil"},
		{name: "a nil pointer", fields: (*providerConfig)(nil)},
		{name: "zero values", fields: providerConfig{}},
		{name: "a pointer to zero", fields: &providerConfig{MaxPods: ptr.To[int32](0)}, want: "--max-pods=0"},
		{name: "a field with another name than its flag", fields: providerConfig{GCThreshold: 90}, want: "--image-gc-high-threshold=90"},
		{name: "another letter case", fields: providerConfig{Quota: ptr.To(false)}, want: "--cpu-cfs-quota=false"},
		{name: "no tag", fields: providerConfig{ClusterDomain: "a"}, want: "--cluster-domain=a"},
		{name: "a map", fields: providerConfig{Eviction: map[string]string{"pid.available": "5%"}}, want: "--eviction-hard=pid.available<5%"},
		{name: "an empty map", fields: providerConfig{Eviction: map[string]string{}}, want: "--eviction-hard="},
		{name: "a duration", fields: providerConfig{SyncFrequency: metav1.Duration{Duration: time.Second}}, want: "--sync-frequency=1s"},
		{name: "a zero that is not optional", fields: providerConfig{Logging: &logging{}}, want: "--v=0"},
		{name: "false within a zero struct", fields: struct{ Authentication authentication }{}, want: "--anonymous-auth=false"},
		{name: "an embedded struct", fields: providerConfig{reservations: &reservations{map[string]string{"cpu": "1"}}}, want: "--kube-reserved=cpu=1"},
		{name: "what is no setting", fields: providerConfig{TypeMeta: metav1.TypeMeta{Kind: "a", APIVersion: "b"}, Ignored: "c", private: "d"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if set, err := flags.FromFields(c.fields); err != nil || flat(set) != c.want {
				t.Errorf("got %s, %v", flat(set), err)
			}
		})
	}
}

func TestFromFieldsRefuses(t *testing.T) {
	type loop struct{ *loop }
	endless := &loop{}
	endless.loop = endless
	type found struct {
		Code      ka.Code
		Path, Fix string
	}
	for _, c := range []struct {
		name   string
		fields any
		want   found
	}{
		{name: "a map", fields: map[string]int{"maxPods": 1}, want: found{Code: ka.InvalidValue}},
		{name: "a struct that points to itself", fields: endless, want: found{Code: ka.Limit}},
		{name: "no flag", fields: providerConfig{Grace: &metav1.Duration{}}, want: found{Code: ka.CannotCarry, Path: "shutdownGracePeriod"}},
		{name: "no such field", fields: providerConfig{Own: &logging{}}, want: found{Code: ka.UnknownField, Path: "launchTemplate"}},
		{
			name:   "a misspelt name",
			fields: providerConfig{Misspelt: "a"},
			want:   found{Code: ka.UnknownField, Path: "clusterDomian", Fix: "clusterDomain"},
		},
		{
			name:   "the flag's name",
			fields: providerConfig{LikeTheFlag: ptr.To[int32](1)},
			want:   found{Code: ka.UnknownField, Path: "imageGcLowThreshold", Fix: "imageGCLowThresholdPercent"},
		},
		{
			name:   "a bad value",
			fields: providerConfig{Eviction: map[string]string{"pid.available": "many"}},
			want:   found{Code: ka.InvalidValue, Path: "evictionHard[pid.available]"},
		},
		{name: "a value for a group", fields: struct{ Logging string }{"json"}, want: found{Code: ka.UnknownField, Path: "Logging"}},
		{name: "one field twice", fields: struct{ MaxPods, Maxpods int }{1, 2}, want: found{Code: ka.Duplicate, Path: "Maxpods"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			set, err := flags.FromFields(c.fields)
			var got []found
			for _, p := range ka.ProblemsOf(err) {
				got = append(got, found{Code: p.Code, Path: p.Path, Fix: p.Fix})
			}
			if diff := cmp.Diff([]found{c.want}, got); diff != "" || set.Err() == nil {
				t.Errorf("%s\nthe set's error is %v", diff, set.Err())
			}
		})
	}
}
