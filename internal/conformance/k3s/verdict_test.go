package k3s

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
	"github.com/kubeletargs/kubeletargs/internal/conformance/realkubelet"
)

var (
	seed  = flag.Uint64("seed", 1, "of the nodes")
	count = flag.Int("nodes", 30, "for each release")
)

// fromMachine holds the fields whose values k3s works out, and which we therefore may leave out.
var fromMachine = []string{
	"address", "healthzBindAddress", "cgroupDriver", "clusterDNS", "clusterDomain", "resolvConf", "staticPodPath",
	"containerRuntimeEndpoint", "cpuCFSQuota",
}

func TestVerdictsAndConfigurationsAreKubelets(t *testing.T) {
	releases := programs.Releases(31)
	for _, release := range []programs.Release{releases[0], releases[1], releases[len(releases)-1]} {
		t.Run(release.String(), func(t *testing.T) {
			t.Parallel()
			g := generator{rand.New(rand.NewPCG(*seed, uint64(release.Minor)))}
			outcomes := map[string]int{}
			for range *count {
				outcomes[g.node(release).compare(t)]++
			}
			t.Log(outcomes)
			if outcomes[compared] < *count/3 || outcomes[refused] == 0 {
				t.Errorf("the nodes are too much alike: %v", outcomes)
			}
		})
	}
}

// The outcomes.
const (
	refused  = "refused"
	loses    = "starts, and loses something"
	compared = "compared"
)

func (n node) compare(t *testing.T) string {
	t.Helper()
	read, _ := formats.ReadNode(n.fs()) // the set remembers its errors
	target := flags.Target{Version: n.release.Version, Partial: read.Partial, Waive: []kubeletargs.Code{kubeletargs.Strictness}}
	ours := config.Resolve(read.Flags, target)

	argv, files, err := n.start(t)
	var result realkubelet.Result
	if err == nil {
		argv = slices.Concat(realkubelet.Host(n.release), argv)
		if result, err = realkubelet.Parse(n.release, files, append(argv, "--vmodule=server=5,flags=1")...); err != nil {
			t.Fatal(err)
		}
		if !result.OK {
			err = fmt.Errorf("%q: %s", argv, result.Reason())
		}
	}
	isRefusal := func(p kubeletargs.Problem) bool {
		return !p.Warning && p.Code != kubeletargs.Dropped && p.Code != kubeletargs.Duplicate
	}
	switch {
	case err != nil && ours.Problems.Err() == nil:
		t.Errorf("%v\nwe accept it, but: %v", n, err)
		return refused
	case err != nil:
		return refused
	case slices.ContainsFunc(ours.Problems, isRefusal) && !n.isSwallowed(ours.Problems):
		t.Errorf("%v\nkubelet takes %q, but we say: %v", n, argv, ours.Problems.Err())
		return loses
	case ours.Problems.Err() != nil:
		return loses
	}
	n.compareConfiguration(t, result, ours)
	return compared
}

// isSwallowed reports whether k3s discards an entry, whose faults kubelet then never sees.
func (node) isSwallowed(problems kubeletargs.Problems) bool {
	return slices.ContainsFunc(problems, func(p kubeletargs.Problem) bool {
		return !p.Warning && strings.Contains(p.Cause, "discards the entry")
	})
}

func (n node) compareConfiguration(t *testing.T, result realkubelet.Result, ours config.Effective) {
	t.Helper()
	configuration, err := realkubelet.ConfigurationOf(ours.Configuration())
	if err != nil || configuration == nil {
		t.Errorf("%v\nwe have no configuration: %v %v", n, err, ours.Problems)
		return
	}
	want, got := result.Configuration().Fields(n.release.Minor), configuration.Fields(n.release.Minor)
	maps.DeleteFunc(want, func(field string, _ any) bool { return got[field] == nil && slices.Contains(fromMachine, field) })
	for _, fields := range []map[string]any{want, got} {
		delete(fields, "logging.vmodule") // which only this test gives
		delete(fields, "failCgroupV1")
		for _, name := range []string{"registerWithTaints", "allowedUnsafeSysctls"} { // whose order has no meaning
			if list, ok := fields[name].([]any); ok {
				slices.SortFunc(list, func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
				fields[name] = slices.CompactFunc(list, func(a, b any) bool { return cmp.Equal(a, b) })
			}
		}
	}

	// These flags have no field. Where we say nothing, kubelet must have what k3s takes from the machine.
	logged := result.Flags()
	got["node-labels"], got["hostname-override"], got["node-ip"] = "", "machine", "192.0.2.9"
	for _, name := range []string{"node-labels", "hostname-override", "node-ip"} {
		want[name] = logged[name]
		for _, s := range ours.Settings() {
			if text := textOf(s); s.Flag == name && text != "" {
				got[name] = text
			}
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%v\n-kubelet +we:\n%s", n, diff)
	}
}

// textOf returns a flag's known value as kubelet logs it.
func textOf(s config.Setting) string {
	var items []string
	for _, v := range s.Values {
		switch {
		case v.From != config.FromFlag:
		case v.Key != "":
			items = append(items, v.Key+"="+v.Text)
		default:
			items = append(items, v.Text)
		}
	}
	return strings.Join(items, ",")
}

func TestEachKindOfRefusalIsReal(t *testing.T) {
	releases := programs.Releases(31)
	for _, c := range []struct {
		file         string
		older, newer string
	}{
		{"kubelet-arg:\n# - max-pods=50\n", refused, refused},
		{"kubelet-arg: []\n", compared, compared},
		{"node-taint:\n", compared, refused},
		{"node-label:\n", compared, compared},
		{"kubelet-arg: [log-file=/run/log]\n", refused, refused},
		{"kubelet-arg: [read-only-port-=10255]\n", compared, compared}, // with the waiver: k3s's value wins
	} {
		for i, want := range []string{c.older, c.newer} {
			n := node{release: releases[i], args: []string{"server"}, files: map[string]string{configFile: c.file}}
			if got := n.compare(t); got != want {
				t.Errorf("%v\nwant %s, got %s", n, want, got)
			}
		}
	}
}

func TestOptionsAfterAStrayWordAreLost(t *testing.T) {
	for _, before := range []string{
		"--cluster-init true", "--disable traefik servicelb", "--disable-kube-proxy false", "--token=a b",
		"--cluster-init", "--disable traefik", "--disable-kube-proxy=false", "--etcd-s3-bucket b",
	} {
		n := node{release: programs.Releases(32)[0], args: strings.Fields("server " + before + " --node-label a=b")}
		o, err := n.parse(t)
		read, _ := formats.ReadNode(n.fs())
		if isLost := o.Labels == nil; err != nil || isLost != (read.Warnings != nil) {
			t.Errorf("%v\nk3s has %q and %v, and we say: %v", n, o.Labels, err, read.Warnings)
		}
	}
}
