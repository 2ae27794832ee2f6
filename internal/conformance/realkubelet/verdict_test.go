package realkubelet_test

import (
	"cmp"
	"flag"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
	"github.com/kubeletargs/kubeletargs/internal/conformance/realkubelet"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/testcases"
)

var all = flag.Bool("all", false, "try every sample on every release, not a seeded few")

var emptyConfig = realkubelet.Files{"empty.yaml": "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"}

// some returns a seeded choice of n samples, or with -all every one.
func some[T any](list []T, n int, seed int) []T {
	if *all || len(list) <= n {
		return list
	}
	rand.New(rand.NewPCG(2, uint64(seed))).Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
	return list[:n]
}

func must[T any](t *testing.T) func(T, error) T {
	return func(v T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

// onMachine holds flags whose late verdict depends on files, cgroups or rights
// that the sandbox lacks. Only kubelet's early verdict on them is compared.
var onMachine = []string{
	"bootstrap-kubeconfig", "cgroup-root", "cgroups-per-qos", "enforce-node-allocatable", "system-cgroups", "fail-swap-on",
	"protect-kernel-defaults", "experimental-mounter-path",
	"local-storage-capacity-isolation", "client-ca-file", "kubelet-cgroups", "runtime-cgroups", "runonce",
}

func earlyOnly(argv []string) bool {
	return slices.ContainsFunc(onMachine, func(name string) bool { return has(argv, name) })
}

func has(argv []string, name string) bool {
	return slices.ContainsFunc(argv, func(arg string) bool { return strings.HasPrefix(arg, "--"+name+"=") })
}

// unjudged holds arguments whose early verdict, too, depends on the machine.
var unjudged = []string{
	"--fail-cgroupv1=true", "--config=/run/x", "--config-dir=/run/x", "--kubeconfig=/run/x",
	"--tls-cert-file=/run/x", "--tls-private-key-file=/run/x", "--client-ca-file=/run/x", "--bootstrap-kubeconfig=/run/x",
}

func dependsOnMachine(argv []string) bool {
	return slices.ContainsFunc(argv, func(arg string) bool { return slices.Contains(unjudged, arg) })
}

// verdict returns the whole command line that a kubelet was given, and what came of it.
func verdict(t *testing.T, r programs.Release, argv []string, late bool) ([]string, realkubelet.Result) {
	if !has(argv, "kubeconfig") {
		line := slices.Concat(realkubelet.Host(r), argv)
		early := must[realkubelet.Result](t)(realkubelet.Parse(r, emptyConfig, line...))
		if !early.OK || !late || earlyOnly(argv) {
			return slices.Concat([]string{"--kubeconfig=/run/absent"}, line), early
		}
	}
	line := slices.Concat(realkubelet.Sandbox(r), argv)
	// Some failures come from a goroutine, a moment after start-up. Where we expect one, we wait for it.
	patience := 200 * time.Millisecond
	if set, _ := flags.Parse(line); set.Check(flags.Target{Version: r.Version}).Err() != nil {
		patience = 3 * time.Second
	}
	return line, must[realkubelet.Result](t)(realkubelet.Start(r, patience, emptyConfig, line...))
}

// documented reports whether the problem says that kubelet starts all the same, and a row
// of docs/strictness.md covers it.
func documented(t *testing.T, p kubeletargs.Problem) bool {
	return p.Strict && slices.ContainsFunc(strictRows(t), func(row strictRow) bool {
		return row.problem.Flag == p.Flag && row.problem.Code == p.Code
	})
}

type strictRow struct {
	version string
	argv    []string
	problem kubeletargs.Problem
}

func strictRows(t *testing.T) []strictRow {
	var rows []strictRow
	for _, cells := range testcases.Table(t, "docs/strictness.md") {
		for example := range strings.SplitSeq(cells[1], "`, `") {
			argv := strings.Fields(strings.Trim(example, "`"))
			for i, arg := range argv {
				argv[i] = strings.NewReplacer(`\t`, "\t", `\n`, "\n").Replace(arg)
			}
			version := cmp.Or(regexp.MustCompile(`1\.\d\d`).FindString(cells[0]), "1.34")
			set, _ := flags.Parse(argv)
			_, err := set.Argv(flags.Target{Version: version})
			if err == nil {
				t.Fatalf("docs/strictness.md has %q, which we accept", argv)
			}
			rows = append(rows, strictRow{version, argv, kubeletargs.ProblemsOf(err)[0]})
		}
	}
	return rows
}

func compare(t *testing.T, r programs.Release, samples [][]string, late bool) {
	for _, argv := range samples {
		if dependsOnMachine(argv) {
			continue
		}
		t.Run(r.String()+" "+strings.Join(argv, " "), func(t *testing.T) {
			t.Parallel()
			line, result := verdict(t, r, argv, late)
			set, _ := flags.Parse(line)
			_, err := set.Argv(flags.Target{Version: r.Version})
			if err == nil && !result.OK {
				t.Errorf("we accept, and kubelet refuses: %s", result.Reason())
			}
			for _, p := range kubeletargs.ProblemsOf(err) {
				// Which of two servers gets a port is a race, and kubelet outlives the loss of healthz.
				lostHealthz := strings.Contains(p.Cause, "--healthz-port") && strings.Contains(result.Log, "address already in use")
				if result.OK && !lostHealthz && !documented(t, p) {
					t.Errorf("kubelet accepts, and we refuse: %v", p)
				}
			}
		})
	}
}

func TestOurVerdictOnFlagsIsKubelets(t *testing.T) {
	for _, r := range programs.Releases(kubelet.Oldest) {
		compare(t, r, some(samples(r.Minor), 30, r.Minor), true)
	}
}

// A waiver of strictness must keep running each node that starts with a slip in its flags.
func TestOurVerdictOnSlipsIsKubelets(t *testing.T) {
	releases := programs.Releases(kubelet.Oldest)
	for _, r := range []programs.Release{releases[0], releases[len(releases)-1]} {
		exacting := flags.Target{Version: r.Version}
		lenient := flags.Target{Version: r.Version, Waive: []kubeletargs.Code{kubeletargs.Strictness}}
		for _, argv := range some(slips(r.Minor), 15, r.Minor) {
			t.Run(r.String()+" "+argv[0], func(t *testing.T) {
				t.Parallel()
				line, result := verdict(t, r, argv, true)
				set, _ := flags.Parse(line)
				lacksSocket := strings.Contains(result.Log, "validate service connection") // which depends on the machine
				if _, err := set.Argv(exacting); err == nil && !result.OK && !lacksSocket {
					t.Errorf("we accept, and kubelet refuses: %s", result.Reason())
				}
				if _, err := set.Argv(lenient); err != nil && result.OK && !earlyOnly(argv) {
					t.Errorf("kubelet accepts, and we refuse: %v", err)
				}
			})
		}
	}
}

func TestOurVerdictOnGatesIsKubelets(t *testing.T) {
	for _, r := range programs.Releases(kubelet.Oldest) {
		compare(t, r, some(gateSamples(r.Minor), 15, r.Minor), false)
	}
}

func TestEverySampleFlagExists(t *testing.T) {
	for name := range byName {
		if kubelet.ByFlag(name) == kubelet.None {
			t.Errorf("no release has --%s", name)
		}
	}
	for s := range kubelet.WithFlags() {
		if s.FlagSpan().Until >= kubelet.Oldest && len(valuesOf(s)) == 0 {
			t.Errorf("no values to try for --%s, of type %s", s.FlagName(), s.FlagType())
		}
	}
}

func release(t *testing.T, name string) programs.Release {
	releases := programs.Releases(0)
	i := slices.IndexFunc(releases, func(r programs.Release) bool { return r.String() == name })
	if i < 0 {
		t.Fatalf("no release %s", name)
	}
	return releases[i]
}

func TestKubeletStartsWithEachExampleOfOurStrictness(t *testing.T) {
	for _, row := range strictRows(t) {
		t.Run(strings.Join(row.argv, " "), func(t *testing.T) {
			t.Parallel()
			if _, result := verdict(t, release(t, row.version), row.argv, true); !result.OK {
				t.Errorf("kubelet refuses it too: %s", result.Reason())
			}
		})
	}
}
