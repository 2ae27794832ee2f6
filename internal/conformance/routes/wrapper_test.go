package routes_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/internal/conformance/realsystemd"
)

// The program that records its arguments stands for the wrapper here, so that its own words are seen too.
func TestSystemdPassesAWrappersWordsAndMoreFlags(t *testing.T) {
	random, node := rand.New(rand.NewPCG(21, 0)), realsystemd.Node{Files: map[string]string{}}
	end, err := formats.ParseTemplate([]string{"$UNSET", "$KUBELET_EXTRA_ARGS"}, formats.Variables)
	check(t, err)
	node.Links = map[string]string{"usr/bin/wrap": "kubelet"}
	var units []string
	var want [][][]string
	for i := range 100 {
		set, argv := awkward(t, random, wild)
		extra, extraArgv := awkward(t, random, wild)
		words := []string{wild[random.IntN(len(wild))], "", "/opt/kubelet"}
		line, err := end.Over(set).Encode(formats.ExecStart.With("/usr/bin/wrap", words...), flags.Target{})
		check(t, err)
		env, err := formats.EnvFile.Encode(extra, flags.Target{})
		check(t, err)

		name := "k" + strconv.Itoa(i)
		node.Files["etc/systemd/system/"+name+".service"] = "[Service]\n" + line + "\nEnvironmentFile=/etc/" + name + "\n"
		node.Files["etc/"+name] = env
		units, want = append(units, name+".service"), append(want, [][]string{slices.Concat(words, argv, extraArgv)})
	}
	if got, log := realsystemd.Run(t, node, units...); !cmp.Equal(want, got) {
		t.Errorf("%s\n%s", cmp.Diff(want, got), log)
	}
}
