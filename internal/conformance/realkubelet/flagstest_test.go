package realkubelet_test

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/flags/flagstest"
	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
	"github.com/kubeletargs/kubeletargs/internal/conformance/realkubelet"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
)

// usedEarly holds the flags for which kubelet looks at the machine even before it reads its kubeconfig.
var usedEarly = []string{
	"kubeconfig", "bootstrap-kubeconfig", "client-ca-file", "tls-cert-file", "tls-private-key-file", "fail-cgroupv1",
}

// usedLate holds the flags that name a program, a server, an address or CPUs that the sandbox may lack.
var usedLate = []string{
	"image-credential-provider-config", "image-credential-provider-bin-dir", "image-service-endpoint", "manifest-url",
	"reserved-cpus", "reserved-memory",
}

// Each set passes kubelet's validation, and then starts it. The flags that depend
// on the machine are left out of the stage at which kubelet would look there.
func TestKubeletStartsWithTheSetsOfFlagstest(t *testing.T) {
	for _, r := range programs.Releases(kubelet.Oldest) {
		target := flags.Target{Version: r.Version}
		for _, seed := range some(flagstest.Seeds(), 4, r.Minor) {
			t.Run(r.String()+" "+strconv.Itoa(len(seed))+" bytes", func(t *testing.T) {
				t.Parallel()
				set := flagstest.Set(seed, target).Without(usedEarly...)

				host := slices.Concat(realkubelet.Host(r), []string{"--kubeconfig=/run/absent"})
				argv := under(t, host, set, target)
				if result := must[realkubelet.Result](t)(realkubelet.Parse(r, nil, argv...)); !result.OK {
					t.Fatalf("kubelet refuses %q: %s", argv, result.Reason())
				}

				argv = under(t, realkubelet.Sandbox(r), set.Without(slices.Concat(onMachine, usedLate)...), target)
				if result := must[realkubelet.Result](t)(realkubelet.Start(r, 200*time.Millisecond, nil, argv...)); !result.OK {
					t.Errorf("kubelet stops with %q: %s", argv, result.Reason())
				}
			})
		}
	}
}

// under returns the arguments of a set, with those that the sandbox needs laid over them.
func under(t *testing.T, needed []string, set flags.Set, target flags.Target) []string {
	over := must[flags.Set](t)(flags.Parse(needed))
	return must[[]string](t)(flags.Merge(set, over).Argv(target))
}
