package gate_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
	"github.com/kubeletargs/kubeletargs/internal/testcases"
)

// BenchmarkRepositories times whole processes on the folder that SCAN_FOLDER names.
func BenchmarkRepositories(b *testing.B) {
	folder := os.Getenv("SCAN_FOLDER")
	if folder == "" {
		b.Fatal("set SCAN_FOLDER to a folder of repositories")
	}
	ours := filepath.Join(b.TempDir(), "kubeletargs")
	if out, err := run(testcases.Root(), "go", "build", "-o", ours, "./cmd/kubeletargs"); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	noSchemas := filepath.Join(b.TempDir(), "{{.ResourceKind}}.json")
	kubeconform := programs.Path(b, "kubeconform-0.7.0/bin/kubeconform")
	for _, side := range []struct {
		name, says string // the latter shows that it did its work, since faults in the files give an exit code too
		command    []string
	}{
		{"kubeletargs", ": judged ", []string{ours, "check", "."}},
		{"kubeconform", "Summary: ", []string{kubeconform, "-ignore-missing-schemas", "-schema-location", noSchemas, "-summary", "."}},
		{"grep", "/", []string{"grep", "-rlI", "ubelet", "."}},
	} {
		b.Run(side.name, func(b *testing.B) {
			for b.Loop() {
				cmd := exec.Command(side.command[0], side.command[1:]...)
				cmd.Dir = folder
				if out, err := cmd.Output(); !strings.Contains(string(out), side.says) {
					b.Fatalf("%v\n%s", err, out)
				}
			}
		})
	}
}
