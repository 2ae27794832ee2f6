package flags_test

import (
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	ka "github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/flags/flagstest"
	"github.com/kubeletargs/kubeletargs/internal/grammar"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

func ExampleMapOf() {
	set, _ := flags.Parse([]string{ // MapOf returns the set's error
		"--eviction-hard=memory.available<5%", "--feature-gates=MemoryQoS=1", "--kube-reserved=cpu=250m,memory=1Gi",
	})
	thresholds, err := flags.MapOf[map[string]string](set, "eviction-hard")
	if err != nil {
		log.Fatal(err)
	}
	gates, _ := flags.MapOf[map[string]bool](set, "feature-gates")
	reserved, _ := flags.MapOf[corev1.ResourceList](set, "kube-reserved")
	fmt.Println(thresholds, gates, reserved.Cpu().MilliValue())
	// Output: map[memory.available:5%] map[MemoryQoS:true] 250
}

func TestMapOfKeepsUnsetAndEmptyApart(t *testing.T) {
	set, _ := flags.Parse([]string{"--eviction-hard="})
	empty, emptyErr := flags.MapOf[map[string]string](set, "--eviction_hard")
	unset, unsetErr := flags.MapOf[map[string]string](set, "eviction-soft")
	if err := errors.Join(emptyErr, unsetErr); err != nil || empty == nil || len(empty) > 0 || unset != nil {
		t.Errorf("got %#v and %#v, %v", empty, unset, err)
	}
}

func errOf[M any](_ M, err error) error { return err }

func TestMapOfRefuses(t *testing.T) {
	set, _ := flags.Parse([]string{
		"--eviction-hard=memory.available<5%", "--node-labels=a=1", "--manifest-url-header=A:secret,A:secret2",
	})
	for mention, c := range map[string]struct {
		err  error
		code ka.Code
	}{
		"not a quantity":    {errOf(flags.MapOf[corev1.ResourceList](set, "eviction-hard")), ka.CannotCarry},
		"not true or false": {errOf(flags.MapOf[map[string]bool](set, "node-labels")), ka.CannotCarry},
		"[]string":          {errOf(flags.MapOf[map[string]string](set, "manifest-url-header")), ka.CannotCarry},
		"not a map":         {errOf(flags.MapOf[map[string]string](set, "cluster-dns")), ka.CannotCarry},
		`"kube-reserved"`:   {errOf(flags.MapOf[map[string]string](set, "kube-reserve")), ka.UnknownFlag},
	} {
		if message := fmt.Sprint(c.err); !errors.Is(c.err, c.code) || !strings.Contains(message, mention) || strings.Contains(message, "secret") {
			t.Errorf("%s: got %v", mention, c.err)
		}
	}
}

// sampleValues has values, or items of lists, for every grammar. Each flag takes those that it can.
var sampleValues = append(strings.Fields(`true 0 0x10 -1 1.5 1m30s 1024Mi 0-3,5 10.0.0.1 ::1 /a/b a,b é$%* json
	a b=c b=d e= f=g=h Gate=1 Other=false cpu=100m memory=1Gi memory=50% pid.available=1s pid.available<5% nodefs.available<1Gi
	a:NoSchedule a=b:NoExecute c:NoExecute net.* kernel/shm* A:1 A:2 B:"x" file*=3 other=0 1:memory=1Gi 0:hugepages-2Mi=4Mi,memory=1Gi`),
	"", "two words", "k = spaced value")

// argsOf returns a set's arguments with no check, which many a flag would fail when it stands alone.
func argsOf(s flags.Set) []string { return setting.Argv(opaque.Open(s).Args()) }

// waysBack gives, by name, each set that comes of taking a flag out of s and putting it in again.
func waysBack(t *testing.T, s flags.Set, name string) map[string]flags.Set {
	ways := map[string]flags.Set{}
	var values []string
	for _, arg := range argsOf(s) {
		values = append(values, strings.TrimPrefix(arg, "--"+name+"="))
	}
	ways["each argument's value"], _ = s.With(name, values...)
	// Only its grammar could tell the repeats of a flag from the commas in one value.
	if value, _ := s.Get(name); len(values) == 1 || setting.Lookup(name).Grammar.Repeats != grammar.Kept {
		ways["Get"], _ = flags.Set{}.With(name, value)
	}
	ways["arguments"], _ = flags.Parse(argsOf(s))
	if pairs, err := s.Pairs(flags.Target{Partial: true}); err == nil {
		ways["Pairs"], _ = flags.FromPairs(pairs)
	}
	if lists := (flags.Set{}).WithLabels(s.Labels()).WithTaints(s.Taints()).WithSysctls(s.Sysctls()); len(lists.Names()) > 0 {
		ways["its list"] = lists
	}
	if m, err := flags.MapOf[map[string]string](s, name); err == nil {
		ways["strings"], _ = flags.FromMap(map[string]any{name: m})
	}
	if m, err := flags.MapOf[map[string]bool](s, name); err == nil {
		ways["booleans"], _ = flags.FromMap(map[string]any{name: m})
	}
	if m, err := flags.MapOf[map[string][]string](s, name); err == nil {
		ways["slices"], _ = flags.FromMap(map[string]any{name: m})
	}
	if m, err := flags.MapOf[corev1.ResourceList](s, name); err == nil { // which keep their amounts, and not their spelling
		back, _ := flags.FromMap(map[string]any{name: m})
		if again, err := flags.MapOf[corev1.ResourceList](back, name); err != nil || !cmp.Equal(m, again) {
			t.Errorf("the quantities of %q come back as %q, %v", argsOf(s), argsOf(back), err)
		}
	}
	return ways
}

func TestWhatASetGivesOutGoesBackIn(t *testing.T) {
	random := rand.New(rand.NewPCG(21, 0))
	for flag := range kubelet.WithFlags() {
		name := flag.FlagName()
		var valid []string
		for _, value := range sampleValues {
			if _, err := flags.Parse([]string{"--" + name + "=" + value}); err == nil {
				valid = append(valid, "--"+name+"="+value)
			}
		}
		if !slices.ContainsFunc(valid, func(arg string) bool { return !strings.HasSuffix(arg, name+"=") }) {
			t.Errorf("no sample suits --%s", name)
			continue
		}
		for range 40 {
			argv := make([]string, 1+random.IntN(3))
			for i := range argv {
				argv[i] = valid[random.IntN(len(valid))]
			}
			set, err := flags.Parse(argv)
			if err != nil { // the repeats clash
				continue
			}
			checkGoesBackIn(t, set, name)
		}
	}
}

// FuzzWhatAValidSetGivesOut has awkward values, where the test above has odd spellings and every flag's repeats.
func FuzzWhatAValidSetGivesOut(f *testing.F) {
	for _, seed := range flagstest.Seeds() {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		set := flagstest.Set(data, flags.Target{})
		for _, name := range set.Names() {
			others := slices.DeleteFunc(set.Names(), func(other string) bool { return other == name })
			checkGoesBackIn(t, set.Without(others...), name)
		}
	})
}

// checkGoesBackIn takes a set of one flag.
func checkGoesBackIn(t *testing.T, set flags.Set, name string) {
	for way, back := range waysBack(t, set, name) {
		if back.Err() != nil || !slices.Equal(argsOf(back), argsOf(set)) {
			t.Fatalf("by %s, %q comes back as %q, %v", way, argsOf(set), argsOf(back), back.Err())
		}
	}
}
