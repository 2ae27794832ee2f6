package flags_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	tc "github.com/kubeletargs/kubeletargs/internal/testcases"
	"github.com/kubeletargs/kubeletargs/labels"
	"github.com/kubeletargs/kubeletargs/sysctls"
	"github.com/kubeletargs/kubeletargs/taints"
)

// parse reads arguments that are separated by spaces, with "␣" for a space inside one and "␍" for a carriage return.
func parse(line string) (flags.Set, error) {
	argv := strings.Fields(line)
	for i := range argv {
		argv[i] = strings.NewReplacer("␣", " ", "␍", "\r").Replace(argv[i])
	}
	return flags.Parse(argv)
}

func mustParse(t testing.TB, line string) flags.Set {
	t.Helper()
	set, err := parse(line)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// flat returns a set's arguments on one line, unchecked and with nothing hidden.
func flat(s flags.Set) string {
	var args []string
	for _, arg := range opaque.Open(s).Args() {
		args = append(args, arg.String())
	}
	return strings.Join(args, " ")
}

func TestCases(t *testing.T) {
	for _, c := range tc.Values(t, "argv") {
		t.Run(c.Why, func(t *testing.T) {
			set, _ := flags.Parse(c.In)
			got, err := set.Argv(flags.Target{Version: c.Version})
			if c.Refuse != nil {
				tc.Mentions(t, err, c.Refuse...)
			} else if diff := cmp.Diff([]string(c.Want), got); diff != "" {
				t.Error(diff, err)
			}
		})
	}
}

func TestCanonicalForms(t *testing.T) {
	for in, want := range map[string]string{
		"-v2 -v=3 --":                                      "--v=3",
		"--oom-score-adj -999 --fail_swap_on=F":            "--fail-swap-on=false --oom-score-adj=-999",
		"--max-pods=0x10 --v=02":                           "--max-pods=0x10 --v=02",
		"--sync-frequency=90s":                             "--sync-frequency=90s",
		"--feature-gates=B=1,␣A␣=␣f,, --feature-gates=":    "--feature-gates=A=false,B=true",
		`--cluster-dns="10.0.0.2",10.0.0.2 --cluster-dns=`: "--cluster-dns=10.0.0.2,10.0.0.2",
		"--vmodule=b=1, --vmodule=a=2":                     "--vmodule=b=1,a=2",
		"--node-ip=::1 --node-ip=10.0.0.1,␣::2":            "--node-ip=10.0.0.1,::2",
		"--address=::1 --address=":                         "--address=::1",
		"--fork=b --fork --fork=a --another=":              "--another= --fork=b --fork --fork=a",
		"--network-plugin cni --allow_it":                  "--allow-it --network-plugin=cni",
		"--register-with-taints=a:NoSchedule --register-with-taints=b:NoSchedule,a=1:NoSchedule": "--register-with-taints=a=1:NoSchedule,b=:NoSchedule",
		"--reserved-memory=1:memory=1Gi;00:memory=2Gi --reserved-memory=0:hugepages-2Mi=4Mi":     "--reserved-memory=0:hugepages-2Mi=4Mi,memory=2Gi;1:memory=1Gi",
	} {
		if got := flat(mustParse(t, in)); got != want {
			t.Errorf("%s:\n got %s\nwant %s", in, got, want)
		}
	}
	if got, _ := mustParse(t, "--manifest-url-header=B:2,␣A␣:␣x:y --manifest-url-header=B:1").Get("manifest-url-header"); got != "A:x:y,B:2,B:1" {
		t.Errorf("got the headers %q", got)
	}
}

func TestParseNamesTheCause(t *testing.T) {
	for in, want := range map[string]string{
		"--max-pods":       "needs a value",
		"--root-dir -v":    "would take the next flag",
		"-max-pods=5":      `two dashes; did you mean "--max-pods=5"?`,
		"-vmodule=a=1":     `did you mean "--vmodule=a=1"?`,
		"--max-pods␣5":     `did you mean "--max-pods=5"?`,
		"–-max-pods=5":     `U+2013; did you mean "--max-pods=5"?`,
		"max-pods=5":       `did you mean "--max-pods=5"?`,
		"--max-pod 5":      `did you mean "--max-pods=5"?`,
		"-- --v=2":         "is not a flag",
		"kubelet":          `"kubelet" is not a flag`,
		`--resolv-conf=""`: `did you mean "--resolv-conf="?`,
		"--=1":             "no name",
		"--reserved-memory=0:memory=1,1:memory=1":                     `did you mean "0:memory=1;1:memory=1"?`,
		"--max-pods=2147483648":                                       "32 bits",
		"--max-pods=-010":                                             `did you mean "-10"?`,
		"--max-pods=x --max-pods=1":                                   "whole number",
		"--fail-swap-on=no":                                           `did you mean "false"?`,
		"--fail-swap-on=":                                             "empty",
		"--sync-frequency=30":                                         `did you mean "30s"?`,
		"--kube-reserved=memory=1GiB":                                 `did you mean "memory=1Gi"?`,
		"--kube-reserved=memory=-1":                                   "zero or more",
		"--kube-reserved=memory=1e-99999":                             "exponent",
		"--eviction-hard=pid.available<0":                             "above zero",
		"--eviction-hard=pid.available<101%":                          "percentage",
		"--eviction-minimum-reclaim=pid.available=0%":                 "above 0%",
		"--eviction-soft-grace-period=pid.available=-1s":              "zero or more",
		"--qos-reserved=memory=50":                                    `did you mean "memory=50%"?`,
		"--reserved-cpus=3-1":                                         "list of CPUs",
		"--cluster-dns=10.0.0.300":                                    "IP address",
		"--container-log-max-size=0.5":                                "whole number",
		"--root-dir=“/a”":                                             `U+201C`,
		"--root-dir=/a\x1b":                                           "U+001B",
		"--address= --address=::1":                                    "after an empty value",
		"--cpu-manager-policy-options=a=1,b=2":                        "repeat it",
		"--reserved-memory=0:memory=1 --reserved-memory=0:memory=1":   "twice",
		"--reserved-memory=0:cpu=1":                                   "0:memory",
		"--register-with-taints=a:NoSchedule --register-with-taints=": "would drop",
	} {
		t.Run(in, func(t *testing.T) {
			set, err := parse(in)
			tc.Mentions(t, err, want)
			if _, again := set.Argv(flags.Target{}); again == nil || set.Err() == nil {
				t.Error("the set has forgotten its error")
			}
		})
	}
}

func TestBuildingFromWhatInstallersHold(t *testing.T) {
	want := mustParse(t, "--cluster-dns=10.0.0.2,10.0.0.1 --register-with-taints=a:NoSchedule,b:NoExecute --resolv-conf= --node-labels=")
	one, _ := flags.FromMap(map[string]string{"cluster_dns": "10.0.0.2,10.0.0.1", "register-with-taints": "b:NoExecute,a:NoSchedule", "resolv-conf": "", "node-labels": ""})
	many, _ := flags.FromMap(map[string][]string{"cluster-dns": {"10.0.0.2", "10.0.0.1"}, "register-with-taints": {"b:NoExecute", "a:NoSchedule"}, "resolv-conf": {}, "node-labels": {}, "v": nil})
	pairs, _ := flags.FromPairs([]flags.Pair{{"cluster-dns", "10.0.0.2"}, {"resolv-conf", ""}, {"cluster-dns", "10.0.0.1"}})
	pairs = pairs.WithTaints(want.Taints()).WithLabels(labels.MustParseList("")).WithSysctls(sysctls.List{})
	if diff := cmp.Diff([]flags.Set{want, want, want}, []flags.Set{one, many, pairs}); diff != "" {
		t.Error(diff)
	}

	_, err := flags.FromMap(map[string][]string{"max-pods": {"1"}, "max_pods": {"1"}, "port": {"1", "2"}, "node-labels": {"a=1", "a=2"}})
	tc.Mentions(t, err, "--max-pods: the flag is given twice", "--port: the flag takes one value", `label "a" is given twice`)
}

func TestEditingLeavesTheOriginal(t *testing.T) {
	const line = "--max-pods=1 --node-labels=a=1 --v=2"
	set := mustParse(t, line)
	edited, _ := set.Without("--v").WithTaints(taints.MustParseList("")).With("max_pods", "2")
	flags.Merge(set, edited.Replacing("node-labels"))
	argv, _ := set.Argv(flags.Target{})
	argv[0], set.Names()[0] = "", ""
	if flat(set) != line || flat(edited) != "--max-pods=2 --node-labels=a=1 --register-with-taints=" {
		t.Errorf("got %s and %s", flat(set), flat(edited))
	}
	if _, ok := edited.Get("v"); ok || !set.Taints().IsZero() || edited.Taints().IsZero() {
		t.Error("empty and absent are confused")
	}
}

func TestASetIsNeverStoredAsNothing(t *testing.T) {
	_, err := json.Marshal(mustParse(t, "--v=2"))
	tc.Mentions(t, err, "flags.Spec")
	tc.Mentions(t, json.Unmarshal([]byte(`{"v": "2"}`), new(flags.Set)), "flags.Spec")
}

func TestLabelsPastTheTextLimitComeBackWhole(t *testing.T) {
	m := map[string]string{}
	for i := range 20000 {
		m["k"+labels.Sanitize(string(rune(i))+"!")] = strings.Repeat("v", 60)
	}
	list, err := labels.FromMap(m)
	if got := (flags.Set{}).WithLabels(list).Labels(); err != nil || len(list.String()) <= kubeletargs.MaxText || !got.Equal(list) {
		t.Errorf("got %d of %d labels, %v", got.Len(), list.Len(), err)
	}
}

func TestSecretsAreNeverShown(t *testing.T) {
	for _, line := range []string{
		"--manifest-url-header=hunter2", "--manifest-url-header hunter2", `--manifest-url-header="A:hunter2"`,
		"--manifest-url-header=A: Bearer hunter2", "--manifest_url_header=A:x\x01hunter2", "--manifest-url-header␣A:hunter2",
		"-manifest-url-header=A:hunter2", "manifest-url-header=A:hunter2", "--manifest-url-headers=A:hunter2", "--manifest-url-headers A:hunter2",
		"--manifest-ur-header=A:hunter2", "--v=2␣--manifest-url-header=A:hunter2", "--node-labels=a=b␣--manifest-url-header=A:hunter2",
		"--hairpin-mode=none␣--manifest-url-header=A:hunter2", "--root-dir --manifest-url-header=A:hunter2",
		"--storage-driver-password='hunter2'", "--manifest-url=https://a:hunter2@b --manifest-url-header=A:hunter2 --port=0",
		"--container-runtime-endpoint=tcp://a:hunter2@b", "--node-labels=a=b␣TOKEN=hunter2", "--node-ip=::␣password=hunter2",
		"--node-labels=a=bTOKEN=hunter2", "--provider-ids=hunter2", "--v=2 hunter2", "--fork=hunter2",
		"--cluster-domain=x--vault-key=hunter2 --port=0", "--node-labels=a--vault-key=hunter2 --port=0",
		"--cloud-provider=x␣--storage-driver-password=hunter2", "--storage-driver-password=hunter2␣--v=2",
	} {
		set, _ := parse(line)
		problems := set.Check(flags.Target{Version: "1.34"})
		shown := set.String() + flags.Diff(flags.Set{}, set).String()
		for _, p := range problems {
			shown += p.Error() + p.Text + p.Key + "\n"
		}
		if len(problems) == 0 || strings.Contains(shown, "hunter2") {
			t.Errorf("%s:\n%s", line, shown)
		}
	}
}

func TestALabelMayMentionAPassword(t *testing.T) {
	_, err := flags.FromMap(map[string]string{"node-labels": "password-rotation=on!"})
	tc.Mentions(t, err, `"on!"`)
}

// anything accepts whatever parses.
var anything = flags.Target{Waive: []kubeletargs.Code{kubeletargs.UnknownFlag, kubeletargs.RemovedFlag, kubeletargs.UnknownGate,
	kubeletargs.RemovedGate, kubeletargs.LockedGate, kubeletargs.NeedsGate, kubeletargs.ReservedLabel, kubeletargs.NotNamespaced,
	kubeletargs.Conflict, kubeletargs.InvalidKey, kubeletargs.InvalidValue, kubeletargs.Duplicate, kubeletargs.Limit}}

func FuzzParse(f *testing.F) {
	for _, c := range tc.Values(f, "argv") {
		f.Add(strings.Join(c.In, "\n"))
	}
	for s := range kubelet.WithFlags() {
		f.Add("--" + s.FlagName() + "=" + s.Flag(s.FlagSpan().Until).Default)
	}
	f.Add("--eviction-hard=.available<2Mi") // whose fix is a key alone
	f.Add("--reserved-memory=1:memory=1,hugepages-1=2;0:memory=3\n--manifest-url-header=b:1,a:\"2\",b:\n--x\n--x=\n--memory-manager-policy=Static")
	f.Fuzz(func(t *testing.T, lines string) {
		set, err := flags.Parse(strings.Split(lines, "\n"))
		if checkErr := set.Check(flags.Target{Version: "1.33", Windows: len(lines)%2 == 0}).Err(); checkErr != nil {
			for _, p := range tc.WellFormed(t, checkErr) {
				_, asArgument := flags.Parse([]string{p.Fix})
				_, asValue := flags.Parse([]string{"--" + p.Flag + "=" + p.Fix})
				isKey := p.Code == kubeletargs.InvalidKey && kubelet.ByFlag(p.Flag).IsPublic(p.Fix, "")
				if p.Fix != "" && asArgument != nil && asValue != nil && !isKey {
					t.Errorf("the fix does not parse: %v", p)
				}
			}
		}
		if err != nil {
			return
		}
		argv, err := set.Argv(anything)
		again, againErr := flags.Parse(argv)
		if err != nil || againErr != nil || !again.Equal(set) || len(flags.Diff(set, again)) > 0 {
			t.Fatalf("%q gives %q, %v, which gives %v, %v", lines, argv, err, again, againErr)
		}
		if !slices.IsSorted(set.Names()) {
			t.Errorf("%q is not in order", argv)
		}
		if config, err := set.SplitConfig(anything, "/c"); err == nil {
			if _, err := flags.ParseSpec("", config.File); strings.Contains(err.Error(), "not valid YAML") {
				t.Errorf("%s: %v", config.File, err)
			}
		}
	})
}
