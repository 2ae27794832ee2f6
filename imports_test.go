package kubeletargs_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/kubeletargs/kubeletargs"

// mayImport holds what each package may import of ours, beside the root and the base.
var mayImport = map[string][]string{
	"":                     {},
	"/internal/chars":      {},
	"/internal/report":     {},
	"/internal/hole":       {},
	"/internal/list":       {},
	"/internal/kubelet":    {},
	"/internal/catalog":    {},
	"/internal/document":   {},
	"/internal/configfile": {"/internal/kubelet"},
	"/labels":              {},
	"/taints":              {},
	"/sysctls":             {},
	"/selector":            {"/labels"},
	"/flags":               {"/labels", "/taints", "/sysctls", "/internal/catalog", "/internal/kubelet", "/internal/document"},
	"/shellquote":          {},
	"/shellquote/windows":  {},
	"/systemd":             {},
	"/internal/installer":  {"/flags", "/taints", "/shellquote", "/shellquote/windows", "/systemd", "/internal/document", "/internal/kubelet"},
	"/formats":             {"/internal/installer", "/flags", "/taints", "/shellquote", "/shellquote/windows", "/systemd", "/internal/document", "/internal/kubelet", "/internal/catalog"},
}

var (
	base        = []string{"/internal/chars", "/internal/report", "/internal/list", "/internal/document", "/internal/hole"}
	impure      = []string{"os", "os/exec", "log", "log/slog", "net", "net/http", "math/rand", "math/rand/v2", "unsafe", "regexp", "C"}
	staysSlight = []string{"", "/labels", "/sysctls", "/shellquote", "/shellquote/windows", "/systemd"}
)

func TestImportsGoOneWay(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}};{{join .Imports " "}};{{join .Deps " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		parts := strings.Split(line, ";")
		name := strings.TrimPrefix(parts[0], module)
		allowed, isLibrary := mayImport[name]
		isCaller := strings.HasPrefix(name, "/cmd/") || strings.HasPrefix(name, "/examples/")
		if !isLibrary && !isCaller && name != "/internal/testcases" {
			t.Errorf("%s has no place in the layout", parts[0])
		}
		for path := range strings.FieldsSeq(parts[1]) {
			ours, isOurs := strings.CutPrefix(path, module)
			switch {
			case isCaller && strings.HasPrefix(ours, "/internal"),
				isLibrary && slices.Contains(impure, path),
				isLibrary && isOurs && name == "/internal/catalog",
				isLibrary && isOurs && ours != "" && !slices.Contains(base, ours) && !slices.Contains(allowed, ours):
				t.Errorf("%s imports %s", parts[0], path)
			}
		}
		if slices.Contains(staysSlight, name) && strings.Contains(parts[2], "k8s.io/api/") {
			t.Errorf("%s links k8s.io/api", parts[0])
		}
	}
}
