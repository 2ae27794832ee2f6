package realconfig

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
	"github.com/kubeletargs/kubeletargs/internal/conformance/realkubelet"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
)

// read returns the node's whole command line, over its files.
func (n node) read() flags.Set {
	root := fstest.MapFS{}
	for name, text := range n.files {
		root["run/"+name] = &fstest.MapFile{Data: []byte(text)}
	}
	set, _ := flags.Parse(n.line()) // the set remembers its errors
	return config.Read(root, set)
}

// target lets through what kubelet would start with, though it loses something.
func (n node) target() flags.Target {
	return flags.Target{Version: n.release.Version, Waive: []kubeletargs.Code{kubeletargs.Strictness}}
}

func TestNodes(t *testing.T) {
	var nodes, refused, late, compared, moved atomic.Int32
	t.Cleanup(func() {
		t.Logf("%d nodes: %d refused, %d of them late; %d configurations compared; %d moves",
			nodes.Load(), refused.Load(), late.Load(), compared.Load(), moved.Load())
		if nodes.Load() >= 100 && (refused.Load() == 0 || compared.Load() == 0 || moved.Load() == 0) {
			t.Error("the nodes are too alike to show anything")
		}
	})
	for _, r := range programs.Releases(kubelet.Oldest) {
		for seed := *firstSeed; seed < *firstSeed+*perRelease; seed++ {
			t.Run(fmt.Sprint(r, "/", seed), func(t *testing.T) {
				t.Parallel()
				nodes.Add(1)
				n := newNode(r, seed)
				result := n.run(t)
				ours := config.Resolve(n.read(), n.target())
				err := ours.Problems.Err()
				switch {
				case !result.OK && err == nil:
					t.Fatalf("%v\nwe accept what kubelet refuses: %s", n, result.Reason())
				case result.OK && err != nil:
					late.Add(1)
					n.confirmLateRefusal(t, err)
				}
				if err != nil {
					refused.Add(1)
				}
				if result.OK && n.compareConfiguration(t, result, ours) {
					compared.Add(1)
				}
				if err == nil && n.compareAfterMove(t, result) {
					moved.Add(1)
				}
			})
		}
	}
}

// confirmLateRefusal starts the node's kubelet beside a container runtime, and expects it to exit.
func (n node) confirmLateRefusal(t *testing.T, err error) {
	t.Helper()
	line := slices.Concat(n.argv, realkubelet.Sandbox(n.release))
	inSandbox := n
	inSandbox.argv = line
	if inSandbox.read().Check(n.target()).Err() == nil {
		t.Logf("the sandbox's own flags mend this, so it cannot be confirmed: %v", err)
		return
	}
	result, runErr := realkubelet.Start(n.release, 2*time.Second, n.files, line...)
	if runErr != nil {
		t.Fatal(runErr)
	}
	if result.OK {
		t.Errorf("%v\nwe refuse what kubelet starts with: %v", n, err)
	}
}

func (n node) compareConfiguration(t *testing.T, result realkubelet.Result, ours config.Effective) bool {
	t.Helper()
	fields := ours.Configuration()
	if fields == nil {
		if flagsErr := n.read().Err(); flagsErr == nil {
			t.Errorf("%v\nwe have no configuration: %v", n, ours.Problems)
		}
		return false
	}
	got, err := realkubelet.ConfigurationOf(fields)
	if err != nil {
		t.Fatal(err)
	}
	want := result.Configuration().Fields(n.release.Minor)
	if diff := cmp.Diff(want, got.Fields(n.release.Minor)); diff != "" {
		t.Errorf("%v\n-kubelet +we:\n%s", n, diff)
	}
	return true
}

// compareAfterMove moves the node's flags into its file, and expects kubelet to end up with the same.
func (n node) compareAfterMove(t *testing.T, before realkubelet.Result) bool {
	t.Helper()
	set := n.read()
	// A file that repeats a key has an error, which only this test waives.
	strict := set.Check(flags.Target{Version: n.release.Version}).Err()
	if n.files[mainFile] == "" || errors.Is(strict, kubeletargs.Duplicate) {
		return false
	}
	moved, err := set.Without("fail-cgroupv1").SplitConfig(n.target(), "")
	if err != nil {
		t.Fatalf("%v\n%v", n, err)
	}
	after := node{release: n.release, files: maps.Clone(n.files)}
	after.files[mainFile] = string(moved.File)
	if after.argv, err = moved.Flags.Argv(n.target()); err != nil {
		t.Fatalf("%v\n%v", n, err)
	}
	if was, is := strings.Count(n.files[mainFile], "#"), strings.Count(after.files[mainFile], "#"); was != is {
		t.Errorf("%v\nthe file had %d comments, and has %d:\n%s", n, was, is, moved.File)
	}
	result, err := realkubelet.Parse(n.release, after.files, slices.Concat(realkubelet.Host(n.release), after.argv)...)
	if err != nil || !result.OK {
		t.Fatalf("%v\nafter the move:\n%v\n%v %s", n, after, err, result.Reason())
	}
	want, got := before.Configuration().Fields(n.release.Minor), result.Configuration().Fields(n.release.Minor)
	if diff := cmp.Diff(asSets(want), asSets(got)); diff != "" {
		t.Errorf("%v\nafter the move:\n%v\n-before +after:\n%s", n, after, diff)
	}
	return true
}

// asSets sorts the lists whose order has no meaning, and which canonical flags do not keep.
func asSets(fields map[string]any) map[string]any {
	for _, name := range []string{"registerWithTaints", "allowedUnsafeSysctls"} {
		list, _ := fields[name].([]any)
		slices.SortFunc(list, func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	}
	return fields
}
