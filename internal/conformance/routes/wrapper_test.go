package routes_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/flags/flagstest"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/internal/conformance/realsystemd"
)

// oddWords holds words that a wrapper may be given.
var oddWords = append(strings.Fields("a é 世 $ $A ${A} % %H %% # ; & | < > * ? ~ ! ` ( ) [ ] = : , @ -"),
	" ", "  ", `"`, "'", `\`, `\n`, "\u00a0", "{{", "’")

// The program that records its arguments stands for the wrapper here, so that its own words are seen too.
func TestSystemdPassesAWrappersWordsAndMoreFlags(t *testing.T) {
	seeds, node := flagstest.Seeds(), realsystemd.Node{Files: map[string]string{}}
	end, err := formats.ParseTemplate([]string{"$UNSET", "$KUBELET_EXTRA_ARGS"}, formats.Variables)
	check(t, err)
	node.Links = map[string]string{"usr/bin/wrap": "kubelet"}
	var units []string
	var want [][][]string
	for i := range 100 {
		set, _, argv := carried(t, flagstest.Set(seeds[i], flags.Target{}), formats.ExecStart, flags.Target{})
		_, env, extraArgv := carried(t, flagstest.Set(seeds[i+1], flags.Target{}), formats.EnvFile, flags.Target{})
		words := []string{oddWords[i%len(oddWords)], "", "/opt/kubelet"}
		line, err := end.Over(set).Encode(formats.ExecStart.With("/usr/bin/wrap", words...), flags.Target{})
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
