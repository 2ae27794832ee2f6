package config_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
)

func TestSettings(t *testing.T) {
	n := node{
		main:   "maxPods: 1\nsyncFrequency: 0s\nkubeReserved:\n  cpu: 1m\n  pid: 1k\nfeatureGates: {MemoryQoS: true, NodeLogQuery: true}\n",
		dropIn: "maxPods: 2\nkubeReserved: {pid: 2k}\n",
		flags:  "--max-pods=3 --max-pods=4 --feature-gates=MemoryQoS=false --node-labels=a=1,b=1 --node-labels=a=2",
	}
	describe := func(values []config.Value) (text string) {
		for _, v := range values {
			text += fmt.Sprintf(" %s=%s(%s)", v.Key, v.Text, cmp.Or(v.File, string(v.From))+fmt.Sprint(":", v.Line))
		}
		return text
	}
	var got strings.Builder
	for _, s := range config.Resolve(n.set(), target).Settings()[2:] { // after --config and --config-dir
		fmt.Fprintf(&got, "%s%s /%s\n", s.Name(), describe(s.Values), describe(s.Overrode))
	}
	const want = `--feature-gates NodeLogQuery=true(m:8) MemoryQoS=false(flag:0) / MemoryQoS=true(m:8)
--kubeconfig =/k(flag:0) /
--max-pods =4(flag:0) / =1(m:3) =2(d/1.conf:3) =3(flag:0)
--node-labels a=2(flag:0) b=1(flag:0) / a=1(flag:0)
kubeReserved cpu=1m(m:6) pid=2k(d/1.conf:4) / pid=1k(m:7)
syncFrequency =1m0s(default:0) / =0s(m:4)
`
	if got.String() != want {
		t.Errorf("got\n%s", got.String())
	}
}

func TestConfigurationIsNilUnlessKnown(t *testing.T) {
	unseen, _ := flags.Parse([]string{"--config=/c"})
	for name, row := range map[string]struct {
		set   flags.Set
		known bool
	}{
		"flags alone":      {known: true},
		"an ignored field": {set: node{main: "MaxPods: 1"}.set(), known: true},
		"a refused file":   {set: node{main: "maxPods: x"}.set()},
		"a file not shown": {set: unseen},
	} {
		if got := config.Resolve(row.set, target).Configuration(); (got["maxPods"] == int64(110)) != row.known {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

// FuzzMove reads any files and flags. If they can be moved, the result must be valid and mean the same.
