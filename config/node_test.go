package config_test

import (
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
)

func TestCgroupVersion(t *testing.T) {
	v1, v2 := []string{"memory/tasks"}, []string{"cgroup.controllers", "memory/cgroup.procs"}
	for _, row := range []struct {
		name, version, main, flags string
		mounted                    []string
		want                       string
	}{
		{name: "v1 on 1.34", version: "1.34", mounted: v1},
		{name: "v1 on 1.35", version: "1.35", mounted: v1, want: "conflict sys/fs/cgroup:0 failCgroupV1"},
		{name: "v1 with no file", version: "1.35", mounted: v1, flags: "--config=", want: "conflict sys/fs/cgroup:0 failCgroupV1"},
		{name: "v1 on some release", mounted: v1},
		{name: "v1 allowed by the field", version: "1.35", mounted: v1, main: "failCgroupV1: false"},
		{name: "v1 allowed by the flag", version: "1.35", mounted: v1, flags: "--fail-cgroupv1=false"},
		{name: "v1 forbidden", version: "1.31", mounted: v1, main: "failCgroupV1: true", want: "conflict m:3 failCgroupV1"},
		{name: "v1 kills one process", version: "1.34", mounted: v1, main: "singleProcessOOMKill: false", want: "conflict m:3 singleProcessOOMKill"},
		{name: "v2", version: "1.35", mounted: v2, main: "singleProcessOOMKill: false"},
		{name: "an image that is not running", version: "1.35"},
	} {
		t.Run(row.name, func(t *testing.T) {
			root := fstest.MapFS{"m": {Data: []byte(header + row.main)}, "k": {}}
			for _, name := range row.mounted {
				root["sys/fs/cgroup/"+name] = &fstest.MapFile{}
			}
			set, _ := flags.Parse(strings.Fields("--config=/m --kubeconfig=/k " + row.flags))
			problems := config.Read(root, set).Check(flags.Target{Version: row.version})
			if got := brief(problems); got != row.want {
				t.Errorf("got %q, want %q\n%v", got, row.want, problems)
			}
		})
	}
}

func TestReadWithNoRoot(t *testing.T) {
	set, _ := flags.Parse([]string{"--config=/m"})
	if err := config.Read(nil, set).Err(); !errors.Is(err, kubeletargs.Unreadable) {
		t.Errorf("got %v", err)
	}
}

func TestMessagesSayWhatToDo(t *testing.T) {
	for _, row := range []struct {
		name string
		node
		ending string
	}{
		{name: "a signal", node: node{main: "nodefs.available: 5%"}, ending: "under evictionHard or evictionSoft"},
		{name: "a resource", node: node{main: "memory: 1Gi"}, ending: "under kubeReserved or systemReserved"},
		{name: "a gate", node: node{main: "MemoryQoS: true"}, ending: "under featureGates"},
		{name: "no map's key", node: node{main: "zebra: 1"}, ending: "no such field, and ignores it"},
		{name: "a group of fields", node: node{flags: "--memory-swap=a"}, ending: "field memorySwap gives this setting"},
		{name: "no finite number", node: node{main: "memoryThrottlingFactor: .nan"}, ending: `not finite (".nan")`},
	} {
		t.Run(row.name, func(t *testing.T) {
			if problems := row.set().Check(target); len(problems) != 1 || !strings.HasSuffix(problems[0].Cause, row.ending) {
				t.Errorf("got %v", problems)
			}
		})
	}
}
