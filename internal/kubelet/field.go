package kubelet

import (
	"iter"
	"sort"
	"strings"
)

// A field is what the catalogue knows of a setting's config field.
type field struct {
	path string
	runs []Field // oldest first
}

// A Field describes a setting's field of a KubeletConfiguration in a run of releases.
type Field struct {
	Span
	Type FieldType
	// Default is the value when a config file leaves the field out. A list's items are joined by commas.
	// It is empty if the field then has no value. The hard eviction thresholds are in [DefaultThresholds].
	Default string
	Traits  Traits
	// Gate names a feature gate without which the field has no default.
	Gate string
	// Internal is the field's path in kubelet's internal type, whose names kubelet logs before 1.37.
	// It is set only where that is more than the path with each name's first letter in upper case.
	Internal string
}

// A FieldType is written as in Go: "int32", "[]string", "map[string]bool". The names that are not Go's own
// are Duration, TimeOrMetaDuration, Quantity, Time, and those of the structures in [Members].
type FieldType string

// Item returns the type of a list's items, and whether t is a list.
func (t FieldType) Item() (FieldType, bool) {
	item, ok := strings.CutPrefix(string(t), "[]")
	return FieldType(item), ok
}

// Entry returns the type of a map's values, and whether t is a map.
func (t FieldType) Entry() (FieldType, bool) {
	entry, ok := strings.CutPrefix(string(t), "map[string]")
	return FieldType(entry), ok
}

// A Member is one field of a structure that is an item of a list, such as a taint's key.
type Member struct {
	Of   FieldType
	Name string
	Type FieldType
	Span
}

// A Threshold is a hard eviction threshold that applies by default.
type Threshold struct {
	Signal, Amount string
	Windows        bool // it applies on Windows, and not on Linux
	Span
}

// ByField returns the setting whose field has the path in some release, or [None].
func ByField(path string) Setting {
	if i := searchFields(path); i < len(byPath) && byPath[i].FieldPath() == path {
		return byPath[i]
	}
	return None
}

// WithFields returns each setting that has, in some release, a field whose path
// starts with the prefix. They come in order of path.
func WithFields(prefix string) iter.Seq[Setting] {
	return func(yield func(Setting) bool) {
		for _, s := range byPath[searchFields(prefix):] {
			if !strings.HasPrefix(s.FieldPath(), prefix) || !yield(s) {
				return
			}
		}
	}
}

func searchFields(path string) int {
	return sort.Search(len(byPath), func(i int) bool { return byPath[i].FieldPath() >= path })
}

// FieldPath returns the path of s's field, such as "logging.format", or "" if it never had one.
func (s Setting) FieldPath() string { return fields[s].path }

// Field returns s's field in a release, or nil if the release has none.
func (s Setting) Field(release int) *Field {
	runs := fields[s].runs
	for i := range runs {
		if runs[i].Has(release) {
			return &runs[i]
		}
	}
	return nil
}

// FieldSpan returns the first and last releases that have s's field. It is the
// zero Span if none has.
func (s Setting) FieldSpan() Span {
	runs := fields[s].runs
	if runs == nil {
		return Span{}
	}
	return Span{runs[0].Since, runs[len(runs)-1].Until}
}
