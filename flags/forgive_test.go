package flags_test

import (
	"errors"
	"strings"
	"testing"

	ka "github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	tc "github.com/kubeletargs/kubeletargs/internal/testcases"
	"github.com/kubeletargs/kubeletargs/labels"
	"github.com/kubeletargs/kubeletargs/sysctls"
	"github.com/kubeletargs/kubeletargs/taints"
)

func TestAForgivenSetReadsAsKubeletWouldReadIt(t *testing.T) {
	for _, c := range []struct{ name, line, same string }{
		{name: "a key twice", line: "--node-labels=a=1,a=2", same: "--node-labels=a=2"},
		{name: "a stray key", line: "--node-labels=zone=a,b", same: "--node-labels=b=,zone=a"},
		{name: "an overridden fault", line: "--node-labels=a=_ --node-labels=a=b", same: "--node-labels=a=b"},
		{name: "an overridden fault that is not shown", line: "--node-labels=a=b=c --node-labels=a=b", same: "--node-labels=a=b"},
		{name: "a taint to remove", line: "--register-with-taints=a:NoExecute-,b:NoExecute", same: "--register-with-taints=b:NoExecute"},
		{name: "a key to remove", line: "--register-with-taints=a-,b:NoExecute", same: "--register-with-taints=b:NoExecute"},
		{name: "an extra comma", line: "--cluster-dns=10.0.0.1,", same: "--cluster-dns=10.0.0.1"},
		{name: "a variable that was not set", line: "--node-ip=,fd00::1", same: "--node-ip=fd00::1"},
		{name: "an address in quotes", line: `--node-ip="10.0.0.1"`, same: "--node-ip="},
		{name: "a carriage return", line: "--allowed-unsafe-sysctls=net/*␍", same: "--allowed-unsafe-sysctls=net.*"},
		{name: "two addresses in one field", line: `--cluster-dns="::1,::2"`, same: "--cluster-dns="},
		{name: "no address", line: "--cluster-dns=a,10.0.0.1", same: "--cluster-dns=10.0.0.1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			target := waiving(ka.Strictness)
			failed := ignoring(parse(c.line))
			set, err := failed.Forgive(target)
			if err != nil || failed.Err() == nil {
				t.Fatalf("the error was %v, and is now %v", failed.Err(), err)
			}
			want := mustParse(t, c.same)
			if changes := flags.Diff(want, set); len(changes) > 0 {
				t.Errorf("it differs by %v", changes)
			}
			if set.Labels() != want.Labels() || set.Taints() != want.Taints() {
				t.Errorf("got the labels %q and the taints %q", set.Labels(), set.Taints())
			}
			if ignoring(set.Hash()) != ignoring(want.Hash()) {
				t.Error("the hashes differ")
			}
			if problems := flags.Merge(want, set).Check(target); len(problems) != 1 || !problems[0].Warning {
				t.Errorf("want one warning, got %v", problems)
			}
			if upgraded, _, err := failed.Upgrade(target); err != nil || !upgraded.Equal(set) {
				t.Errorf("Upgrade gives %q, %v", upgraded, err)
			}
		})
	}
}

func TestForgiveLiftsOnlyWhatIsWaived(t *testing.T) {
	for _, c := range []struct {
		name    string
		waivers []ka.Code
		line    string
		want    tc.Finding
	}{
		{name: "no waiver", line: "--node-labels=a=1,a=2", want: tc.Error(ka.Duplicate, "node-labels", "a")},
		{
			name: "quotes around nothing", waivers: []ka.Code{ka.Strictness},
			line: `--node-labels=""`, want: tc.Error(ka.LiteralQuote, "node-labels"),
		},
		{
			name: "CSV with no record", waivers: []ka.Code{ka.Strictness},
			line: "--cluster-dns=␍", want: tc.Error(ka.InvalidValue, "cluster-dns", "\r"),
		},
		{
			name: "another flag's waiver", waivers: []ka.Code{ka.Strictness.For("max-pods")},
			line: "--max-pods=010 --node-labels=a=1,a=2", want: tc.Error(ka.Duplicate, "node-labels", "a"),
		},
		{
			name: "what kubelet refuses", waivers: []ka.Code{ka.Strictness, ka.InvalidValue},
			line: "--node-labels=a=1,a=2 --max-pods=many", want: tc.Error(ka.InvalidValue, "max-pods"),
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			set, err := ignoring(parse(c.line)).Forgive(waiving(c.waivers...))
			tc.Finds(t, ka.ProblemsOf(err), c.want)
			if set.Labels().Err() == nil {
				t.Errorf("its labels read as %q", set.Labels())
			}
		})
	}
}

func TestSkippedItemsDoNotClearTheLayersBelow(t *testing.T) {
	const flag = "--register-with-taints="
	for name, user := range map[string]flags.Set{
		"one flag": ignoring(parse(flag + "a-")),
		"a repeat": ignoring(parse(flag + "a- " + flag + "b:NoExecute-")),
		"a slice":  ignoring(flags.FromMap(map[string][]string{"register-with-taints": {"a-"}})),
	} {
		t.Run(name, func(t *testing.T) {
			merged, err := flags.Merge(mustParse(t, flag+"gpu:NoSchedule"), user).Forgive(waiving(ka.Strictness))
			if got := merged.Taints().String(); err != nil || got != "gpu=:NoSchedule" {
				t.Errorf("got %q, %v", got, err)
			}
		})
	}
}

func TestForgiveKeepsEveryOtherFailure(t *testing.T) {
	for why, failed := range failedSets() {
		if set, err := failed.Forgive(waiving(ka.Codes()...)); err == nil {
			t.Errorf("%s gives %q", why, set)
		}
	}
}

// FuzzForgive checks that the lists of a forgiven set are as valid as any others.
func FuzzForgive(f *testing.F) {
	for _, c := range tc.Values(f, "argv") {
		f.Add(strings.Join(c.In, "\x00"))
	}
	f.Fuzz(func(t *testing.T, argv string) {
		set, err := ignoring(flags.Parse(strings.Split(argv, "\x00"))).Forgive(waiving(ka.Strictness))
		if err != nil {
			return
		}
		_, labelsErr := labels.ParseList(set.Labels().String())
		_, taintsErr := taints.ParseList(set.Taints().String())
		_, sysctlsErr := sysctls.ParseList(set.Sysctls().String())
		if err := errors.Join(labelsErr, taintsErr, sysctlsErr); err != nil {
			t.Errorf("%q gives a list that is not valid: %v", argv, err)
		}
	})
}

func TestAFaultThatItsOwnListOverridesIsStrictness(t *testing.T) {
	target := flags.Target{Version: "1.34", Waive: []ka.Code{ka.Strictness}}
	for arg, want := range map[string]string{
		"--node-labels=a=_,a=b":       "--node-labels=a=b",
		"--node-labels=a=_,c=d, a=b":  "--node-labels=a=b,c=d",
		"--kube-reserved=cpu=x,cpu=1": "--kube-reserved=cpu=1",
		"--node-labels=a=b,a=_":       "",
		"--node-labels=a=_,a=b,a=_":   "",
		"--node-labels=a=_,b=c":       "",
	} {
		set, err := flags.Parse([]string{arg})
		argv, _ := set.Argv(target)
		if got := strings.Join(argv, " "); err == nil || got != want {
			t.Errorf("%s: got %q and the error %v; want %q and an error", arg, got, err, want)
		}
	}
}
