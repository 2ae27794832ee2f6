package upstream

import (
	"errors"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/api/resource"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	"k8s.io/component-base/featuregate"
	utilsysctl "k8s.io/component-helpers/node/util/sysctl"
	kubeletapis "k8s.io/kubelet/pkg/apis"
	"k8s.io/kubernetes/cmd/kubelet/app/options"
	"k8s.io/kubernetes/pkg/kubelet/apis/config"
	netutils "k8s.io/utils/net"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/flags/flagstest"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/testcases"
)

var newest = flags.Target{Version: flags.Releases()[len(flags.Releases())-1]}

func TestCatalogHasTheNewestReleasesFlags(t *testing.T) {
	fs, _ := FlagSet()
	options.AddGlobalFlags(fs)
	want := map[string]string{"help": "false"}
	fs.VisitAll(func(f *pflag.Flag) { want[f.Name] = strings.Trim(f.DefValue, "[]") })
	got := map[string]string{}
	for s := range kubelet.WithFlags() {
		if f := s.Flag(kubelet.Newest); f != nil && !f.Traits.Has(kubelet.WindowsOnly) {
			got[s.FlagName()] = f.Default
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("run go run -C internal/conformance ./generate; -kubelet +catalogue:\n%s", diff)
	}
}

func TestCatalogHasTheNewestReleasesGates(t *testing.T) {
	gates := utilfeature.DefaultMutableFeatureGate
	for name, spec := range gates.GetAll() {
		stage := kubelet.FindGate(string(name)).At(kubelet.Newest)
		if stage == kubelet.Absent || stage.On() != spec.Default || stage.Locked() != spec.LockToDefault {
			t.Errorf("gate %s is %c in the catalogue, and %+v in kubelet", name, stage, spec)
		}
	}
	var want, got []string
	for name, needs := range gates.Dependencies() {
		for _, need := range needs {
			// A gate that is locked on is always met, and one that is locked off needs nothing.
			if stage := func(f featuregate.Feature) kubelet.Stage { return kubelet.FindGate(string(f)).At(kubelet.Newest) }; stage(need) != 'L' && stage(name) != 'l' {
				want = append(want, string(name+" needs "+need))
			}
		}
	}
	for _, d := range kubelet.Dependencies {
		if d.Has(kubelet.Newest) {
			got = append(got, d.Gate+" needs "+d.Needs)
		}
	}
	if diff := cmp.Diff(want, got, cmpopts.SortSlices(strings.Compare)); diff != "" {
		t.Errorf("-kubelet +catalogue:\n%s", diff)
	}
}

func TestKubeletsOwnLabelsAreNotReserved(t *testing.T) {
	for _, key := range kubeletapis.KubeletLabels() {
		if list.IsReserved(key) {
			t.Errorf("%s is reserved", key)
		}
	}
}

// meaning returns what kubelet made of its flags, less the order of sets, the addresses that
// it skips and the amounts that it overwrites.
func meaning(s *options.KubeletServer) *options.KubeletServer {
	if s.ReservedSystemCPUs != "" { // as run, in cmd/kubelet/app/server.go, does
		delete(s.KubeReserved, "cpu")
		delete(s.SystemReserved, "cpu")
	}
	slices.SortFunc(s.RegisterWithTaints, compareTaints)
	for i, pattern := range s.AllowedUnsafeSysctls {
		s.AllowedUnsafeSysctls[i] = utilsysctl.NormalizeName(pattern)
	}
	slices.Sort(s.AllowedUnsafeSysctls)
	s.AllowedUnsafeSysctls = slices.Compact(s.AllowedUnsafeSysctls)
	isSkipped := func(address string) bool { return netutils.ParseIPSloppy(address) == nil }
	s.ClusterDNS = slices.DeleteFunc(s.ClusterDNS, isSkipped)
	nodeIPs := strings.Split(s.NodeIP, ",")
	for i := range nodeIPs {
		nodeIPs[i] = strings.TrimSpace(nodeIPs[i])
	}
	s.NodeIP = strings.Join(slices.DeleteFunc(nodeIPs, isSkipped), ",")
	nodes := map[int32]config.MemoryReservation{}
	for _, r := range s.ReservedMemory {
		if first, ok := nodes[r.NumaNode]; ok {
			maps.Copy(first.Limits, r.Limits)
		} else {
			nodes[r.NumaNode] = r
		}
	}
	s.ReservedMemory = slices.SortedFunc(maps.Values(nodes), func(a, b config.MemoryReservation) int { return int(a.NumaNode) - int(b.NumaNode) })
	return s
}

// judgedHere holds the flags whose every rule Validate applies. For the others,
// the real kubelets judge whether we refuse too much.
var judgedHere = []string{
	"allowed-unsafe-sysctls", "cluster-dns", "eviction-hard", "eviction-soft", "eviction-soft-grace-period", "eviction-minimum-reclaim", "feature-gates",
	"node-labels", "register-with-taints", "enforce-node-allocatable", "max-pods", "v", "fail-swap-on", "oom-score-adj", "reserved-cpus",
	"image-gc-high-threshold", "image-gc-low-threshold", "cpu-cfs-quota-period", "tls-min-version", "hairpin-mode", "logging-format",
}

func FuzzFlags(f *testing.F) {
	for _, c := range testcases.Values(f, "argv") {
		f.Add(strings.Join(c.In, "\n"))
	}
	for s := range kubelet.WithFlags() {
		if flag := s.Flag(kubelet.Newest); flag != nil {
			f.Add("--" + s.FlagName() + "=" + flag.Default)
		}
	}
	f.Add("--reserved-memory=1:memory=1Gi,hugepages-2Mi=2Mi;+0:memory=5\n--manifest-url-header=B:1, A: 2,B:3\n--vmodule=a=1,,b*=02\n--node-ip=::1, 10.0.0.1")
	f.Add("--log-text-info-buffer-size=1")
	f.Add("--feature-gates=AllBeta=f,NodeSwap=1\n--eviction-soft=pid.available<1e3\n--eviction-soft-grace-period=pid.available=1s\n-v3\n--address=::\n--address=")
	for _, row := range testcases.Table(f, "docs/strictness.md") {
		for example := range strings.SplitSeq(row[1], "`, `") {
			f.Add(strings.ReplaceAll(strings.Trim(example, "`"), " ", "\n"))
		}
	}
	for _, seed := range flagstest.Seeds() {
		argv, err := flagstest.Set(seed, newest).Argv(newest)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(strings.Join(argv, "\n"))
	}
	f.Fuzz(agreesWithUpstream)
}

// shortValues returns each flag's values in the seeds of package flagstest. In a long one, a slip would seldom meet a separator.
func shortValues() map[string][]string {
	values := map[string][]string{}
	for _, seed := range flagstest.Seeds() {
		set := flagstest.Set(seed, newest)
		for _, name := range set.Names() {
			if value, _ := set.Get(name); value != "" && len(value) <= 50 && !slices.Contains(values[name], value) {
				values[name] = append(values[name], value)
			}
		}
	}
	return values
}

// A fuzzer seldom gives one flag twice with a slip in it, which is where a waiver is hardest to get right.
func TestRepeatsWithSlipsAgreeWithUpstream(t *testing.T) {
	names := []string{
		"allowed-unsafe-sysctls", "eviction-hard", "eviction-minimum-reclaim", "feature-gates", "node-labels",
		"register-with-taints", "enforce-node-allocatable", "cluster-dns", "reserved-cpus",
	}
	valid := shortValues()
	// These give one key twice, or are refused as they stand.
	odd := map[string][]string{
		"feature-gates":        {"MemoryQoS=true", "MemoryQoS=false,AllBeta=true"},
		"node-labels":          {"a=b", "a=c,d=e", "k8s.io/a=b"},
		"register-with-taints": {"a=b:NoSchedule", "a:NoExecute,b:NoSchedule", "a-"},
	}
	const slips = ", \r\t\"'-=:<a0%*\x01\xff"
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	for range 6000 {
		name := pick(names)
		values := []string{pick(valid[name]), pick(valid[name])} // so few that a repeat often has the same keys
		if odd[name] != nil && random.IntN(2) == 0 {
			values = odd[name]
		}
		var argv []string
		for range 1 + random.IntN(2) {
			value := pick(values)
			for range random.IntN(3) {
				at := min(random.IntN(2*len(value)), len(value)) // half of them at the end
				value = value[:at] + slips[random.IntN(len(slips)):][:1] + value[at:]
			}
			argv = append(argv, "--"+name+"="+value)
		}
		agreesWithUpstream(t, strings.Join(argv, "\n"))
	}
}

var longRange = regexp.MustCompile(`(?s)cpus.*-\+?\d{5}|[eE][-+]?\d{3}`)

// agreesWithUpstream checks our verdict and our arguments, for an argv with one argument on each line.
func agreesWithUpstream(t *testing.T, lines string) {
	argv := strings.Split(lines, "\n")
	set, _ := flags.Parse(argv)
	// Even with strictness waived, the arguments must mean what upstream makes of the input.
	lenient := newest
	lenient.Waive = []kubeletargs.Code{kubeletargs.Strictness}
	canonical, err := set.Argv(lenient)
	if errors.Is(err, kubeletargs.Limit) || longRange.MatchString(lines) {
		return // upstream may take minutes over a large exponent or range of CPUs
	}
	if slices.ContainsFunc(set.Names(), func(name string) bool { return name == "help" || name == "version" || name == "housekeeping-interval" }) {
		return // global flags, which FlagSet leaves out
	}
	server, upstreamErr := Parse(argv)
	if upstreamErr == nil {
		upstreamErr = Validate(server)
	}
	if err != nil {
		for _, p := range kubeletargs.ProblemsOf(err) {
			if upstreamErr == nil && slices.Contains(judgedHere, p.Flag) && !stricter(lines, p) {
				t.Fatalf("upstream accepts %q: %v", argv, p)
			}
		}
		return
	}
	if upstreamErr != nil && !set.Equal(set.Without("config", "config-dir")) {
		return // the file that we do not see may mend it
	}
	if upstreamErr != nil {
		t.Fatalf("we accept %q: %v", argv, upstreamErr)
	}
	again, err := Parse(canonical)
	if err != nil {
		t.Fatalf("upstream refuses our %q: %v", canonical, err)
	}
	if diff := cmp.Diff(meaning(server), meaning(again), cmpopts.EquateEmpty(), cmp.Comparer(func(a, b resource.QuantityValue) bool { return a.Equal(b.Quantity) })); diff != "" {
		t.Fatalf("-%q +%q:\n%s", argv, canonical, diff)
	}
}

// stricter reports whether a refusal of ours is right, though Validate has no objection.
func stricter(lines string, p kubeletargs.Problem) bool {
	failsLate := p.Flag == "enforce-node-allocatable" && strings.HasSuffix(p.Cause, "-reserved") // with nothing reserved
	isNoArgument := strings.Contains(lines, "\x00")
	return failsLate || isNoArgument || strings.Contains(lines, "-test.")
}
