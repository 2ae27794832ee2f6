package realconfig

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
	"github.com/kubeletargs/kubeletargs/internal/conformance/realkubelet"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
)

func TestSplitFieldsMeanWhatTheFileMeans(t *testing.T) {
	const path, wanted = "/run/" + mainFile, 4
	for _, r := range programs.Releases(kubelet.Oldest) {
		t.Run(r.String(), func(t *testing.T) {
			t.Parallel()
			compared := 0
			for seed := 0; seed < 200 && compared < wanted; seed++ {
				text := newGenerator(r, seed).file()
				whole := node{release: r, files: realkubelet.Files{mainFile: text}, argv: []string{"--config=" + path}}
				var input map[string]any
				if whole.read().Check(flags.Target{Version: r.Version}).Err() != nil || yaml.Unmarshal([]byte(text), &input) != nil {
					continue
				}
				for _, arg := range whole.line() { // these lie over the fields, and so must be part of the input
					name, value, _ := strings.Cut(arg, "=")
					input[name] = value
				}
				split, err := flags.SplitFields(input, whole.target(), path)
				if err != nil {
					t.Fatalf("%v\n%v", whole, err)
				}
				argv, err := split.Flags.Without("vmodule").Argv(whole.target()) // a node's line has that flag already
				if err != nil {
					t.Fatalf("%v\n%v", whole, err)
				}
				after := node{release: r, files: realkubelet.Files{mainFile: string(split.File)}, argv: argv}
				want, got := whole.run(t), after.run(t)
				diff := cmp.Diff(asSets(want.Configuration().Fields(r.Minor)), asSets(got.Configuration().Fields(r.Minor)))
				if !want.OK || !got.OK || diff != "" {
					t.Errorf("%v\nbecame %v\n%s\n%s", whole, after, got.Reason(), diff)
				}
				compared++
			}
			if compared < wanted {
				t.Errorf("only %d files had no error", compared)
			}
		})
	}
}
