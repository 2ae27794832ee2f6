// Package importer_test uses the committed module from outside its checkout.
package importer_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs/internal/testcases"
)

const module = "github.com/kubeletargs/kubeletargs"

func run(t *testing.T, dir string, env []string, command ...string) string {
	t.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%q: %v\n%s", command, err, out)
	}
	return strings.TrimSpace(string(out))
}

func TestInstallAndImport(t *testing.T) {
	dir, root := t.TempDir(), testcases.Root()
	commit := run(t, root, nil, "git", "rev-parse", "HEAD")
	run(t, dir, nil, "git", "clone", "--quiet", "--bare", root, "host.git")
	// The checkout stands in for the module's host. Other modules come from the usual cache or proxy.
	cache := filepath.Join(run(t, dir, nil, "go", "env", "GOMODCACHE"), "cache", "download")
	env := []string{"GOPRIVATE=" + module, "GOBIN=" + dir, "GOFLAGS=-modcacherw -trimpath", "GOMODCACHE=" + filepath.Join(dir, "modules"),
		"GOPROXY=file://" + cache + "," + run(t, dir, nil, "go", "env", "GOPROXY"), "GIT_ALLOW_PROTOCOL=file",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + dir + "/host.git.insteadOf", "GIT_CONFIG_VALUE_0=https://" + module}

	run(t, dir, env, "go", "install", module+"/cmd/kubeletargs@"+commit)
	if got := run(t, dir, nil, filepath.Join(dir, "kubeletargs"), "render", "--", "-v", "2"); got != "--v=2" {
		t.Errorf("the command printed %q", got)
	}

	app := t.TempDir()
	for name, text := range map[string]string{
		"go.mod": "module app\n\ngo 1.24.0\n\nrequire k8s.io/api v0.34.3\n",
		"main.go": `package main
			import ("fmt"; "` + module + `/flags"; "` + module + `/formats"; _ "` + module + `/selector")
			func main() { s, _ := flags.Parse([]string{"-v2"}); fmt.Println(formats.Argv.Encode(s, flags.Target{})) }`,
	} {
		if err := os.WriteFile(filepath.Join(app, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	run(t, app, env, "go", "get", module+"/formats@"+commit, module+"/selector@"+commit)
	if got := run(t, app, env, "go", "run", "."); got != `["--v=2"] <nil>` {
		t.Errorf("the importer printed %q", got)
	}
	if got := run(t, app, env, "go", "list", "-m", "go", "k8s.io/api", "k8s.io/apimachinery"); got != "go 1.24.0\nk8s.io/api v0.34.3\nk8s.io/apimachinery v0.34.3" {
		t.Errorf("the importer's versions were raised:\n%s", got)
	}
}

func TestCrossCompiles(t *testing.T) {
	for _, system := range []string{"windows", "darwin"} {
		run(t, testcases.Root(), []string{"GOOS=" + system, "CGO_ENABLED=0"}, "go", "build", "./...")
	}
}
