// Package sysctls holds the sysctls that pods may set, as --allowed-unsafe-sysctls
// takes them.
//
//	list    = [pattern {"," pattern}]       CSV: no spaces, no empty items
//	pattern = word {("." | "/") word}       at most 253 characters; may end in "*"
//	word    = lower-case letters and digits, with "-" or "_" between them
//
// If a pattern's first separator is a slash, its dots and slashes trade places:
// net/ipv4/conf/eth0.10/forwarding is net.ipv4.conf.eth0/10.forwarding.
//
// A [List] is valid by construction, and kubelet reads its text as exactly those
// patterns. Whether kubelet takes a sysctl to be namespaced depends on the
// release, so package flags checks that.
package sysctls

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A List is an immutable set of names and globs, safe to share and to compare
// with ==. The zero List is unset, which differs from empty. In JSON and YAML it
// is a list of strings, or null if unset.
type List struct{ list list.List }

// ParseList reads text as kubelet does. The empty text gives an empty list.
func ParseList(text string) (List, error) {
	list, err := list.Whole(list.Sysctls.Parse(text))
	return List{list}, err
}

// MustParseList is [ParseList] for constants. It panics on an error.
func MustParseList(text string) List { return report.Must(ParseList(text)) }

// FromSlice returns the given patterns, taken literally. A nil slice is unset.
func FromSlice(patterns []string) (List, error) {
	if patterns == nil {
		return List{}, nil
	}
	items := make([]list.Item, len(patterns))
	for i, pattern := range patterns {
		items[i].Key = pattern
	}
	list, err := list.Whole(list.Sysctls.From(items, report.Index))
	return List{list}, err
}

// String returns the canonical text: dot form, sorted, with no repeats.
func (l List) String() string { return l.list.Text }

// Slice returns the patterns in a new slice, which is nil only if l is unset.
func (l List) Slice() []string {
	if l.IsZero() {
		return nil
	}
	return slices.AppendSeq(make([]string, 0, l.Len()), l.all())
}

func (l List) all() iter.Seq[string] {
	return strings.FieldsFuncSeq(l.list.Text, func(r rune) bool { return r == ',' })
}

// Allows reports whether l lets a pod set the sysctl, named in dot or slash form.
// The sysctls that kubelet always allows are not considered.
func (l List) Allows(name string) bool {
	if list.Sysctl(name) != nil || strings.HasSuffix(name, "*") {
		return false
	}
	name = list.DotForm(name)
	for pattern := range l.all() {
		if prefix, glob := strings.CutSuffix(pattern, "*"); name == pattern || glob && strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}

// Len returns the number of patterns.
func (l List) Len() int { return l.list.Len() }

// IsZero reports whether l is unset.
func (l List) IsZero() bool { return !l.list.IsSet }

// Equal reports whether l and other are the same. Unset does not equal empty.
func (l List) Equal(other List) bool { return l == other }

// Merge returns the patterns of both lists.
func (l List) Merge(other List) List { return List{list.Sysctls.Merge(l.list, other.list)} }

// MarshalJSON implements [json.Marshaler].
func (l List) MarshalJSON() ([]byte, error) { return json.Marshal(l.Slice()) }

// UnmarshalJSON implements [json.Unmarshaler].
func (l *List) UnmarshalJSON(data []byte) error { return l.UnmarshalYAML(list.FromJSON(data)) }

// MarshalYAML implements the Marshaler of yaml.v2 and yaml.v3.
func (l List) MarshalYAML() (any, error) {
	if l.IsZero() {
		return nil, nil // a nil slice would be written as []
	}
	return l.Slice(), nil
}

// UnmarshalYAML implements the Unmarshaler that yaml.v2 and yaml.v3 share.
func (l *List) UnmarshalYAML(decode func(any) error) error {
	return list.Decode(l, decode, "sysctls as a list of strings", FromSlice)
}
