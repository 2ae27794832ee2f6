package flags_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	ka "github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/flags/flagstest"
	tc "github.com/kubeletargs/kubeletargs/internal/testcases"
)

func TestMerge(t *testing.T) {
	for in, want := range map[string]string{
		"--node-labels=a=1,b=1 | --node-labels=b=2":                                                  "--node-labels=a=1,b=2",
		"--register-with-taints=a=1:NoSchedule,a=1:NoExecute | --register-with-taints=a=2:NoExecute": "--register-with-taints=a=2:NoExecute,a=1:NoSchedule",
		"--allowed-unsafe-sysctls=net.* | --allowed-unsafe-sysctls=kernel.sem":                       "--allowed-unsafe-sysctls=kernel.sem,net.*",
		"--cluster-dns=10.0.0.1 --v=1 --fork=a | --cluster-dns=10.0.0.2 --v=2 --fork=b":              "--cluster-dns=10.0.0.2 --fork=b --v=2",
		"--reserved-memory=0:memory=1;1:memory=1 | --reserved-memory=1:memory=2":                     "--reserved-memory=0:memory=1;1:memory=2",
		"--reserved-memory=0:memory=1 | --reserved-memory= | --reserved-memory=1:memory=2":           "--reserved-memory=1:memory=2",
		"--register-with-taints=a:NoSchedule | --register-with-taints=":                              "--register-with-taints=",
		"--kube-reserved=cpu=1 | --kube-reserved= | --kube-reserved=pid=1":                           "--kube-reserved=pid=1",
	} {
		var layers []flags.Set
		for line := range strings.SplitSeq(in, "|") {
			layers = append(layers, mustParse(t, line))
		}
		if got := flat(flags.Merge(layers...)); got != want {
			t.Errorf("%s:\n got %s\nwant %s", in, got, want)
		}
	}
}

// layerOf returns a set of package flagstest as a layer. The variant changes one of the bytes, so that
// the layers of the same bytes share keys. It also adds what no valid set has: an unknown flag, and lists that replace.
func layerOf(t *testing.T, data []byte, variant uint16) flags.Set {
	if data = slices.Clone(data); len(data) > 0 {
		data[int(variant>>4)%len(data)]++
	}
	fork := mustParse(t, []string{"", "--fork", "--fork=", "--fork=a"}[variant%4])
	set := flags.Merge(flagstest.Set(data, flags.Target{}), fork)
	if variant>>2%4 == 0 {
		return set.Replacing("node-labels", "register-with-taints")
	}
	return set
}

// lists has a flag of each way in which items merge.
var lists = []string{
	"node-labels", "register-with-taints", "allowed-unsafe-sysctls", "cluster-dns", "manifest-url-header", "reserved-memory",
}

// eachThreeLayers calls try with seeded layers. Most are variants of each other, or have the same one of the lists.
func eachThreeLayers(t *testing.T, try func(a, b, c flags.Set)) {
	random := rand.New(rand.NewPCG(6, 0))
	var ofOneSeed [][]flags.Set
	ofOneList := make([][]flags.Set, len(lists))
	for _, seed := range flagstest.Seeds() {
		var variants []flags.Set
		for range 8 {
			layer := layerOf(t, seed, uint16(random.Uint32()))
			variants = append(variants, layer)
			for i, name := range lists {
				if _, has := layer.Get(name); has {
					ofOneList[i] = append(ofOneList[i], layer)
				}
			}
		}
		ofOneSeed = append(ofOneSeed, variants)
	}
	family := ofOneSeed[0]
	next := func() flags.Set {
		switch random.IntN(6) {
		case 0:
			family = ofOneSeed[random.IntN(len(ofOneSeed))]
		case 1:
			family = ofOneList[random.IntN(len(ofOneList))]
		}
		return family[random.IntN(len(family))]
	}
	for range 3000 {
		try(next(), next(), next())
	}
}

func checkMergeLaws(t *testing.T, a, b, c flags.Set) {
	left, right := flags.Merge(flags.Merge(a, b), c), flags.Merge(a, flags.Merge(b, c))
	if !left.Equal(right) || !left.Equal(flags.Merge(a, b, c)) || len(flags.Diff(left, right)) > 0 || left.Err() != nil {
		t.Fatalf("%s | %s | %s:\n%s%v", flat(a), flat(b), flat(c), flags.Diff(left, right), left.Err())
	}
	ab := flags.Merge(a, b)
	if len(flags.Diff(a, a)) > 0 || (len(flags.Diff(b, ab)) == 0) != slices.Equal(argsOf(b), argsOf(ab)) {
		t.Fatalf("%s against %s:\n%s", flat(b), flat(ab), flags.Diff(b, ab))
	}
}

func TestMergeIsAssociativeAndDiffAgreesWithEqual(t *testing.T) {
	overridden, cleared := map[string]int{}, map[string]int{}
	eachThreeLayers(t, func(a, b, c flags.Set) {
		checkMergeLaws(t, a, b, c)
		for _, change := range flags.Diff(a, flags.Merge(a, b)) {
			if change.Kind == flags.Changed {
				overridden[change.Flag]++
			}
			if value, has := b.Get(change.Flag); has && value == "" && change.Kind != flags.Added {
				cleared[change.Flag]++
			}
		}
	})
	for _, name := range lists {
		if overridden[name] < 10 || cleared[name] < 10 {
			t.Errorf("only %d layers override a value of --%s, and %d clear it", overridden[name], name, cleared[name])
		}
	}
}

func FuzzMerge(f *testing.F) {
	seeds := flagstest.Seeds()
	for i := range len(seeds) - 2 {
		f.Add(seeds[i], seeds[i+1], seeds[i+2], uint16(37*i))
	}
	f.Fuzz(func(t *testing.T, first, second, third []byte, variant uint16) {
		checkMergeLaws(t, layerOf(t, first, variant), layerOf(t, second, variant+1), layerOf(t, third, variant+6))
	})
}

func TestForbidSeesThroughSpelling(t *testing.T) {
	set := mustParse(t, "--node_ip 10.0.0.1 -v2 --max-pods=1 --rootDir=/a")
	err := set.Forbid("--node-ip", "-v", "maxPods", "root_dir", "port")
	tc.Mentions(t, err, "--node-ip:", "--v:", "--max-pods:", "--rootDir:")
	if err := set.Forbid("port", "node"); err != nil {
		t.Error(err)
	}
}

func TestDiff(t *testing.T) {
	from := mustParse(t, "--node-labels=a=1,b=1,c= --register-with-taints=t=1:NoSchedule --v=1 --resolv-conf= --manifest-url-header=A:1 --kube-reserved=cpu=1")
	to := mustParse(t, "--node_labels=d=1,b=2,a=1 --register-with-taints=t=2:NoSchedule -v 1 --feature-gates= --manifest-url-header=A:2 --kube-reserved= --fork")
	tc.Golden(t, "testdata/diff.txt", flags.Diff(from, to).String())
}

func TestUpgradeDropsOnlyWhatIsGone(t *testing.T) {
	set := mustParse(t, "--network-plugin=cni --cloud-config=/c --pod-infra-container-image=p --fork --feature-gates=CPUManager=true")
	for version, want := range map[string]string{
		"1.32": "--cloud-config=/c --feature-gates=CPUManager=true --fork --pod-infra-container-image=p",
		"1.34": "--fork --pod-infra-container-image=p",
		"1.99": "--fork",
	} {
		if got, _, err := set.Upgrade(flags.Target{Version: version}); err != nil || flat(got) != want {
			t.Errorf("%s: got %s, %v", version, flat(got), err)
		}
	}
	_, _, err := set.Upgrade(flags.Target{})
	tc.Mentions(t, err, "kubelet version")
}

func TestSplitConfig(t *testing.T) {
	set := mustParse(t, `--read-only-port=0 --anonymous-auth=false --authorization-webhook-cache-authorized-ttl=1m --max-pods=0x10 --v=010
		--enforce-node-allocatable= --eviction-hard= --resolv-conf= --feature-gates=NodeSwap=true --vmodule=a=1 --cluster-domain=yes
		--manifest-url-header=No:1,No:2 --register-with-taints=a=1:NoSchedule --reserved-memory=0:memory=1Gi,hugepages-2Mi=2Mi;1:memory=1Gi
		--streaming-connection-idle-timeout=0s --node-status-update-frequency=5s --pod-manifest-path=relative --node-labels=a=b --kubeconfig=/k`)
	config, err := set.SplitConfig(flags.Target{Version: "1.34"}, "/etc/kubelet.yaml")
	if err != nil {
		t.Fatal(err)
	}
	tc.Golden(t, "testdata/config.txt", string(config.File)+"---\n"+config.Flags.String()+"\n---\n"+config.Warnings.Error()+"\n")

	windows, _ := mustParse(t, `--client-ca-file=C:\ca --tls-cert-file=/crt --tls-private-key-file=/key`).SplitConfig(flags.Target{Windows: true}, "c")
	if got := flat(windows.Flags); got != "--config=c --tls-cert-file=/crt --tls-private-key-file=/key" {
		t.Errorf("on Windows, only a path with a drive is absolute; got %s", got)
	}
	// A config file brings the default threshold of 100Mi.
	if _, err := mustParse(t, "--memory-manager-policy=Static --reserved-memory=0:memory=100Mi").SplitConfig(flags.Target{}, "/c"); err != nil {
		t.Error(err)
	}
	if part, _ := mustParse(t, "--register-with-taints=").SplitConfig(flags.Target{Partial: true}, "/c"); part.Flags.Taints().IsZero() {
		t.Error("an installer would not see that there are no taints")
	}
	for line, want := range map[string]string{"--config=/a": "already", "--config-dir=/a": "already", "--image-gc-high-threshold=1": "must be below"} {
		_, err := mustParse(t, line).SplitConfig(flags.Target{}, "/c")
		tc.Mentions(t, err, want)
	}
}

func TestEqualSetsMergeAlike(t *testing.T) {
	equal := 0
	eachThreeLayers(t, func(base, lower, upper flags.Set) {
		a := flags.Merge(lower, upper)
		b, _ := flags.Parse(argsOf(a)) // with an error, it is not equal
		if !a.Equal(b) {
			return
		}
		equal++
		if !flags.Merge(base, a).Equal(flags.Merge(base, b)) {
			t.Fatalf("two sets of %s merge differently over %s", flat(a), flat(base))
		}
	})
	if equal < 100 {
		t.Errorf("only %d pairs were equal", equal)
	}
}

func TestMergingInALoopIsLinear(t *testing.T) {
	same := mustParse(t, "--node-labels=a=1 --max-pods=1")
	for _, c := range []struct {
		name  string
		round func(s flags.Set, i int) flags.Set
	}{
		{name: "one layer", round: func(s flags.Set, _ int) flags.Set { return flags.Merge(s, same) }},
		{name: "itself", round: func(s flags.Set, _ int) flags.Set { return flags.Merge(s, s, same) }},
		{name: "new keys and flags", round: func(s flags.Set, i int) flags.Set {
			if err := s.Err(); err != nil {
				t.Fatal(err)
			}
			return flags.Merge(s, mustParse(t, fmt.Sprintf("--node-labels=k%d=1 --f%[1]d", i)))
		}},
		{name: "read in each round", round: func(s flags.Set, i int) flags.Set {
			s.Names()
			return flags.Merge(s, mustParse(t, fmt.Sprintf("--node-labels=a=%d", i)))
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			cost := func(rounds int) uint64 {
				return tc.Allocated(func() {
					var s flags.Set
					for i := range rounds {
						s = c.round(s, i)
					}
					if s.Labels().Len() == 0 {
						t.Error("the labels are lost")
					}
				})
			}
			if small, large := cost(1000), cost(10_000); large > 20*small {
				t.Errorf("ten times the rounds take %d bytes, and not about ten times %d", large, small)
			}
		})
	}
}

func TestOverrideReplacesWholeFlags(t *testing.T) {
	got := flags.Override(mustParse(t, "--node-labels=a=1 --kube-reserved=cpu=1"), mustParse(t, "--node-labels=b=2"))
	if want := mustParse(t, "--kube-reserved=cpu=1 --node-labels=b=2"); !got.Equal(want) {
		t.Errorf("got %s", flat(got))
	}
}

func TestOnlyAnEmptyListOrMapClears(t *testing.T) {
	base := mustParse(t, "--register-with-taints=a:NoSchedule --node-labels=a=1 --cluster-dns=::1")
	for _, c := range []struct {
		name, spec string
		want       []tc.Finding
	}{
		{name: "an empty list", spec: "taints: []"},
		{name: "an empty map", spec: "labels: {}"},
		{name: "a blank string over nothing", spec: "sysctls: ''"},
		{name: "a blank string", spec: "taints: ''", want: []tc.Finding{tc.Error(ka.Dropped, "register-with-taints")}},
		{name: "a blank ordered list", spec: "flags: {cluster-dns: ''}", want: []tc.Finding{tc.Error(ka.Dropped, "cluster-dns")}},
		{name: "a blank item", spec: "taints:\n-", want: []tc.Finding{tc.Error(ka.InvalidValue, "register-with-taints")}},
		{name: "a null item", spec: `{"sysctls": [null]}`, want: []tc.Finding{tc.Error(ka.InvalidValue, "allowed-unsafe-sysctls")}},
		{name: "an item of commas", spec: "labels: [',']", want: []tc.Finding{tc.Error(ka.InvalidValue, "node-labels")}},
		{name: "a blank address", spec: "flags: {cluster-dns: ['']}", want: []tc.Finding{tc.Error(ka.InvalidValue, "cluster-dns")}},
	} {
		t.Run(c.name, func(t *testing.T) {
			layer, _ := flags.ParseSpec("f", []byte(c.spec))
			cleared := mustParse(t, "--register-with-taints= --cluster-dns=")
			tc.Finds(t, ka.ProblemsOf(flags.Merge(base, layer).Err()), c.want...)
			tc.Finds(t, ka.ProblemsOf(flags.Merge(base, layer, layer, cleared).Err()), c.want...)
			tc.Finds(t, ka.ProblemsOf(flags.Merge(base, flags.Merge(layer, cleared)).Err()), c.want...)
		})
	}
}

func TestForbidReportsANearMiss(t *testing.T) {
	err := mustParse(t, "--kubeconfig=/k").Forbid("kubeconfg", "our-own-flag")
	tc.Finds(t, ka.ProblemsOf(err), tc.Error(ka.UnknownFlag, "kubeconfg"))
	tc.Mentions(t, err, `did you mean "kubeconfig"?`)
}

func TestForbidReportsSeveralNamesInOne(t *testing.T) {
	for _, names := range []string{"kubeconfig,config", "kubeconfig config"} {
		err := mustParse(t, "--kubeconfig=/k").Forbid(names)
		tc.Finds(t, ka.ProblemsOf(err), tc.Error(ka.UnknownFlag, "kubeconfig"))
	}
}

func TestAMisspeltNameIsNotPassedOver(t *testing.T) {
	set := mustParse(t, "--node-labels=a=1 --max-podz=1")
	unset, _ := flags.FromMap(map[string]*int{"max-pod": nil})
	for name, test := range map[string]struct {
		set     flags.Set
		wantFix string
	}{
		"Without":               {set: set.Without("max-podz", "kubeconfg"), wantFix: "kubeconfig"},
		"Without and a value":   {set: set.Without("max-podz", "--node-labels=a=1"), wantFix: "node-labels"},
		"Without and a field":   {set: set.Without("max-podz", "nodeLabels"), wantFix: "node-labels"},
		"Replacing and a field": {set: set.Without("max-podz").Replacing("nodeLabels")},
		"Replacing":             {set: set.Without("max-podz").Replacing("node-label"), wantFix: "node-labels"},
		"a nil value":           {set: unset, wantFix: "max-pods"},
		"a name that it has":    {set: set.Without("max-podz")},
		"a name of a fork":      {set: set.Without("max-podz", "our-very-own-flag")},
		"a flag that it lacks":  {set: set.Without("max-podz", "kubeconfig")},
	} {
		t.Run(name, func(t *testing.T) {
			problems := test.set.Check(flags.Target{Version: "1.34"})
			gotFix := ""
			for _, p := range problems {
				gotFix += p.Fix
			}
			if gotFix != test.wantFix || problems.Err() != nil {
				t.Errorf("got %v", problems)
			}
		})
	}
}
