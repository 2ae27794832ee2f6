package flags_test

import (
	"net/netip"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	ka "github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	tc "github.com/kubeletargs/kubeletargs/internal/testcases"
	"github.com/kubeletargs/kubeletargs/labels"
	"github.com/kubeletargs/kubeletargs/sysctls"
	"github.com/kubeletargs/kubeletargs/taints"
)

type driver int

func (d *driver) MarshalText() ([]byte, error) {
	return []byte([]string{"cgroupfs", "systemd"}[*d]), nil
}

func TestFromMapTakesTypedValues(t *testing.T) {
	for _, c := range []struct {
		name, flag string
		value      any
		want       string
	}{
		{name: "dashes", flag: "--max_pods", value: "1", want: "--max-pods=1"},
		{name: "a pointer", flag: "max-pods", value: ptr.To[int32](0), want: "--max-pods=0"},
		{name: "a number from JSON", flag: "max-open-files", value: 1e7, want: "--max-open-files=10000000"},
		{name: "a boolean", flag: "cpu-cfs-quota", value: false, want: "--cpu-cfs-quota=false"},
		{name: "a duration", flag: "sync-frequency", value: 90 * time.Second, want: "--sync-frequency=1m30s"},
		{name: "an API duration", flag: "sync-frequency", value: &metav1.Duration{Duration: time.Second}, want: "--sync-frequency=1s"},
		{name: "a quantity", flag: "container-log-max-size", value: resource.MustParse("10Mi"), want: "--container-log-max-size=10Mi"},
		{name: "a number or a string", flag: "max-pods", value: ptr.To(intstr.FromInt32(110)), want: "--max-pods=110"},
		{name: "addresses", flag: "cluster-dns", value: []netip.Addr{netip.IPv6Loopback()}, want: "--cluster-dns=::1"},
		{name: "CPUs", flag: "reserved-cpus", value: []int{0, 1}, want: "--reserved-cpus=0,1"},
		{name: "thresholds", flag: "eviction-hard", value: map[string]string{"pid.available": "5%"}, want: "--eviction-hard=pid.available<5%"},
		{name: "resources", flag: "kube-reserved", value: corev1.ResourceList{"cpu": resource.MustParse("0.1")}, want: "--kube-reserved=cpu=100m"},
		{name: "gates", flag: "feature-gates", value: map[string]*bool{"B": ptr.To(true), "A": nil}, want: "--feature-gates=B=true"},
		{name: "headers", flag: "manifest-url-header", value: map[string][]string{"A": {"2", "1"}}, want: "--manifest-url-header=A:2,A:1"},
		{name: "API taints", flag: "register-with-taints", value: []corev1.Taint{{Key: "a", Effect: "NoExecute"}}, want: "--register-with-taints=a=:NoExecute"},
		{name: "our taints", flag: "register-with-taints", value: []taints.Taint{{Key: "a", Effect: taints.NoExecute}}, want: "--register-with-taints=a=:NoExecute"},
		{name: "keyed taints", flag: "register-with-taints", value: map[string]string{"a": "b:NoExecute"}, want: "--register-with-taints=a=b:NoExecute"},
		{name: "no taints", flag: "register-with-taints", value: &[]corev1.Taint{}, want: "--register-with-taints="},
		{name: "a list of ours", flag: "allowed-unsafe-sysctls", value: sysctls.MustParseList("net.*"), want: "--allowed-unsafe-sysctls=net.*"},
		{name: "an empty map", flag: "node-labels", value: map[string]string{}, want: "--node-labels="},
		{name: "a method of the pointer", flag: "cgroup-driver", value: driver(1), want: "--cgroup-driver=systemd"},
		{name: "only nil entries", flag: "eviction-hard", value: map[string]*string{"memory.available": nil}},
		{name: "only entries with no item", flag: "eviction-hard", value: map[string][]string{"memory.available": {}}},
		{name: "nil", flag: "max-pods"},
		{name: "a nil pointer", flag: "max-pods", value: (*int)(nil)},
		{name: "a nil map", flag: "node-labels", value: map[string]string(nil)},
		{name: "an unset list", flag: "node-labels", value: labels.List{}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if set, err := flags.FromMap(map[string]any{c.flag: c.value}); err != nil || flat(set) != c.want {
				t.Errorf("got %s, %v", flat(set), err)
			}
		})
	}
}

func TestFromMapRefuses(t *testing.T) {
	var endless any
	endless = &endless
	for _, c := range []struct {
		name, flag string
		value      any
		code       ka.Code
		path       string
	}{
		{name: "a structure", flag: "max-pods", value: struct{}{}, code: ka.InvalidValue, path: "[max-pods]"},
		{name: "bytes", flag: "max-pods", value: []byte("5"), code: ka.InvalidValue, path: "[max-pods]"},
		{name: "a pointer to itself", flag: "max-pods", value: endless, code: ka.InvalidValue, path: "[max-pods]"},
		{name: "a map for a number", flag: "max-pods", value: map[string]int{}, code: ka.InvalidValue, path: "[max-pods]"},
		{name: "another flag's list", flag: "kube-reserved", value: labels.MustParseList(""), code: ka.InvalidValue, path: "[kube-reserved]"},
		{name: "a number for a duration", flag: "sync-frequency", value: 5, code: ka.InvalidValue, path: "[sync-frequency]"},
		{name: "a value that would become two", flag: "node-labels", value: map[string]string{"a": "1,b=2"}, code: ka.InvalidValue, path: "[node-labels][a]"},
		{name: "a taint", flag: "register-with-taints", value: []corev1.Taint{{Key: "a"}}, code: ka.InvalidValue, path: "[register-with-taints][0]"},
		{name: "a blank item", flag: "register-with-taints", value: []string{""}, code: ka.InvalidValue, path: "[register-with-taints]"},
		{name: "two values", flag: "port", value: []int{1, 2}, code: ka.Duplicate, path: "[port]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := flags.FromMap(map[string]any{c.flag: c.value})
			if problems := ka.ProblemsOf(err); len(problems) != 1 || problems[0].Code != c.code || problems[0].Path != c.path {
				t.Errorf("got %#v", problems)
			}
		})
	}
}

func TestPairsIsTheInverseOfFromPairs(t *testing.T) {
	want := []flags.Pair{{Name: "fork", Value: "b"}, {Name: "fork", Value: "a"}, {Name: "node-labels", Value: "a=1"}, {Name: "resolv-conf"}}
	got, err := ignoring(flags.FromPairs(want)).Pairs(waiving(ka.UnknownFlag))
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
	_, err = mustParse(t, "--fork").Pairs(waiving(ka.UnknownFlag))
	tc.Finds(t, ka.ProblemsOf(err), tc.Error(ka.CannotCarry, "fork"))
	_, err = mustParse(t, "--max-pods=-1").Pairs(waiving())
	tc.Finds(t, ka.ProblemsOf(err), tc.Error(ka.InvalidValue, "max-pods"))
}

func TestEachListComesBackAsItWent(t *testing.T) {
	set := mustParse(t, "--node-labels=a=1 --register-with-taints=b:NoExecute --allowed-unsafe-sysctls=net/*")
	got := []string{set.Labels().String(), set.Taints().String(), set.Sysctls().String()}
	if diff := cmp.Diff([]string{"a=1", "b=:NoExecute", "net.*"}, got); diff != "" {
		t.Error(diff)
	}
	if again := (flags.Set{}).WithLabels(set.Labels()).WithTaints(set.Taints()).WithSysctls(set.Sysctls()); !again.Equal(set) {
		t.Errorf("got %s", again)
	}
}

func TestWithoutEmpty(t *testing.T) {
	for _, c := range []struct{ name, line, want string }{
		{name: "a map", line: "--eviction-hard= --node-labels=a=", want: "--node-labels=a="},
		{name: "a list and a string", line: "--cluster-dns= --resolv-conf="},
		{name: "zeros are not empty", line: "--fail-swap-on=false --v=0", want: "--fail-swap-on=false --v=0"},
		{name: "unknown flags", line: "--bare --empty=", want: "--bare"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := flat(mustParse(t, c.line).WithoutEmpty()); got != c.want {
				t.Errorf("got %s", got)
			}
		})
	}
}
