package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/api/equality"
	_ "k8s.io/component-base/logs/json/register" // adds the flags of the JSON log format
	"k8s.io/kubelet/config/v1beta1"
	"k8s.io/kubernetes/cmd/kubelet/app/options"
	"k8s.io/kubernetes/pkg/kubelet/apis/config"
	"k8s.io/kubernetes/pkg/kubelet/apis/config/scheme"
	"k8s.io/kubernetes/pkg/kubelet/kubeletconfig/configfiles"
	"k8s.io/kubernetes/pkg/util/filesystem"
)

// probes holds, for each type of flag, a value that is no flag's default, and
// the zero value as a flag and as JSON.
var probes = map[string]struct{ sample, zero, zeroJSON string }{
	"bool":                               {"", "false", `false`},
	"string":                             {"/sample", "", `""`},
	"ip":                                 {"192.0.2.1", "", `""`},
	"int":                                {"7", "0", `0`},
	"int32":                              {"7", "0", `0`},
	"Level":                              {"7", "0", `0`},
	"duration":                           {"7s", "0s", `"0s"`},
	"quantity":                           {"7", "0", `"0"`},
	"strings":                            {"sample", "", `[]`},
	"mapStringString":                    {"a=b<c", "", `{}`},
	"mapStringBool":                      {"AllAlpha=false", "", `{}`},
	"colonSeparatedMultimapStringString": {"a:b", "", `{}`},
	"[]v1.Taint":                         {"a=b:NoSchedule", "", `[]`},
	"reserved-memory":                    {"0:memory=1Gi", "", `[]`},
	"pattern=N,...":                      {"a=1", "", `[]`},
}

// mapFields finds the config field of each flag, and where the two differ in
// meaning, by trying both with the newest release's own loader.
func mapFields(flags map[string]*flag) {
	dir := must(os.MkdirTemp("", "generate"))
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "config.json")

	fs := pflag.NewFlagSet("", pflag.ContinueOnError)
	options.AddKubeletConfigFlags(fs, &config.KubeletConfiguration{})
	fs.VisitAll(func(pf *pflag.Flag) {
		f := flags[pf.Name]
		probe, ok := probes[f.kind]
		if !ok {
			log.Fatalf("no probe for --%s, of type %s", pf.Name, f.kind)
		}
		withFlag := func(value string) *config.KubeletConfiguration {
			kc, _ := load(file, nil, nil, "--"+pf.Name+"="+value)
			return kc
		}
		base, _ := load(file, nil, nil)
		if f.kind == "bool" {
			if probe.sample = "true"; equality.Semantic.DeepEqual(base, withFlag("true")) {
				probe.sample = "false"
			}
		}
		path, value := changed(versioned(base), versioned(withFlag(probe.sample)))
		same := func(flagValue string, fileValue any) bool {
			kc, err := load(file, path, fileValue)
			return err == nil && equality.Semantic.DeepEqual(kc, withFlag(flagValue))
		}
		if path == nil || !same(probe.sample, value) {
			return
		}
		f.field = strings.Join(path, ".")
		if !same(probe.zero, json.RawMessage(probe.zeroJSON)) {
			f.traits = append(f.traits, "ZeroIsDefault")
		}
		if f.kind == "string" && !same("relative", "relative") {
			f.traits = append(f.traits, "RelativeToFile")
		}
	})
}

// load returns the configuration of a kubelet with the flags and a file that holds value at path.
func load(file string, path []string, value any, flags ...string) (*config.KubeletConfiguration, error) {
	document := map[string]any{"apiVersion": v1beta1.SchemeGroupVersion.String(), "kind": "KubeletConfiguration"}
	if len(path) > 0 {
		for i := len(path) - 1; i > 0; i-- {
			value = map[string]any{path[i]: value}
		}
		document[path[0]] = value
	}
	check(os.WriteFile(file, must(json.Marshal(document)), 0o600))
	kc, err := must(configfiles.NewFsLoader(&filesystem.DefaultFs{}, file)).Load(context.Background())
	if err != nil {
		return nil, err
	}
	// As in kubelet, the flags are bound after loading, which itself resets some fields.
	fs := pflag.NewFlagSet("", pflag.ContinueOnError)
	fs.SetOutput(&strings.Builder{})
	options.AddKubeletConfigFlags(fs, kc)
	return kc, fs.Parse(flags)
}

func versioned(kc *config.KubeletConfiguration) map[string]any {
	s, _, err := scheme.NewSchemeAndCodecs()
	check(err)
	var out v1beta1.KubeletConfiguration
	check(s.Convert(kc, &out, nil))
	var document map[string]any
	check(json.Unmarshal(must(json.Marshal(out)), &document))
	return document
}

// changed returns the path and value of a field that after has and that differs in before.
func changed(before, after map[string]any) ([]string, any) {
	for name, value := range after {
		if reflect.DeepEqual(before[name], value) {
			continue
		}
		if inner, ok := before[name].(map[string]any); ok {
			path, value := changed(inner, value.(map[string]any))
			return append([]string{name}, path...), value
		}
		return []string{name}, value
	}
	return nil, nil
}
