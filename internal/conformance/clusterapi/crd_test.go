package clusterapi_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
	"github.com/kubeletargs/kubeletargs/internal/conformance/realkubelet"
	"github.com/kubeletargs/kubeletargs/internal/testcases"
)

// buildProvider runs controller-gen on testdata/provider, as a module of its own with
// the library's dependencies. It returns the program and its CRD.
func buildProvider(t *testing.T) (program, crd string) {
	const module = "github.com/kubeletargs/kubeletargs"
	dir := t.TempDir()
	run := func(command ...string) string {
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%q: %v\n%s", command, err, out)
		}
		return string(out)
	}
	check(t, os.CopyFS(dir, os.DirFS("testdata/provider")))
	for _, name := range []string{"go.mod", "go.sum"} {
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(testcases.File(t, name)), 0o600))
	}
	run("go", "mod", "edit", "-module=example.com/provider",
		"-require="+module+"@v0.0.0", "-replace="+module+"="+testcases.Root())
	controllerGen := programs.Path(t, "controller-gen-0.19.0/bin/controller-gen")
	crd = run(controllerGen, "object", "crd", "paths=.", "output:crd:stdout")
	run("go", "build", "-o", "provider", ".")
	return filepath.Join(dir, "provider"), crd
}

func TestOurTypesWorkInACustomResource(t *testing.T) {
	program, crd := buildProvider(t)
	t.Run("the schema describes the keys", func(t *testing.T) { checkDescriptions(t, crd) })

	specs := []string{
		`{}`,
		`{"value": {}, "pointer": {}, "registrationPointer": {}}`,
		`{"value": {"taints": []}, "pointer": {"taints": []}, "list": [{"taints": []}], "byZone": {"a": {"taints": []}}}`,
		`{"value": {"taints": null, "flags": {"v": null}}, "pointer": {"taints": {}, "labels": {}, "sysctls": []}}`,
		`{"value": {"taints": ["a=b:NoSchedule", {"key": "c", "effect": "NoExecute"}], "labels": {"v": "1.10", "e": ""},
			"sysctls": "net.*", "flags": {"max-pods": 110, "fail-swap-on": false, "eviction-hard": "memory.available<5%"}}}`,
		`{"value": {"lables": {"a": "b"}, "labels": {"a": true}, "taints": 5}}`, // for Build to refuse, and not to be pruned
		`{"registration": {"taints": []}, "registrationPointer": {"taints": []}}`,
		`{"registration": {"kubeletExtraArgs": [{"name": "resolv-conf", "value": ""}, {"name": "v", "value": "2"}]}}`,
		`{"registration": {"taints": [{"key": "a", "effect": "NoExecute", "timeAdded": "2020-01-01T00:00:00Z"}]}}`,
	}
	result, err := realkubelet.Client(realkubelet.Files{"crd.yaml": crd}, append([]string{program}, specs...)...)
	check(t, err)
	if !result.OK {
		t.Fatal(result.Log)
	}
	returned := json.NewDecoder(strings.NewReader(result.Output))
	for _, spec := range specs {
		var want, got any
		check(t, json.Unmarshal([]byte(spec), &want))
		check(t, returned.Decode(&got))
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s came back changed:\n%s", spec, diff)
		}
	}
}

func checkDescriptions(t *testing.T, crd string) {
	type schema struct {
		Description string
		Properties  map[string]schema
	}
	var definition struct {
		Spec struct {
			Versions []struct {
				Schema struct{ OpenAPIV3Schema schema }
			}
		}
	}
	check(t, yaml.Unmarshal([]byte(crd), &definition))
	fields := definition.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"].Properties
	description := fields["value"].Description
	if strings.Contains(description, "[") {
		t.Errorf("the description has what is meant for Go programmers: %s", description)
	}
	for _, key := range []string{"labels", "taints", "sysctls", "flags"} {
		if !strings.Contains(description, key) {
			t.Errorf("the description does not name %s: %s", key, description)
		}
		if fields["pointer"].Properties[key].Description == "" {
			t.Errorf("under a field with a description of its own, %s has none", key)
		}
	}
	for _, key := range []string{"kubeletExtraArgs", "taints"} {
		if fields["registration"].Properties[key].Description == "" {
			t.Errorf("a registration's %s has no description", key)
		}
	}
}
