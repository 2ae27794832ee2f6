package realkubelet

import (
	"bytes"
	"encoding/json"
	"strings"
	"time"

	"github.com/kubeletargs/kubeletargs/internal/kubelet"
)

// ConfigurationOf returns a configuration of ours in the form of one that a kubelet logged.
func ConfigurationOf(fields map[string]any) (Configuration, error) {
	data, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var config Configuration
	err = decoder.Decode(&config)
	return config, err
}

// Fields returns each field by its path, less the differences that have no meaning.
func (c Configuration) Fields(release int) map[string]any {
	fields := map[string]any{}
	for s := range kubelet.WithFields("") {
		f := s.Field(release)
		if f == nil || s == kubelet.TLSCertFile || s == kubelet.TLSPrivateKeyFile {
			continue // before 1.37 the log names the certificate that kubelet made
		}
		value := c.Field(s.FieldPath(), f.Internal)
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
