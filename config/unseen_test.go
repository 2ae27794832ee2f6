package config_test

import (
	"errors"
	"testing"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
)

func mainFile(t *testing.T, fields string) flags.Set {
	t.Helper()
	file, err := config.Parse("f", []byte(configfile.Empty().YAML()+fields))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestAWaiverTakesAnUnseenFolderToBeEmpty(t *testing.T) {
	args, err := flags.Parse([]string{"--kubeconfig=/k", "--config-dir=/d", "--max-pods=5", "--enforce-node-allocatable="})
	if err != nil {
		t.Fatal(err)
	}
	set := flags.Merge(mainFile(t, ""), args)
	strict := flags.Target{Version: "1.34", Waive: []kubeletargs.Code{kubeletargs.Strictness}}
	if _, err := set.SplitConfig(strict, ""); !errors.Is(err, kubeletargs.Unresolved) {
		t.Errorf("with another waiver: %v", err)
	}
	waived := flags.Target{Version: "1.34", Waive: []kubeletargs.Code{kubeletargs.Unresolved.For("config-dir")}}
	split, err := set.SplitConfig(waived, "")
	if want := "--config-dir=/d\n--enforce-node-allocatable=\n--kubeconfig=/k"; err != nil || split.Flags.String() != want {
		t.Errorf("with its waiver: %q, %v", split.Flags, err)
	}
}

func TestUpgradeHidesWhatIsNoValueOfAGate(t *testing.T) {
	for value, want := range map[string]string{"true": "true", "https://user:hunter2@example.com": "(hidden)"} {
		file := mainFile(t, "featureGates:\n  APIListChunking: "+value+"\n")
		upgraded, err := config.Upgrade(file, flags.Target{Version: "1.34"})
		if err != nil || len(upgraded.Dropped) != 1 || upgraded.Dropped[0].Old != want {
			t.Errorf("of %s, dropped %+v, %v", value, upgraded.Dropped, err)
		}
	}
}
