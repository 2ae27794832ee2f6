// Package gate_test runs the hook and the workflow of the manual through the programs that read them.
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

// sample returns the manual's block of YAML that starts with a text.
func sample(t *testing.T, start string) string {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(testcases.Root(), "docs", "fleet.md"))
	_, rest, found := strings.Cut(string(page), "```yaml\n"+start)
	if err != nil || !found {
		t.Fatalf("the manual has no sample that starts with %q: %v", start, err)
	}
	block, _, _ := strings.Cut(rest, "```")
	return start + block
}

func write(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		name = filepath.Join(dir, name)
		_ = os.MkdirAll(filepath.Dir(name), 0o700) // WriteFile reports it
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func run(dir string, command ...string) (string, error) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func mustRun(t *testing.T, dir string, command ...string) string {
	t.Helper()
	out, err := run(dir, command...)
	if err != nil {
		t.Fatalf("%q: %v\n%s", command, err, out)
	}
	return out
}

func TestTheHookFailsOnlyForAFault(t *testing.T) {
	preCommit, dir, root := programs.Path(t, "gate/bin/pre-commit"), t.TempDir(), testcases.Root()
	t.Setenv("PRE_COMMIT_HOME", t.TempDir())
	t.Setenv("GOMODCACHE", mustRun(t, root, "go", "env", "GOMODCACHE")) // or else it downloads all again
	commit := mustRun(t, root, "git", "rev-parse", "HEAD")
	inCheckout := strings.NewReplacer("https://github.com/kubeletargs/kubeletargs", root, "COMMIT", commit)
	write(t, dir, map[string]string{
		".pre-commit-config.yaml": inCheckout.Replace(sample(t, "repos:")),
		".kubeletargs.yaml":       "exclude: [test]\n",
		"test/kubelet":            "KUBELET_EXTRA_ARGS=--max-pods=x\n",
		"values.yaml":             "labels: {app: my web}\nreplicas: 2\n",
		"README.md":               "kubelet --max-pods=x\n",
	})
	mustRun(t, dir, "git", "init", "--quiet")
	mustRun(t, dir, "git", "add", ".")
	if out := mustRun(t, dir, preCommit, "run"); !strings.Contains(out, "Passed") {
		t.Errorf("the hook did not run:\n%s", out)
	}

	write(t, dir, map[string]string{"a pool/kubelet": "KUBELET_EXTRA_ARGS=--max-pods=x\n"})
	mustRun(t, dir, "git", "add", ".")
	if out, err := run(dir, preCommit, "run"); err == nil || !strings.Contains(out, "error[invalid-value]: a pool/kubelet:1") {
		t.Errorf("the hook passed a fault: %v\n%s", err, out)
	}
}

func TestTheWorkflowIsValid(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, map[string]string{"kubelet.yaml": sample(t, "name: kubelet")})
	mustRun(t, dir, programs.Path(t, "gate/bin/actionlint"), "kubelet.yaml")
}
