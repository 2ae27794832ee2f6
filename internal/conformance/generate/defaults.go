package main

import (
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
	"github.com/kubeletargs/kubeletargs/internal/conformance/realkubelet"
)

// disturbed holds the flags whose fields do not show their defaults in kubelet's log: the
// first two are given to make it log, and kubelet fills in the others when it makes a certificate.
var disturbed = []string{"v", "fail-cgroupv1", "tls-cert-file", "tls-private-key-file"}

// zeros holds the values that a release leaves out when it logs under the file's own names.
var zeros = map[string]string{"bool": "false", "int32": "0", "int64": "0"}

// askDefaults reads each default from the configuration that a real kubelet logs.
func (fields fieldSet) askDefaults(r programs.Release, flags map[string]*flagFacts) {
	file := "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\nfeatureGates:\n"
	for _, f := range fields {
		if f.gate != "" {
			file += "  " + f.gate + ": true\n"
		}
	}
	withFile := loggedConfig(r, realkubelet.Files{"empty.yaml": file}, "--config=/run/empty.yaml")
	without := loggedConfig(r, nil)
	for _, f := range fields {
		f.nameInternal()
		switch {
		case slices.Contains(disturbed, f.flag):
			f.value = flags[f.flag].value
		case strings.HasPrefix(f.kind, "map["):
			// The only maps with entries are the gates above and the thresholds, which have a table of their own.
		default:
			f.value = f.textIn(withFile)
			f.fileChanges = f.gate == "" && f.value != f.textIn(without)
		}
		if f.fileChanges && flags[f.flag].value != f.textIn(without) {
			log.Fatalf("in %s with no file, %s does not have the default of its flag", r, f.path)
		}
	}
}

// nameInternal works out the key under which kubelet marshals the field from its
// internal type. That type has no JSON tags, but it shares the structures for logging and tracing.
func (f *fieldFacts) nameInternal() {
	names := strings.Split(f.path, ".")
	for i := range names {
		names[i] = upperFirst(names[i])
	}
	f.internal = f.goPath
	if names[0] == "Logging" || names[0] == "Tracing" {
		f.internal = names[0] + f.path[len(names[0]):]
	}
	if f.internal == strings.Join(names, ".") {
		f.internal = ""
	}
}

func loggedConfig(r programs.Release, files realkubelet.Files, argv ...string) realkubelet.Configuration {
	result := must(realkubelet.Parse(r, files, slices.Concat(realkubelet.Host(r), argv, []string{"--v=5"})...))
	config := result.Configuration()
	if config == nil {
		log.Fatalf("kubelet %s logged no configuration: %s", r, result.Reason())
	}
	return config
}

func (f *fieldFacts) textIn(config realkubelet.Configuration) string {
	switch value := config.Field(f.path, f.internal).(type) {
	case nil:
		if f.pointer {
			return ""
		}
		return zeros[f.kind]
	case []any:
		var items []string
		for _, item := range value {
			items = append(items, item.(string))
		}
		return strings.Join(items, ",")
	default:
		return fmt.Sprint(value)
	}
}

// A threshold is a default hard eviction threshold.
type threshold struct {
	windows        bool
	signal, amount string
}

var thresholdEntry = regexp.MustCompile(`"([a-zA-Z.]+)": +"(\w+%?)",`)

// thresholdsOf asks a real kubelet for the thresholds of Linux, and reads those of Windows from the source.
func thresholdsOf(r programs.Release) []threshold {
	files := realkubelet.Files{"empty.yaml": "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"}
	var list []threshold
	config := loggedConfig(r, files, "--config=/run/empty.yaml")
	for signal, amount := range config.Field("evictionHard", "").(map[string]any) {
		list = append(list, threshold{signal: signal, amount: amount.(string)})
	}
	const eviction = "k8s.io/kubernetes/pkg/kubelet/eviction"
	name := "defaults_windows.go"
	if _, err := os.Stat(sourcePath(r, eviction, name)); err != nil {
		name = "defaults_others.go" // whose build constraint includes Windows when it has no file of its own
	}
	for _, m := range thresholdEntry.FindAllStringSubmatch(sourceText(r, eviction, name), -1) {
		list = append(list, threshold{windows: true, signal: m[1], amount: m[2]})
	}
	return list
}
