package realconfig

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubeletargs/kubeletargs/internal/conformance/realkubelet"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
)

// logConfig makes kubelet log its configuration, and leaves the field logging.verbosity alone.
const logConfig = "--vmodule=server=5"

// line returns all the flags that kubelet gets for the node.
func (n node) line() []string {
	return slices.Concat([]string{"--kubeconfig=/run/absent"}, realkubelet.Host(n.release), n.argv, []string{logConfig})
}

func (n node) run(t *testing.T) realkubelet.Result {
	t.Helper()
	result, err := realkubelet.Parse(n.release, n.files, n.line()...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// fieldsOf returns each field of a configuration by its path, less the differences that have no meaning.
func fieldsOf(config realkubelet.Configuration, release int) map[string]any {
	fields := map[string]any{}
	for s := range kubelet.WithFields("") {
		f := s.Field(release)
		if f == nil || s == kubelet.TLSCertFile || s == kubelet.TLSPrivateKeyFile {
			continue // before 1.37 the log names the certificate that kubelet made
		}
		value := config.Field(s.FieldPath(), f.Internal)
		if nanoseconds, ok := value.(json.Number); ok && f.Type == "TimeOrMetaDuration" {
			n, _ := nanoseconds.Int64()
			value = time.Duration(n).String()
		}
		if headers, ok := value.(map[string]any); ok && s == kubelet.ManifestURLHeader {
			for name := range headers {
				headers[name] = "hidden"
			}
		}
		if s == kubelet.ManifestURL && !isZero(value) {
			value = "hidden"
		}
		_, isList := f.Type.Item()
		if value = simplified(value, isList); value != nil && (f.Traits.Has(kubelet.Pointer) || !isZero(value)) {
			fields[s.FieldPath()] = value
		}
	}
	return fields
}

func isZero(value any) bool { return value == nil || value == "" || value == false || value == "0" }

// simplified returns nil for an empty list or map, and numbers as text. In
// the items of a list it drops zeros, and the letter case of kubelet's internal type.
func simplified(value any, inList bool) any {
	switch value := value.(type) {
	case json.Number:
		return value.String()
	case []any:
		var list []any
		for _, item := range value {
			list = append(list, simplified(item, inList))
		}
		if list == nil {
			return nil
		}
		return list
	case map[string]any:
		m := map[string]any{}
		for key, entry := range value {
			if entry = simplified(entry, false); !inList {
				m[key] = entry
			} else if !isZero(entry) {
				m[strings.ToLower(key)] = entry
			}
		}
		if len(m) == 0 {
			return nil
		}
		return m
	}
	return value
}

func decodeConfiguration(t *testing.T, data []byte) realkubelet.Configuration {
	t.Helper()
	dec := json.NewDecoder(strings.NewReader(string(data)))
	dec.UseNumber()
	var config realkubelet.Configuration
	if err := dec.Decode(&config); err != nil {
		t.Fatal(err)
	}
	return config
}
