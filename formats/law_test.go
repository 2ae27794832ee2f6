package formats_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	ka "github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/flags/flagstest"
	"github.com/kubeletargs/kubeletargs/formats"
	tc "github.com/kubeletargs/kubeletargs/internal/testcases"
)

// The law of templates: if some filling is accepted, the template is accepted, and
// its output, so filled, means what the filled input means. It is tested backwards,
// by cutting holes into flags that are accepted.

// respelt holds what no set of package flagstest has: items out of order, repeats, spellings that
// are not canonical, and a few values that it does not draw.
var respelt = []string{
	"node-labels=z=1,example.com/b=two,a=,node.kubernetes.io/c=3",
	"node-labels=b=9,kubernetes.io/os=linux",
	"node-labels=p,q,r=1,example.com/s",
	"register-with-taints=z=1:NoSchedule,example.com/a:NoExecute,z:PreferNoSchedule",
	"allowed-unsafe-sysctls=net/ipv4/conf/eth0.10/forwarding,kernel.shm*,fs.mqueue.msg_max",
	"feature-gates=NodeSwap=T,CustomCPUCFSQuotaPeriod=true | cpu-cfs-quota-period=1.5ms",
	"feature-gates=AllBeta=false,MemoryQoS=1",
	"eviction-hard=nodefs.available<10%,memory.available<1e6",
	"eviction-soft=pid.available<1k,memory.available<0% | eviction-soft-grace-period=pid.available=1h30m",
	"kube-reserved=pid=9,cpu=100m | kube-reserved-cgroup=/k | enforce-node-allocatable=pods,kube-reserved",
	"cluster-dns=10.0.0.2,fd00::a,10.0.0.2",
	"cluster-dns=10.0.0.1 | cluster-dns= | cluster-dns=::ffff:10.0.0.9",
	"address=10.0.0.1 | address=10.0.0.2 | healthz-port=10250",
	"image-gc-low-threshold=10 | image-gc-high-threshold=0x20",
	"oom-score-adj=-1000 | max-pods=1_000 | v=010",
	"cpu-manager-policy=static | reserved-cpus=0-3,8 | cpu-manager-policy-options=strict-cpu-reservation=t | cpu-manager-policy-options=full-pcpus-only=0",
	"topology-manager-policy=restricted | topology-manager-policy-options=prefer-closest-numa-nodes=true,max-allowable-numa-nodes=9",
	"memory-manager-policy=Static | reserved-memory=1:memory=1Mi;0:memory=2Mi | system-reserved=memory=3Mi",
	"tls-cipher-suites=TLS_AES_128_GCM_SHA256,TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256 | tls-cert-file=/c | tls-private-key-file=/k",
	"tls-min-version=VersionTLS13 | logging-format=text | vmodule=b*=2,a=1",
	"manifest-url-header=B:2,A:x:y,B:1",
	"container-runtime-endpoint=unix:///run/a.sock | fail-swap-on=F | fail-swap-on=True",
}

var lawTarget = flags.Target{Version: "1.34"}

// mostHoles is the number of placeholders that a template may have.
const mostHoles = 100

// cutHoles returns the pairs with up to three placeholders in each value, and the replacer that fills them.
func cutHoles(filled []flags.Pair, random *rand.Rand) ([]flags.Pair, *strings.Replacer) {
	var fillings []string
	var holed []flags.Pair
	for _, pair := range filled {
		rest := pair.Value
		pair.Value = ""
		for range random.IntN(4) {
			// A hole is cut by bytes, and beside a brace it would be other Jinja.
			if !isPlain(rest) || len(fillings) == 2*mostHoles {
				break
			}
			start := random.IntN(len(rest) + 1)
			end := start + random.IntN(len(rest)-start+1)
			// A filling has none of these, and kubelet may trim a space that a filling leaves at an end.
			if strings.ContainsAny(rest[max(start-1, 0):min(end+1, len(rest))], " \t\"'\\%") {
				continue
			}
			placeholder := fmt.Sprintf("{{ x%d }}", len(fillings))
			fillings = append(fillings, placeholder, rest[start:end])
			pair.Value += rest[:start] + placeholder
			rest = rest[end:]
		}
		pair.Value += rest
		holed = append(holed, pair)
	}
	return holed, strings.NewReplacer(fillings...)
}

// checkLaw reports whether the pairs are accepted, and so were of use.
func checkLaw(t *testing.T, filled []flags.Pair, random *rand.Rand) bool {
	target := lawTarget
	set, _ := flags.FromPairs(filled)
	want, err := formats.NUL.Encode(set, target)
	if err != nil {
		return false
	}
	holed, filler := cutHoles(filled, random)
	template, _ := formats.NewTemplate(holed, formats.Jinja)
	text, err := template.Encode(formats.NUL, target)
	if isTheStatedException(err, want) {
		return true
	}
	if err != nil {
		t.Fatalf("%q is refused, though %q is a filling: %v", holed, filled, err)
	}
	back, _ := formats.NUL.Decode("", []byte(filler.Replace(text)))
	// Sorting may bring a filling's bare key after a pair, which kubelet reads alike.
	target.Waive = []ka.Code{ka.Dropped.For("node-labels")}
	if got, err := formats.NUL.Encode(back, target); err != nil || got != want {
		t.Fatalf("%q gives %q, which once filled means %q, %v; want %q", holed, text, got, err, want)
	}
	return true
}

// isTheStatedException reports whether a template is refused only as docs/templates.md says it is:
// a soft threshold with a placeholder needs its grace period, although the filling 0% needs none.
func isTheStatedException(err error, filled string) bool {
	problems := ka.ProblemsOf(err)
	return len(problems) == 1 && problems[0].Flag == "eviction-soft" && problems[0].Code == ka.Conflict &&
		strings.Contains(filled, problems[0].Key+"<0%")
}

// validPairs returns a set of package flagstest, with no text of its own that Jinja would act on.
func validPairs(t *testing.T, data []byte) []flags.Pair {
	filled, err := flagstest.Set(data, lawTarget).Pairs(lawTarget)
	if err != nil {
		t.Fatal(err)
	}
	for i := range filled {
		filled[i].Value = strings.ReplaceAll(filled[i].Value, "{", "(")
	}
	return filled
}

func TestATemplateMeansWhatItsFillingsMean(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 0))
	seeds := flagstest.Seeds()
	for _, line := range respelt {
		for i := range 4 * len(respelt) {
			if !checkLaw(t, pairs(line), random) {
				t.Fatalf("%s is not accepted", line)
			}
			checkLaw(t, pairs(line+" | "+respelt[i%len(respelt)]), random)
		}
		for range 8 {
			checkLaw(t, append(validPairs(t, seeds[random.IntN(len(seeds))]), pairs(line)...), random)
		}
	}
}

func FuzzTemplateOfAValidSet(f *testing.F) {
	for i, seed := range flagstest.Seeds() {
		f.Add(seed, uint64(i))
	}
	f.Fuzz(func(t *testing.T, data []byte, seed uint64) {
		filled, random := validPairs(t, data), rand.New(rand.NewPCG(seed, 0))
		for range 12 {
			if !checkLaw(t, filled, random) {
				t.Fatalf("%q is not accepted", filled)
			}
		}
	})
}

func isPlain(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r == '{' || r > '~' })
}

func FuzzTemplate(f *testing.F) {
	for i, line := range slices.Concat(respelt, keptAsWritten) {
		f.Add(line, uint64(i))
	}
	f.Fuzz(func(t *testing.T, line string, seed uint64) {
		for _, format := range formats.All() {
			if _, err := encode(line, formats.Jinja|formats.Variables, format); err != nil {
				tc.WellFormed(t, err)
			}
		}
		if isPlain(line) && len(pairs(line)) < 30 {
			checkLaw(t, pairs(line), rand.New(rand.NewPCG(seed, 0)))
		}
	})
}
