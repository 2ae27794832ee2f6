package realkubelet

import (
	"encoding/json"
	"strings"

	"sigs.k8s.io/yaml"
)

// A Configuration is the effective configuration that a kubelet logged. Its numbers are [json.Number].
type Configuration map[string]any

// Configuration returns the configuration in the log, or nil if there is none.
func (r Result) Configuration() Configuration {
	var config Configuration
	useNumber := func(d *json.Decoder) *json.Decoder {
		d.UseNumber()
		return d
	}
	if yaml.Unmarshal([]byte(r.Config()), &config, useNumber) != nil {
		return nil
	}
	return config
}

// Field returns the value of a field, or nil. Before 1.37 kubelet logs the names of its
// internal type, so letter case is ignored, and the internal path is tried too.
func (c Configuration) Field(path, internal string) any {
	var value any = map[string]any(c)
	for name := range strings.SplitSeq(path, ".") {
		parent, _ := value.(map[string]any)
		value = nil
		for key, child := range parent {
			if strings.EqualFold(key, name) {
				value = child
			}
		}
	}
	if value == nil && internal != "" {
		return c.Field(internal, "")
	}
	return value
}
