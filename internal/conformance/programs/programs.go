// Package programs finds the real programs that the install script provides.
package programs

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Find returns the path of a program. A name with a slash, such as
// "1.34/bin/kubelet", is under the install script's folder; any other is on PATH.
func Find(name string) (string, error) {
	if filepath.Base(name) != name {
		dir := os.Getenv("KUBELETARGS_PROGRAMS")
		if dir == "" {
			cache, err := os.UserCacheDir()
			if err != nil {
				return "", err
			}
			dir = filepath.Join(cache, "kubeletargs-consumers")
		}
		name = filepath.Join(dir, name)
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("%w; run internal/conformance/install", err)
	}
	return path, nil
}

// Path is [Find] for tests. A missing program fails the test; it never skips.
func Path(t testing.TB, name string) string {
	t.Helper()
	path, err := Find(name)
	if err != nil {
		t.Fatal(err)
	}
	return path
}
