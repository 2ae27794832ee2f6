// Package realsystemd runs units under a real systemd, in private namespaces,
// and reports the arguments that it passes. It needs root.
package realsystemd

import (
	_ "embed" // for the script
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
)

//go:embed start.sh
var script string

// recorder stands in for kubelet. It prints how many arguments it has, then each.
const recorder = "#!/.harness/sh\nprintf '%s\\0' \"$#\" \"$@\"\n"

// A Node is the files of a machine, by their paths without the leading slash.
// It also has, at /usr/bin/kubelet and /opt/bin/kubelet, a program that only
// records its arguments. systemd empties run/systemd/transient as it starts.
type Node struct {
	Files map[string]string
	Links map[string]string // symbolic links, and their targets
}

// Write creates the node's files under a new directory, and returns that.
func (n Node) Write(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	root, err := os.OpenRoot(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	create := func(name string, with func() error) {
		err := root.MkdirAll(filepath.Dir(name), 0o755)
		if err == nil {
			err = with()
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	for name, content := range n.Files {
		mode := os.FileMode(0o644)
		if content == recorder {
			mode = 0o755
		}
		create(name, func() error { return root.WriteFile(name, []byte(content), mode) })
	}
	for name, target := range n.Links {
		// start.sh makes folders under these before it changes its root.
		if !strings.Contains(name, "/") && (filepath.IsAbs(target) || !filepath.IsLocal(target)) {
			t.Fatalf("the top-level link %s must be relative, and stay in the node", name)
		}
		create(name, func() error { return root.Symlink(target, name) })
	}
	return dir
}

// Argv starts kubelet.service on a node with the given files, and returns the
// arguments that it passes, without the program. The test fails unless the unit
// runs exactly one command.
func Argv(t testing.TB, files map[string]string) []string {
	t.Helper()
	runs, log := Run(t, Node{Files: files}, "kubelet.service")
	if len(runs[0]) != 1 {
		t.Fatalf("systemd ran %d commands, want 1; its log:\n%s", len(runs[0]), log)
	}
	return runs[0][0]
}

// Run starts the units, all under one systemd and each as Type=oneshot. For each
// unit it returns the arguments, without the program, of each command that ran.
// It also returns systemd's log.
func Run(t testing.TB, node Node, units ...string) (runs [][][]string, log string) {
	t.Helper()
	files := map[string]string{"usr/bin/kubelet": recorder, "opt/bin/kubelet": recorder}
	maps.Copy(files, node.Files)
	var all strings.Builder
	for i, unit := range units {
		fmt.Fprintf(&all, "Wants=%s\nAfter=%[1]s\n", unit)
		files[".harness/units/"+unit+".d/~harness.conf"] = "[Unit]\nDefaultDependencies=no\n" +
			"[Service]\nType=oneshot\nRestart=no\nStandardOutput=append:/.harness/out/" + strconv.Itoa(i) + "\n"
	}
	files[".harness/units/harness.service"] = "[Service]\n"
	// Last, so that it undoes whatever the node sets for all services.
	files[".harness/units/harness.service.d/~harness.conf"] = "[Unit]\nDefaultDependencies=no\n" +
		"SuccessAction=exit-force\nFailureAction=exit-force\n" + all.String() +
		"[Service]\nType=oneshot\nEnvironmentFile=\nExecStart=\nExecStart=/usr/bin/kubelet\nStandardOutput=null\n"

	paths, err := exec.Command(programs.Path(t, "systemd-analyze"), "unit-paths").Output()
	if err != nil {
		t.Fatalf("systemd-analyze unit-paths: %v", err)
	}
	unitPath := strings.Join(append(strings.Fields(string(paths)), "/.harness/units"), ":")
	tree, out := Node{Files: files, Links: node.Links}.Write(t), t.TempDir()
	output, err := exec.Command(programs.Path(t, "bash"), "-c", script, "start.sh", tree, out, unitPath).CombinedOutput()
	if err != nil {
		t.Fatalf("starting systemd: %v\n%s", err, output)
	}
	for i := range units {
		runs = append(runs, readRuns(t, filepath.Join(out, strconv.Itoa(i))))
	}
	return runs, string(output)
}

// readRuns reads what the recorder printed.
func readRuns(t testing.TB, file string) [][]string {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil && !os.IsNotExist(err) {
		t.Fatal(err)
	}
	var runs [][]string
	for fields := strings.Split(string(data), "\x00"); len(fields) > 1; {
		n, err := strconv.Atoi(fields[0])
		if err != nil || n+1 >= len(fields) {
			t.Fatalf("%s is not a record of arguments: %q", file, data)
		}
		runs, fields = append(runs, fields[1:n+1:n+1]), fields[n+1:]
	}
	return runs
}
