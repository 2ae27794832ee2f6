package realsystemd_test

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/conformance/realsystemd"
	"github.com/kubeletargs/kubeletargs/systemd"
)

var trees = flag.Int("trees", 12, "the number of generated nodes, each with 100 units")

func TestSampleNodesResolveAsSystemdRunsThem(t *testing.T) {
	data, err := os.ReadFile("../../../testdata/nodes.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var sample struct {
			Why   string
			Files map[string]string
			Argv  []string
		}
		if err := json.Unmarshal([]byte(line), &sample); err != nil {
			t.Fatal(err)
		}
		t.Run(sample.Why, func(t *testing.T) {
			t.Parallel()
			runs := compare(t, realsystemd.Node{Files: sample.Files}, "kubelet.service")
			if diff := cmp.Diff([][]string{sample.Argv}, runs[0]); diff != "" {
				t.Errorf("(-recorded +systemd):\n%s", diff)
			}
		})
	}
}

func TestNamesAndLinksResolveAsSystemdRunsThem(t *testing.T) {
	const etc, lib = "etc/systemd/system/", "usr/lib/systemd/system/"
	unit := func(args string) string { return "[Service]\nExecStart=/usr/bin/kubelet $A $B $C " + args + "\n" }
	set := func(assignments string) string { return "[Service]\nEnvironment=" + assignments + "\n" }
	const names = "%n %N %p %P %i %I %j %J %f %y %Y %d %t %E %C %h %u %U %g %G"
	node := realsystemd.Node{
		Files: map[string]string{
			lib + `a-b\x2dc.service`:        unit(names),
			lib + "t-u@.service":            unit(names),
			lib + "t-u@.service.d/1.conf":   set("A=template"),
			etc + "t-@.service.d/2.conf":    set("B=prefix-template"),
			etc + "t-@x-y.service.d/2.conf": set("B=prefix-instance"),
			etc + "t-.service.d/3.conf":     set("C=prefix"),
			lib + "proper.service":          unit("%n vendor"),
			etc + "proper.service":          unit("%n local"),
			etc + "proper.service.d/1.conf": set("A=%n"),
			etc + "alias.service.d/1.conf":  set("A=alias"),
			etc + "other.service.d/2.conf":  set("B=other"),
			lib + "self.service":            unit("self"),
			lib + "masked.service":          unit("masked"),
			lib + "emptied.service":         unit("emptied"),
			etc + "emptied.service":         "",
			"opt/units/elsewhere.service":   unit("%n %y"),
			"opt/drop-ins/1.conf":           set("A=linked"),
			lib + "absolute.service":        unit("absolute"),
			lib + "relative.service":        unit("relative"),
		},
		Links: map[string]string{
			"lib":                      "usr/lib",
			etc + "alias.service":      "/lib/systemd/system/proper.service",
			etc + "other.service":      "proper.service",
			etc + "v@.service":         "t-u@.service",
			etc + "self.service":       "/lib/systemd/system/self.service",
			etc + "masked.service":     "/dev/null",
			etc + "linked.service":     "../../../../../opt/units/elsewhere.service",
			etc + "dangling.service":   "/opt/nothing",
			etc + "ping.service":       "pong.service",
			etc + "pong.service":       "ping.service",
			etc + "absolute.service.d": "/opt/drop-ins",
			etc + "relative.service.d": "absolute.service.d",
		},
	}
	runs := compare(t, node, `a-b\x2dc.service`, "t-u@x-y.service", "v@z.service", "alias.service", "self.service",
		"linked.service", "absolute.service", "relative.service",
		"masked.service", "emptied.service", "dangling.service", "ping.service", "missing.service")
	if got := len(slices.Concat(runs...)); got != 8 {
		t.Errorf("%d units ran, want the first 8: %q", got, runs)
	}
}

func TestGeneratedNodesResolveAsSystemdRunsThem(t *testing.T) {
	for seed := range *trees {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			g := generator{Rand: rand.New(rand.NewPCG(3, uint64(seed))), mess: seed % 4}
			node, units := g.node(100)
			ran := 0
			for _, runs := range compare(t, node, units...) {
				if len(runs) == 1 {
					ran++
				}
			}
			if t.Logf("%d of %d units ran one command", ran, len(units)); ran < len(units)/4 {
				t.Error("that is too few to prove anything")
			}
		})
	}
}

// compare checks that Resolve gives the arguments of each unit that runs one
// command, and for any other an error and no words. It returns what systemd ran.
func compare(t *testing.T, node realsystemd.Node, units ...string) [][][]string {
	t.Helper()
	runs, _ := realsystemd.Run(t, node, units...)
	root := os.DirFS(node.Write(t))
	for i, unit := range units {
		words, problems := systemd.Resolve(root, unit)
		switch {
		case words == nil && problems.Err() == nil:
			t.Errorf("%s: neither words nor an error", unit)
		case words == nil && len(runs[i]) != 1:
		case words != nil && errors.Is(problems.Err(), kubeletargs.Unresolved): // such as %H, which is not guessed
		case words != nil && len(runs[i]) == 1 && cmp.Equal(texts(words[1:]), runs[i][0], cmpopts.EquateEmpty()):
		default:
			t.Errorf("%s:\nsystemd ran %q\nResolve gave %q\n%v\n%s", unit, runs[i], texts(words), problems, filesOf(node, unit))
		}
	}
	return runs
}

func texts(words []kubeletargs.Word) []string {
	var argv []string
	for _, w := range words {
		argv = append(argv, w.Text)
	}
	return argv
}

// filesOf lists the files whose paths hold the start of a unit's name.
func filesOf(node realsystemd.Node, unit string) string {
	stem := unit[:strings.IndexAny(unit, "-.")+1]
	var list strings.Builder
	for _, files := range []map[string]string{node.Files, node.Links} {
		for _, name := range slices.Sorted(maps.Keys(files)) {
			if strings.Contains(name, "/"+stem) {
				fmt.Fprintf(&list, "%s: %q\n", name, files[name])
			}
		}
	}
	return list.String()
}
