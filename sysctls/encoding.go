package sysctls

import (
	"encoding/json"

	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
)

// MarshalJSON implements [json.Marshaler].
func (l List) MarshalJSON() ([]byte, error) {
	if err := l.Err(); err != nil {
		return nil, err
	}
	return json.Marshal(l.Slice())
}

// UnmarshalJSON implements [json.Unmarshaler]. After an error, a list that was set
// is as it was, and one that was unset has failed.
func (l *List) UnmarshalJSON(data []byte) error {
	tree, err := document.ParseJSON(data)
	return document.Store(opaque.Within(&l.box), &list.Sysctls, tree, err)
}

// MarshalYAML implements the Marshaler of yaml.v2 and yaml.v3.
func (l List) MarshalYAML() (any, error) {
	if l.IsZero() || l.Err() != nil {
		return nil, l.Err() // a nil slice would be written as []
	}
	return l.Slice(), nil
}

// UnmarshalYAML implements the Unmarshaler that yaml.v2 and yaml.v3 share.
func (l *List) UnmarshalYAML(decode func(any) error) error {
	tree, err := document.Decode[[]string](decode, "sysctls as a list of strings")
	return document.Store(opaque.Within(&l.box), &list.Sysctls, tree, err)
}
