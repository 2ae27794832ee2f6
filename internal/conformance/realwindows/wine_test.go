package realwindows

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
)

//go:embed wine.sh
var wine string

const program = `C:\k\kubelet.exe`

// build makes a Windows program of a package.
func build(t *testing.T, pkg, out string) {
	t.Helper()
	cmd := exec.Command(programs.Path(t, "go"), "build", "-o", out, pkg)
	cmd.Env = append(os.Environ(), "GOOS=windows", "GOARCH=amd64")
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

// underWine gives command lines to a program of testdata on a new Windows
// machine, whose C:\k is the folder. It returns what came of each.
func underWine[Record any](t *testing.T, dir, name string, lines []string) []Record {
	t.Helper()
	programs.Path(t, "wine")
	build(t, "./testdata/"+name, filepath.Join(dir, "start.exe"))
	data, err := json.Marshal(lines)
	if err := errors.Join(err, os.WriteFile(filepath.Join(dir, "lines.json"), data, 0o600)); err != nil {
		t.Fatal(err)
	}

	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "unshare", "-Urnmpfui", "--kill-child", "--mount-proc",
		"bash", "-c", wine, "wine.sh", dir, `C:\k\start.exe`)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH")}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	var records []Record
	if err := json.Unmarshal(output, &records); err != nil || len(records) != len(lines) {
		t.Fatalf("%d records for %d lines: %v", len(records), len(lines), err)
	}
	return records
}
