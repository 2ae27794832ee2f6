package config_test

import (
	"testing"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
)

func TestWaiversHoldForResolveAndSplitConfig(t *testing.T) {
	set, _ := flags.Parse([]string{"--max-pods=010", "--cloud-config=/c", "--eviction-hard=memory.available<1Gi"})
	target := flags.Target{Version: "1.35", Waive: []kubeletargs.Code{
		kubeletargs.Dropped.For("max-pods"), kubeletargs.RemovedFlag.For("cloud-config"), kubeletargs.DefaultsChanged,
	}}
	split, err := set.SplitConfig(target, "/c.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for call, problems := range map[string]kubeletargs.Problems{
		"Resolve": config.Resolve(set, target).Problems, "SplitConfig": split.Warnings,
	} {
		if len(problems) != 1 || problems[0].Flag != "max-pods" || !problems[0].Waived {
			t.Errorf("%s gives %#v", call, problems)
		}
	}
}
