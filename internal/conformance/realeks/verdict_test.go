package realeks

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
	"github.com/kubeletargs/kubeletargs/internal/conformance/realkubelet"
	"github.com/kubeletargs/kubeletargs/scan"
)

// A route is one way from a user's file to a node.
type route struct {
	name  string
	until int                     // the last release that it has images for
	takes func(settings) settings // those that its file has a place for
	file  func(settings) string
	node  func(minor int, s settings) node
}

func nodeConfig(s settings) string {
	spec := object{"kubelet": object{"flags": s.flags, "config": s.fields}}
	return asJSON(object{"apiVersion": "node.eks.aws/v1alpha1", "kind": "NodeConfig", "spec": spec})
}

func script(s settings) string {
	return "#!/bin/bash\n/etc/eks/bootstrap.sh demo --kubelet-extra-args '" + strings.Join(s.flags, " ") + "'\n"
}

func nodeClass(alias string) func(settings) string {
	return func(s settings) string {
		spec := object{"amiSelectorTerms": []object{{"alias": alias}}, "kubelet": s.class}
		if len(s.flags)+len(s.fields) > 0 {
			spec["userData"] = nodeConfig(s)
		}
		return asJSON(object{"apiVersion": "karpenter.k8s.aws/v1", "kind": "EC2NodeClass", "spec": spec})
	}
}

func withoutClass(s settings) settings { return settings{flags: s.flags, fields: s.fields} }
func onlyFlags(s settings) settings    { return settings{flags: s.flags} }
func onlyClass(s settings) settings    { return settings{class: s.class} }
func all(s settings) settings          { return s }

var (
	nodeadm   = route{"nodeadm", math.MaxInt, withoutClass, nodeConfig, byNodeadm}
	bootstrap = route{"bootstrap.sh", 32, onlyFlags, script, byBootstrap}
	al2023    = route{"AL2023", math.MaxInt, all, nodeClass("al2023@latest"), byKarpenterOnAL2023}
	al2       = route{"AL2", 32, onlyClass, nodeClass("al2@latest"), byKarpenterOnAL2}
)

// Most of these meet a setting of an installer's.
var (
	someFlags = []string{
		"--max-pods=40", "--reserved-cpus=0", "--kube-reserved-cgroup= --system-reserved-cgroup=", "--v=3",
		"--kube-reserved=memory=1Gi", "--eviction-hard=memory.available<5%", "--cgroup-driver=cgroupfs",
		"--enforce-node-allocatable=pods,kube-reserved", "--feature-gates=RotateKubeletServerCertificate=false",
		"--feature-gates=GracefulNodeShutdown=false,GracefulNodeShutdownBasedOnPodPriority=false",
		"--rotate-server-certificates=false", "--image-gc-low-threshold=90", "--cluster-dns=169.254.20.10",
		"--register-with-taints=gpu=true:NoSchedule", "--node-labels=tier=web", "--system-cgroups=/rest",
		"--serialize-image-pulls=true", "--cgroups-per-qos=false", "--read-only-port=10255",
	}
	someFields = []string{
		"shutdownGracePeriod: 20s", "shutdownGracePeriod: 60s", "shutdownGracePeriodCriticalPods: 45s",
		"shutdownGracePeriodByPodPriority: [{priority: 0, shutdownGracePeriodSeconds: 60}]",
		"maxPods: 50", "maxParallelImagePulls: 5", "serializeImagePulls: true", "kubeReserved: {memory: 2Gi}",
		"evictionHard: {imagefs.available: 5%}", "reservedSystemCPUs: '0'", "clusterDNS: [10.0.0.10]",
		"featureGates: {RotateKubeletServerCertificate: false}", "serverTLSBootstrap: false", "logging: {verbosity: 4}",
		"registerWithTaints: [{key: a, effect: NoSchedule}]", "imageGCHighThresholdPercent: 70", "podsPerCore: 4",
	}
	someOfClass = []string{
		"maxPods: 60", "podsPerCore: 2", "kubeReserved: {cpu: 200m}", "systemReserved: {memory: 100Mi}",
		"evictionHard: {memory.available: 5%}", "imageGCHighThresholdPercent: 75", "imageGCLowThresholdPercent: 60",
		"cpuCFSQuota: false",
		"{evictionSoft: {memory.available: 1Gi}, evictionSoftGracePeriod: {memory.available: 1m0s}}",
	}
)

func seeded(seed uint64) settings {
	random := rand.New(rand.NewPCG(seed, 20))
	some := func(from []string) (picked []string) {
		for _, i := range random.Perm(len(from))[:random.IntN(4)] {
			picked = append(picked, from[i])
		}
		return picked
	}
	s := settings{flags: strings.Fields(strings.Join(some(someFlags), " "))}
	for _, field := range some(someFields) {
		s.fields = merged(s.fields, parsed(field))
	}
	for _, field := range some(someOfClass) {
		s.class = merged(s.class, parsed(field))
	}
	return s
}

// judge returns the one place of a route's file. With isLenient, what kubelet starts with is no error.
func (r route) judge(t *testing.T, release programs.Release, s settings, isLenient bool) scan.Place {
	t.Helper()
	target := flags.Target{Version: release.Version}
	if isLenient {
		target.Waive = []kubeletargs.Code{kubeletargs.Strictness}
	}
	result := scan.CheckText("userdata", []byte(r.file(s)), scan.Options{Target: target})
	if len(result.Places) != 1 {
		t.Fatalf("%s\nhas %d places", r.file(s), len(result.Places))
	}
	return result.Places[0]
}

func parse(t *testing.T, release programs.Release, n node) realkubelet.Result {
	t.Helper()
	argv := slices.Concat(realkubelet.Host(release), n.argv, []string{"--vmodule=server=5"})
	result, err := realkubelet.Parse(release, n.files, argv...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// start reaches the checks that kubelet makes late. The sandbox's flags come last, and mend what only it needs.
func start(t *testing.T, release programs.Release, n node) realkubelet.Result {
	t.Helper()
	mending := []string{"--protect-kernel-defaults=false", "--cgroup-driver=cgroupfs", "--runtime-cgroups="}
	argv := slices.Concat(n.argv, realkubelet.Sandbox(release), mending)
	result, err := realkubelet.Start(release, time.Second, n.files, argv...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestSeededNodes(t *testing.T) {
	const perRelease = 6
	var nodes, refused, compared atomic.Int32
	t.Cleanup(func() {
		t.Logf("%d nodes: %d refused, %d configurations compared", nodes.Load(), refused.Load(), compared.Load())
		if nodes.Load() >= 100 && (refused.Load() < 10 || compared.Load() < 50) {
			t.Error("the nodes are too alike to show anything")
		}
	})
	for _, r := range []route{nodeadm, bootstrap, al2023, al2} {
		for _, release := range programs.Releases(29) {
			for i := 0; i < perRelease && release.Minor <= r.until; i++ {
				t.Run(fmt.Sprint(r.name, "/", release, "/", i), func(t *testing.T) {
					t.Parallel()
					nodes.Add(1)
					s := r.takes(seeded(uint64(release.Minor*1000 + i)))
					place, result := r.judge(t, release, s, true), parse(t, release, r.node(release.Minor, s))
					err := place.Problems.Err()
					switch {
					case result.OK != (err == nil):
						t.Errorf("%s\nkubelet: %s\nwe: %v", r.file(s), result.Reason(), err)
					case !result.OK:
						refused.Add(1)
					default:
						compared.Add(1)
						compare(t, release, place, result)
					}
				})
			}
		}
	}
}

// ofTheMachine are the fields that an installer may work out, and that we may so leave out in whole or in part.
var ofTheMachine = []string{"clusterDNS", "kubeReserved", "maxPods", "providerID", "registerWithTaints"}

func compare(t *testing.T, release programs.Release, place scan.Place, result realkubelet.Result) {
	t.Helper()
	ours, err := realkubelet.ConfigurationOf(config.Resolve(place.Flags, place.Target).Configuration())
	if err != nil || ours == nil {
		t.Fatalf("we have no configuration: %v", err)
	}
	want, got := result.Configuration().Fields(release.Minor), ours.Fields(release.Minor)
	for _, name := range ofTheMachine {
		switch ours := got[name].(type) {
		case nil:
			delete(want, name)
		case object:
			theirs, _ := want[name].(object)
			got[name] = merged(theirs, ours)
		case []any:
			theirs, _ := want[name].([]any)
			want[name] = slices.DeleteFunc(theirs, func(item any) bool { return cmp.Equal(item, poolsTaint) })
		}
	}
	// These are the sandbox's own.
	for _, name := range []string{"authentication.x509.clientCAFile", "failCgroupV1", "logging.vmodule"} {
		delete(want, name)
		delete(got, name)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-kubelet +we:\n%s", diff)
	}
}

func releaseOf(minor int) programs.Release { return programs.Releases(minor)[0] }

// Only the installer could have given the grace period, and kubelet asks for that late.
func TestASoftThresholdAloneStopsKubelet(t *testing.T) {
	s := settings{flags: []string{"--eviction-soft=memory.available<1Gi"}}
	inClass := settings{class: parsed("evictionSoft: {memory.available: 1Gi}")}
	for _, c := range []struct {
		route
		settings
	}{{nodeadm, s}, {bootstrap, s}, {al2023, inClass}, {al2, inClass}} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			release := releaseOf(min(c.until, 34))
			if c.judge(t, release, c.settings, true).Problems.Err() == nil {
				t.Error("we accept it")
			}
			result := start(t, release, c.node(release.Minor, c.settings))
			if !strings.Contains(result.Reason(), "grace period") {
				t.Errorf("kubelet: %s", result.Reason())
			}
			if result := start(t, release, c.node(release.Minor, settings{})); !result.OK {
				t.Errorf("without the threshold, kubelet: %s", result.Reason())
			}
		})
	}
}

// Kubelet starts with each of these, and lacks a value.
func TestWhatWeCallDroppedIsLost(t *testing.T) {
	for _, c := range []struct {
		route
		settings
		lost string
	}{
		{nodeadm, settings{fields: parsed("maxPods: 4321"), flags: []string{"--config-dir=/run/pki"}}, "4321"},
		{al2023, settings{fields: parsed("maxPods: 4321")}, "4321"},
		{al2023, settings{fields: parsed("registerWithTaints: [{key: zebra, effect: NoSchedule}]")}, "zebra"},
		{al2023, settings{flags: []string{"--register-with-taints=gpu=true:NoSchedule"}}, "karpenter.sh/unregistered"},
	} {
		t.Run(c.name+"/"+c.lost, func(t *testing.T) {
			t.Parallel()
			release := releaseOf(34)
			isDropped := func(p kubeletargs.Problem) bool { return p.Code == kubeletargs.Dropped && p.Strict }
			if problems := c.judge(t, release, c.settings, false).Problems; !slices.ContainsFunc(problems, isDropped) {
				t.Errorf("we say: %v", problems)
			}
			result := parse(t, release, c.node(release.Minor, c.settings))
			if !result.OK || result.Config() == "" || strings.Contains(result.Config(), c.lost) {
				t.Errorf("kubelet: %s\n%s", result.Reason(), result.Config())
			}
		})
	}
}
