package flags

import (
	"encoding/json"
	"reflect"
	"strings"
	"time"

	"github.com/kubeletargs/kubeletargs/internal/document"
)

// This file leads from a value's JSON back to its Go values. The JSON says which keys there
// are, but it has lost their types: in it, a time.Duration is only a number.

// spellDurations replaces each number that package json made of a time.Duration in v with the duration's text.
func spellDurations(n *document.Node, v reflect.Value) {
	v = indirect(v)
	if !v.IsValid() || writesOwnJSON(v) {
		return
	}
	if v.Type() == reflect.TypeFor[time.Duration]() {
		n.Text, n.Bare = time.Duration(v.Int()).String(), false
	}
	for i := range n.Children {
		spellDurations(&n.Children[i], member(v, n.Children[i].Key))
	}
}

// member returns the Go value that the JSON of a map or struct has under a key. It is not valid if that is not known.
func member(v reflect.Value, key string) reflect.Value {
	switch v = indirect(v); {
	case !v.IsValid() || writesOwnJSON(v):
	case v.Kind() == reflect.Map && v.Type().Key().Kind() == reflect.String:
		return v.MapIndex(reflect.ValueOf(key).Convert(v.Type().Key()))
	case v.Kind() == reflect.Struct:
		return fieldByKey(v, key)
	}
	return reflect.Value{}
}

func writesOwnJSON(v reflect.Value) bool {
	if v.CanAddr() {
		v = v.Addr()
	}
	return v.Type().Implements(reflect.TypeFor[json.Marshaler]())
}

// fieldByKey returns the field that package json writes under a key: the least deeply embedded
// one of that name and, among those, the one with a tag. Where that leaves several, it writes no such key.
func fieldByKey(v reflect.Value, key string) reflect.Value {
	seen := map[reflect.Type]bool{v.Type(): true} // a struct may embed a pointer to itself
	for level := []reflect.Value{v}; len(level) > 0; {
		var untagged reflect.Value
		var embedded []reflect.Value
		for _, parent := range level {
			for i := range parent.NumField() {
				field, value := parent.Type().Field(i), parent.Field(i)
				name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				switch inner := reflect.Indirect(value); {
				case field.Anonymous && name == "" && inner.Kind() == reflect.Struct:
					if !seen[inner.Type()] {
						embedded, seen[inner.Type()] = append(embedded, inner), true
					}
				case !field.IsExported():
				case name == key:
					return value
				case name == "" && field.Name == key:
					untagged = value
				}
			}
		}
		if untagged.IsValid() {
			return untagged
		}
		level = embedded
	}
	return reflect.Value{}
}
