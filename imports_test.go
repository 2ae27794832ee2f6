package kubeletargs_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/kubeletargs/kubeletargs"

// mayImport holds what each package may import of ours, beside the root.
var mayImport = map[string][]string{
	"":                     {"/internal/chars"},
	"/internal/chars":      {},
	"/internal/opaque":     {},
	"/internal/report":     {"/internal/chars"},
	"/internal/hole":       wording,
	"/internal/list":       wording,
	"/internal/document":   plus(wording, "/internal/list"),
	"/internal/grammar":    plus(wording, "/internal/list", "/internal/hole"),
	"/internal/kubelet":    plus(wording, "/internal/grammar"),
	"/internal/preset":     {"/internal/kubelet"},
	"/internal/setting":    plus(facts, "/internal/configfile"),
	"/internal/rootfs":     wording,
	"/internal/configfile": plus(facts, "/internal/rootfs"),
	"/internal/resolve":    plus(facts, "/internal/setting", "/internal/configfile"),
	"/internal/check":      plus(facts, "/internal/setting", "/internal/configfile", "/internal/resolve"),
	"/internal/policy":     plus(wording, "/internal/check"),
	"/internal/upgrade":    middle,
	"/internal/move":       middle,
	"/config":              plus(middle, "/internal/move", "/flags"),
	"/labels":              values,
	"/taints":              values,
	"/sysctls":             values,
	"/selector":            plus(values, "/labels"),
	"/flags":               plus(middle, "/internal/move", "/labels", "/taints", "/sysctls"),
	"/shellquote":          wording,
	"/shellquote/windows":  wording,
	"/internal/units":      plus(wording, "/internal/rootfs"),
	"/systemd":             {"/internal/units"},
	"/internal/source":     plus(wording, "/internal/hole", "/internal/document"),
	"/internal/script":     plus(wording, "/internal/source"),
	"/internal/terraform":  plus(wording, "/internal/source", "/internal/document"),
	"/internal/find/whole": {anInstaller, "/internal/find", "/internal/script", "/internal/terraform"},
	"/internal/installer":  readers,
	anInstaller:            plus(readers, anInstaller, "/internal/rootfs"),
	"/internal/find":       readers,
	"/formats":             plus(readers, anInstaller, "/internal/find", "/flags"),
	"/flags/flagstest":     plus(middle, anInstaller, "/internal/find", "/internal/script", "/flags", "/formats", "/labels", "/taints", "/sysctls", "/selector"),
	"/scan":                plus(readers, anInstaller, "/internal/find", "/internal/find/whole", "/internal/policy", "/flags", "/formats"),
}

// anInstaller stands for each folder under that of package installer.
const anInstaller = "/internal/installer/"

// rowOf returns the name by which mayImport knows a package.
func rowOf(name string) string {
	if strings.HasPrefix(name, anInstaller) {
		return anInstaller
	}
	return name
}

func plus(packages []string, more ...string) []string { return slices.Concat(packages, more) }

var (
	wording = []string{"/internal/chars", "/internal/report"}
	values  = plus(wording, "/internal/list", "/internal/document", "/internal/opaque")
	facts   = plus(values, "/internal/hole", "/internal/grammar", "/internal/kubelet", "/internal/preset")
	middle  = plus(facts, "/internal/setting", "/internal/check", "/internal/configfile", "/internal/resolve")
	quoters = []string{"/shellquote", "/shellquote/windows", "/systemd", "/internal/units"}
	readers = slices.Concat(middle, quoters, []string{"/internal/source", "/internal/installer"})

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
		allowed, isLibrary := mayImport[rowOf(name)]
		isCaller := strings.HasPrefix(name, "/cmd/") || strings.HasPrefix(name, "/examples/")
		if !isLibrary && !isCaller && name != "/internal/testcases" {
			t.Errorf("%s has no place in the layout", parts[0])
		}
		for path := range strings.FieldsSeq(parts[1]) {
			ours, isOurs := strings.CutPrefix(path, module)
			switch {
			case strings.HasPrefix(name, "/examples/") && strings.HasPrefix(ours, "/internal"),
				isLibrary && slices.Contains(impure, path),
				isLibrary && isOurs && ours != "" && !slices.Contains(allowed, rowOf(ours)):
				t.Errorf("%s imports %s", parts[0], path)
			}
		}
		isForScans := slices.Contains([]string{"/scan", "/internal/find/whole", "/internal/script", "/internal/terraform"}, name)
		hasParser := strings.Contains(parts[2], "hashicorp/hcl")
		if name != "/flags/flagstest" { // which only tests import, and which reads user data as a scan does
			hasParser = hasParser || strings.Contains(parts[2], "mvdan.cc/sh")
		}
		if isLibrary && !isForScans && hasParser {
			t.Errorf("%s links the parser of a shell or of Terraform", parts[0])
		}
		if slices.Contains(staysSlight, name) && strings.Contains(parts[2], "k8s.io/api/") {
			t.Errorf("%s links k8s.io/api", parts[0])
		}
	}
}
