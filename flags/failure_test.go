package flags_test

import (
	"encoding/json"
	"errors"
	"testing"

	yamlv3 "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"

	ka "github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/labels"
	"github.com/kubeletargs/kubeletargs/sysctls"
	"github.com/kubeletargs/kubeletargs/taints"
)

// ignoring is the mistake that these tests are about.
func ignoring[T any](v T, _ error) T { return v }

func failedSets() map[string]flags.Set {
	var fromYAML, fromJSON flags.Set
	_ = yamlv3.Unmarshal([]byte("v: 2"), &fromYAML)
	_ = json.Unmarshal([]byte(`{"v": 2}`), &fromJSON)
	upgraded, _, _ := flags.Set{}.Upgrade(flags.Target{Version: "next"})
	return map[string]flags.Set{
		"a value":           ignoring(parse("--v=x")),
		"a stray word":      ignoring(parse("--v=2 taints")),
		"failed labels":     flags.Set{}.WithLabels(ignoring(labels.ParseList("_"))),
		"a reader's error":  ignoring(formats.EnvFile.Decode("", []byte("KUBELET_EXTRA_ARGS=--v=\x00"))),
		"a spec":            ignoring(flags.ParseSpec("", []byte("taints: [a]"))),
		"a spec's syntax":   ignoring(flags.ParseSpec("", []byte("taints: ["))),
		"failed taints":     flags.Set{}.WithTaints(ignoring(taints.ParseList("a"))),
		"failed sysctls":    flags.Set{}.WithSysctls(ignoring(sysctls.ParseList("A"))),
		"a failed list":     ignoring(flags.FromMap(map[string]any{"node-labels": ignoring(labels.ParseList("_"))})),
		"a failed edit":     ignoring(flags.Set{}.With("v", "x")),
		"a failed upgrade":  upgraded,
		"decoded from YAML": fromYAML,
		"decoded from JSON": fromJSON,
	}
}

func TestAFailureStaysThroughEveryEdit(t *testing.T) {
	sound := mustParse(t, "--v=4 --register-with-taints= --node-labels=")
	edits := map[string]func(flags.Set) flags.Set{
		"With":         func(s flags.Set) flags.Set { return ignoring(s.With("v", "4")) },
		"Without":      func(s flags.Set) flags.Set { return s.Without(s.Names()...) },
		"WithTaints":   func(s flags.Set) flags.Set { return s.WithTaints(taints.List{}) },
		"Replacing":    func(s flags.Set) flags.Set { return s.Replacing(s.Names()...) },
		"Merge":        func(s flags.Set) flags.Set { return flags.Merge(s, sound) },
		"Override":     func(s flags.Set) flags.Set { return flags.Override(s, sound) },
		"WithoutEmpty": flags.Set.WithoutEmpty,
		"Labels":       func(s flags.Set) flags.Set { return sound.WithLabels(s.Labels()) },
		"Taints":       func(s flags.Set) flags.Set { return sound.WithTaints(ignoring(taints.FromAPI(s.Taints().API()))) },
		"Sysctls": func(s flags.Set) flags.Set {
			return sound.WithSysctls(s.Sysctls().Merge(sysctls.MustParseList("net.*")))
		},
		"Get": func(s flags.Set) flags.Set {
			value, _ := s.Get("allowed-unsafe-sysctls")
			return ignoring(sound.With("allowed-unsafe-sysctls", value))
		},
		"Upgrade": func(s flags.Set) flags.Set {
			upgraded, _, _ := s.Upgrade(flags.Target{Version: "1.35"})
			return upgraded
		},
	}
	for why, failed := range failedSets() {
		for name, edit := range edits {
			if argv, err := edit(failed).Argv(flags.Target{}); err == nil {
				t.Errorf("%s, then %s, gives %q", why, name, argv)
			}
		}
	}
}

func TestAFailedSetIsNeverTakenForAnother(t *testing.T) {
	for why, failed := range failedSets() {
		t.Run(why, func(t *testing.T) {
			_, withErr := failed.With("max-pods", "1")
			_, pairsErr := failed.Pairs(flags.Target{})
			_, hashErr := failed.Hash()
			_, splitErr := failed.SplitConfig(flags.Target{}, "/c")
			_, _, upgradeErr := failed.Upgrade(flags.Target{Version: "1.35"})
			for i, err := range []error{withErr, pairsErr, hashErr, splitErr, upgradeErr, failed.Forbid("port")} {
				if err == nil {
					t.Errorf("call %d has no error", i)
				}
			}
			if list := failed.Taints(); list.IsZero() || list.Len() == 0 || list.Err() == nil {
				t.Errorf("its taints read as %q", list)
			}
			if changes := flags.Diff(flags.Set{}, failed); failed.Equal(flags.Set{}) || len(changes) != 1 || changes[0].Kind != flags.Failed {
				t.Errorf("it differs from no flags by %v", changes)
			}
		})
	}
}

func TestDecodingIntoASetFails(t *testing.T) {
	var into struct{ Set flags.Set }
	for name, err := range map[string]error{
		"encoding/json":    json.Unmarshal([]byte(`{"set": {"v": "2"}}`), &into),
		"yaml.v3":          yamlv3.Unmarshal([]byte("set: {v: 2}"), &into),
		"sigs.k8s.io/yaml": yaml.Unmarshal([]byte("set: {v: 2}"), &into),
		"encoding":         func() error { _, err := yamlv3.Marshal(into); return err }(),
	} {
		if !errors.Is(err, ka.CannotCarry) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
