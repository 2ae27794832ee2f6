package config_test

import (
	"cmp"
	"errors"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
)

func oneLine(s flags.Set) string { return strings.ReplaceAll(s.String(), "\n", " ") }

func TestMove(t *testing.T) {
	for _, row := range []struct {
		name, version, path string
		node
		file, stay string
	}{
		{name: "gates merge", node: node{main: "featureGates:\n  MemoryQoS: true # a\n", flags: "--feature-gates=NodeLogQuery=true"}, file: "featureGates:\n  MemoryQoS: true # a\n  NodeLogQuery: true\n"},
		{name: "other maps are replaced", node: node{main: "kubeReserved:\n  memory: 1Gi\n", flags: "--kube-reserved=cpu=1"}, file: "kubeReserved:\n  cpu: \"1\"\n"},
		{name: "patterns are appended", node: node{main: "logging: {vmodule: [{filePattern: a, verbosity: 1}]}\n", flags: "--vmodule=b=2"}, file: `logging: {vmodule: [{"filePattern":"a","verbosity":1},{"filePattern":"b","verbosity":2}]}` + "\n"},
		{name: "a drop-in would win", node: node{dropIn: "maxPods: 5", flags: "--max-pods=6 --pods-per-core=1"}, file: "podsPerCore: 1\n", stay: "--max-pods=6"},
		{name: "a drop-in would add to a map", node: node{dropIn: "kubeReserved: {pid: '1'}", flags: "--kube-reserved=cpu=1"}, stay: "--kube-reserved=cpu=1"},
		{name: "an empty list would be lost", node: node{dropIn: "maxPods: 5", flags: "--enforce-node-allocatable="}, stay: "--enforce-node-allocatable="},
		{name: "but not before 1.32", version: "1.31", node: node{dropIn: "maxPods: 5", flags: "--enforce-node-allocatable="}, file: "enforceNodeAllocatable: []\n"},
		{name: "defaults would be merged in", node: node{main: "mergeDefaultEvictionSettings: true\n", flags: "--eviction-hard="}, file: "mergeDefaultEvictionSettings: true\n", stay: "--eviction-hard="},
		{name: "an ignored flag leaves the field", node: node{main: "address: 192.0.2.1\n", flags: "--address="}, file: "address: 192.0.2.1\n", stay: "--address="},
		{name: "a negative limit would become -1", node: node{flags: "--pod-max-pids=-5"}, stay: "--pod-max-pids=-5"},
		{
			name: "a list that the flag repeats is left alone",
			node: node{main: "allowedUnsafeSysctls:\n- net.* # a\n- kernel.sem # b\n", flags: "--allowed-unsafe-sysctls=kernel.sem,net.*"},
			file: "allowedUnsafeSysctls:\n- net.* # a\n- kernel.sem # b\n",
		},
		{
			name: "a new taint goes last",
			node: node{main: "registerWithTaints:\n- {key: z, effect: NoSchedule} # a\n", flags: "--register-with-taints=z:NoSchedule,a:NoExecute"},
			file: "registerWithTaints:\n- {key: z, effect: NoSchedule} # a\n- key: \"a\"\n  effect: \"NoExecute\"\n",
		},
		{name: "a list becomes empty", node: node{main: "allowedUnsafeSysctls: [net.*]\n", flags: "--allowed-unsafe-sysctls="}, file: "allowedUnsafeSysctls: []\n"},
		{name: "beside the drop-ins", path: "/d.conf", node: node{dropIn: "maxPods: 5"}},
		{name: "to another folder", path: "/etc/new", node: node{main: "staticPodPath: pods # a\n"}, file: "staticPodPath: \"/pods\" # a\n"},
	} {
		t.Run(row.name, func(t *testing.T) {
			moved, err := row.set().SplitConfig(flags.Target{Version: cmp.Or(row.version, "1.34")}, row.path)
			path, _ := moved.Flags.Get("config")
			stay := oneLine(moved.Flags.Without("config", "config-dir", "kubeconfig"))
			if err != nil || string(moved.File) != header+row.file || stay != row.stay || path != cmp.Or(row.path, "/m") {
				t.Errorf("got %v, %q and\n%s", err, oneLine(moved.Flags), moved.File)
			}
		})
	}
}

func TestMoveRefusesWhatItCannotSee(t *testing.T) {
	file, _ := config.Parse("m", []byte(header))
	broken, _ := config.Parse("m", []byte("{{{"))
	withDir, _ := file.With("config-dir", "/d")
	if _, err := withDir.SplitConfig(target, ""); !errors.Is(err, kubeletargs.Unresolved) {
		t.Errorf("with a folder that was not shown: %v", err)
	}
	if _, err := flags.Merge(broken, file).SplitConfig(target, ""); !errors.Is(err, kubeletargs.Syntax) {
		t.Errorf("over a file that failed: %v", err)
	}
}

func TestMoveKeepsTheMeaningOfRelativePaths(t *testing.T) {
	const refused = "unresolved /here/m:3 staticPodPath"
	for _, row := range []struct {
		name, at, flags, to string
		windows             bool
		want                string // the new value, or the problem
	}{
		{name: "from a place that is not known", to: "/b/c", want: refused},
		{name: "from a relative --config", flags: "--config=a/c", to: "/b/c", want: refused},
		{name: "in place", want: "pods"},
		{name: "onto a relative --config", flags: "--config=a/c", to: "a/c", want: "pods"},
		{name: "within the folder", at: "/a/c", to: "/a/d", want: "pods"},
		{name: "to a relative name", at: "/a/c", to: "c", want: `"/a/pods"`},
		{name: "--config says where it was", at: "/b/c", flags: "--config=/a/c", to: "/b/c", want: `"/a/pods"`},
		{name: "a flag replaces it", flags: "--pod-manifest-path=/p", to: "/b/c", want: `"/p"`},
		{name: "on Windows", windows: true, flags: `--config=C:\a\c`, to: `C:\b\c`, want: `"C:\\a\\pods"`},
	} {
		t.Run(row.name, func(t *testing.T) {
			file, _ := config.Parse("/here/m", []byte(header+"staticPodPath: pods\n"))
			over, _ := flags.Parse(strings.Fields("--kubeconfig=/k " + row.flags))
			set := flags.Merge(config.At(file, row.at), over)
			moved, err := set.SplitConfig(flags.Target{Version: "1.34", Windows: row.windows}, row.to)
			got := strings.TrimSpace(strings.TrimPrefix(string(moved.File), header+"staticPodPath:"))
			if got += brief(kubeletargs.ProblemsOf(err)); got != row.want {
				t.Errorf("got %s, %v", got, err)
			}
		})
	}
}

func TestMoveMakesNoDropIn(t *testing.T) {
	for _, row := range []struct {
		name, dir, path string
		isRefused       bool
	}{
		{name: "within", dir: "/d", path: "/d/2.conf", isRefused: true},
		{name: "deeper", dir: "/d/", path: "/d/a/../b/2.conf", isRefused: true},
		{name: "a relative folder", dir: "d", path: "/d/2.conf", isRefused: true},
		{name: "a relative file", dir: "/d", path: "d/2.conf", isRefused: true},
		{name: "the working folder", dir: ".", path: "2.conf", isRefused: true},
		{name: "Windows", dir: `C:\k\d`, path: "c:/k/d/2.conf", isRefused: true},
		{name: "beside", dir: "/d", path: "/d2/2.conf"},
		{name: "another ending", dir: "/d", path: "/d/2.yaml"},
	} {
		t.Run(row.name, func(t *testing.T) {
			set := node{main: "maxPods: 4", dropIn: "maxPods: 5"}.set()
			set, _ = set.With("config-dir", row.dir)
			_, err := set.SplitConfig(target, row.path)
			if row.isRefused && !errors.Is(err, kubeletargs.Conflict) || !row.isRefused && err != nil {
				t.Errorf("got %v", err)
			}
		})
	}
}

func FuzzMove(f *testing.F) {
	for _, row := range checks {
		f.Add(uint8(5), row.main, row.dropIn, row.flags)
	}
	f.Fuzz(func(t *testing.T, release uint8, main, dropIn, line string) {
		target := flags.Target{Version: flags.Releases()[int(release)%len(flags.Releases())]}
		n := node{main: main, dropIn: dropIn, flags: line}
		before := config.Resolve(n.set(), target)
		before.Settings()
		before.Configuration()
		moved, err := n.set().SplitConfig(target, "")
		text, hasHeader := strings.CutPrefix(string(moved.File), header)
		if err != nil || !hasHeader || strings.Contains(line, "config") {
			return
		}
		after := config.Resolve(node{main: text, dropIn: dropIn, flags: oneLine(moved.Flags)}.set(), target)
		if changes := config.Diff(before, after); len(changes) > 0 && !strings.Contains(oneLine(moved.Flags), "(hidden)") {
			t.Errorf("%v%v\n%s", changes, after.Problems, moved.File)
		}
	})
}
