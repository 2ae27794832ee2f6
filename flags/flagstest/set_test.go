package flagstest_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	apilabels "k8s.io/apimachinery/pkg/labels"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/flags/flagstest"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	tc "github.com/kubeletargs/kubeletargs/internal/testcases"
)

func noise(seed, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)}).Read(data)
	return data
}

func FuzzSet(f *testing.F) {
	for i, seed := range flagstest.Seeds() {
		f.Add(seed, uint8(i))
	}
	versions := append(flags.Releases(), "", "1.25", "v1.99.0")
	f.Fuzz(func(t *testing.T, data []byte, n uint8) {
		target := flags.Target{Version: versions[int(n)%len(versions)], Windows: n%5 == 0, Partial: n%7 == 0}
		set := flagstest.Set(data, target)
		argv, err := set.Argv(target)
		if err != nil {
			t.Fatalf("%+v refuses\n%v\n%v", target, set, err)
		}
		if back, _ := flags.Parse(argv); !back.Equal(set) || !flagstest.Set(data, target).Equal(set) {
			t.Errorf("%q does not come again", argv)
		}
	})
}

func TestSetReachesEveryFlagThatItDoesNotLeaveOut(t *testing.T) {
	for _, target := range []flags.Target{{Version: "1.29"}, {Version: "1.34", Windows: true}, {}} {
		reached := map[string]bool{"config": true, "config-dir": true, "help": true, "version": true, "runonce": true}
		for seed := range 300 {
			for _, name := range flagstest.Set(noise(seed, 300), target).Names() {
				reached[name] = true
			}
		}
		release, err := kubelet.ParseRelease(target.Version)
		if err != nil {
			release = kubelet.Newest
		}
		otherSystem := kubelet.WindowsOnly
		if target.Windows {
			otherSystem = kubelet.LinuxOnly
		}
		for s := range kubelet.WithFlags() {
			flag := s.Flag(release)
			if flag != nil && !flag.Traits.Has(otherSystem) && !reached[s.FlagName()] {
				t.Errorf("%+v never gets --%s", target, s.FlagName())
			}
		}
	}
}

func TestSeedsHaveWhatBreaksWriters(t *testing.T) {
	lists := []string{"node-labels", "register-with-taints", "allowed-unsafe-sysctls", "eviction-hard"}
	for _, version := range flags.Releases() {
		target := flags.Target{Version: version}
		var texts []string
		states := map[string]bool{}
		for _, seed := range flagstest.Seeds() {
			set := flagstest.Set(seed, target)
			for _, name := range []string{"root-dir", "provider-id", "resolv-conf"} {
				text, _ := set.Get(name)
				texts = append(texts, strings.TrimPrefix(text, "aws:"))
			}
			for _, name := range lists {
				value, has := set.Get(name)
				states[name+strconv.FormatBool(has)+strconv.FormatBool(value == "")] = true
			}
		}
		for _, piece := range flagstest.Awkward {
			if !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, piece) }) {
				t.Errorf("%s: no seed has %q", version, piece)
			}
		}
		if len(states) != 3*len(lists) {
			t.Errorf("%s: not every list is unset, empty and filled: %v", version, states)
		}
	}
}

func TestSetNeedsNoWaiver(t *testing.T) {
	lenient := flags.Target{Version: "1.34", Partial: true, Waive: kubeletargs.Codes()}
	for _, seed := range flagstest.Seeds() {
		if err := flagstest.Set(seed, lenient).Check(flags.Target{Version: "1.34"}).Err(); err != nil {
			t.Error(err)
		}
	}
}

func TestSetFailsForABadTarget(t *testing.T) {
	if err := flagstest.Set(nil, flags.Target{Version: "latest"}).Err(); !errors.Is(err, kubeletargs.InvalidTarget) {
		t.Errorf("got %v", err)
	}
}

func TestLongInputCostsNoMore(t *testing.T) {
	data := noise(1, 1<<20)
	cost := func(data []byte) uint64 { return tc.Allocated(func() { flagstest.Set(data, flags.Target{}) }) }
	if short, long := cost(data[:4096]), cost(data); long > 2*short {
		t.Errorf("1 MiB takes %d bytes, and 4 KiB %d", long, short)
	}
}

func FuzzValues(f *testing.F) {
	for _, seed := range flagstest.Seeds() {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		set := flags.Set{}.WithLabels(flagstest.Labels(data)).WithTaints(flagstest.Taints(data))
		set = set.WithSysctls(flagstest.Sysctls(data))
		for _, version := range flags.Releases() {
			if err := set.Check(flags.Target{Version: version}).Err(); err != nil {
				t.Fatalf("%s: %v", version, err)
			}
		}
		if _, err := apilabels.ValidatedSelectorFromSet(set.Labels().Map()); err != nil {
			t.Error(err)
		}
		selector := flagstest.Selector(data)
		if _, err := apilabels.Parse(selector.String()); err != nil || selector.IsZero() {
			t.Errorf("selector %q: %v", selector, err)
		}
	})
}

// A list is a list of labels, taints or sysctls.
type list interface {
	IsZero() bool
	Len() int
}

func TestValuesAreUnsetEmptyAndMostlyFilled(t *testing.T) {
	for name, listOf := range map[string]func([]byte) list{
		"Labels":  func(data []byte) list { return flagstest.Labels(data) },
		"Taints":  func(data []byte) list { return flagstest.Taints(data) },
		"Sysctls": func(data []byte) list { return flagstest.Sysctls(data) },
	} {
		var unset, empty, filled int
		for _, seed := range flagstest.Seeds() {
			switch l := listOf(seed); {
			case l.IsZero():
				unset++
			case l.Len() == 0:
				empty++
			default:
				filled++
			}
		}
		if unset == 0 || empty == 0 || filled < unset+empty {
			t.Errorf("%s: %d are unset, %d empty and %d filled", name, unset, empty, filled)
		}
	}
}

func TestSelectorsHaveEveryOperator(t *testing.T) {
	operators := map[string]bool{}
	for _, seed := range flagstest.Seeds() {
		requirements, err := apilabels.ParseToRequirements(flagstest.Selector(seed).String())
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range requirements {
			operators[string(r.Operator())] = true
		}
	}
	if len(operators) != 8 {
		t.Errorf("got only %v", operators)
	}
}

func BenchmarkSet(b *testing.B) {
	for _, size := range []int{16, 256, 1 << 20} {
		data := noise(1, size)
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			for b.Loop() {
				flagstest.Set(data, flags.Target{Version: "1.34"})
			}
			b.ReportMetric(float64(len(flagstest.Set(data, flags.Target{Version: "1.34"}).Names())), "flags")
		})
	}
}

func BenchmarkValues(b *testing.B) {
	for _, size := range []int{16, 1 << 20} {
		data := noise(3, size)
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			for b.Loop() {
				flagstest.Labels(data)
				flagstest.Taints(data)
				flagstest.Sysctls(data)
				flagstest.Selector(data)
			}
		})
	}
}
