package taints

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// MarshalJSON implements [json.Marshaler].
func (l List) MarshalJSON() ([]byte, error) { return json.Marshal(l.API()) }

// UnmarshalJSON implements [json.Unmarshaler].
func (l *List) UnmarshalJSON(data []byte) error { return l.UnmarshalYAML(list.FromJSON(data)) }

// MarshalYAML implements the Marshaler of yaml.v2 and yaml.v3.
func (l List) MarshalYAML() (any, error) {
	if l.IsZero() {
		return nil, nil // a nil slice would be written as []
	}
	type object struct {
		Key    string `yaml:"key"`
		Value  string `yaml:"value,omitempty"`
		Effect string `yaml:"effect"`
	}
	objects := make([]object, 0, l.Len())
	for it := range list.Taints.Items(l.list.Text) {
		objects = append(objects, object(it))
	}
	return objects, nil
}

// UnmarshalYAML implements the Unmarshaler that yaml.v2 and yaml.v3 share.
func (l *List) UnmarshalYAML(decode func(any) error) error {
	return list.Decode(l, decode, "taints as a list of {key, value, effect}", fromObjects)
}

// fromObjects reads maps, not structs, so that a misspelt field is not lost.
func fromObjects(objects []list.Strings) (List, error) {
	if objects == nil {
		return List{}, nil
	}
	var r report.Report
	items := make([]list.Item, len(objects))
	for i, object := range objects {
		items[i] = list.Item{Key: object["key"], Value: object["value"], Effect: object["effect"]}
		for _, name := range slices.Sorted(maps.Keys(object)) {
			if f := knownField(name); f != nil {
				p := f.Problem(name, knownField)
				p.Source = report.Index(i)
				r.Add(p)
			}
		}
	}
	return finish(items, &r)
}

func knownField(name string) *report.Fault {
	return report.OneOf(kubeletargs.InvalidKey, "field", name, "key", "value", "effect")
}
