package flags

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// FromFields returns the flags of a struct that mirrors a part of KubeletConfiguration, as
// the kubelet section of a provider's API often does. Each field is known by its JSON name,
// so `json:"imageGCHighThresholdPercent"` gives --image-gc-high-threshold. A field with no such tag
// is known by its Go name. Letter case does not matter, and a nil pointer gives no flags.
//
// A field takes the types that [FromMap] takes, or is a struct of further fields, as
// authentication is. A field with its zero value is unset, unless it is a number or a boolean
// that is not tagged omitempty or omitzero. A pointer to zero is a value, and so is an empty map or slice.
//
// A field that is set and has no flag is an error, since its value would be lost. To
// leave out a field of your own, give it its zero value in a copy of the struct.
func FromFields(fields any) (Set, error) {
	var r fieldReader
	switch v := indirect(reflect.ValueOf(fields)); v.Kind() {
	case reflect.Invalid: // nil
	case reflect.Struct:
		r.addStruct(v, "", 0)
	default:
		r.Add(kubeletargs.Problem{Code: kubeletargs.InvalidValue, Cause: "fields come from a struct, and not from a " + v.Type().String()})
	}
	return finish(r.Finish())
}

// maxStructDepth is more than any real type needs. It stops at structs that point to themselves.
const maxStructDepth = 16

// A fieldReader builds a set from structs.
type fieldReader struct{ setting.Builder }

// addStruct adds the fields of v, whose paths start with the prefix.
func (r *fieldReader) addStruct(v reflect.Value, prefix string, depth int) {
	if depth > maxStructDepth {
		r.Add(kubeletargs.Problem{Code: kubeletargs.Limit, Cause: "the structs are nested too deeply, or point to themselves"})
		return
	}
	for i := 0; i < v.NumField() && !r.Full(); i++ {
		field := v.Type().Field(i)
		tag := field.Tag.Get("json")
		name, options, _ := strings.Cut(tag, ",")
		value := indirect(v.Field(i))
		switch {
		case tag == "-" || !value.IsValid():
		case field.Anonymous && name == "" && value.Kind() == reflect.Struct:
			r.addStruct(value, prefix, depth+1)
		case field.IsExported():
			path := prefix + cmp.Or(name, field.Name)
			if value.Kind() == reflect.Struct && kubelet.IsGroup(path) {
				r.addStruct(value, path+".", depth+1)
			} else if isSet(v.Field(i), options) {
				r.addField(value, path)
			}
		}
	}
}

// isSet reports whether a field, whose tag has the options, says anything.
func isSet(field reflect.Value, options string) bool {
	if !field.IsZero() {
		return true
	}
	all := strings.Split(options, ",")
	isOptional := slices.Contains(all, "omitempty") || slices.Contains(all, "omitzero")
	return !isOptional && (field.Kind() == reflect.Bool || field.CanInt() || field.CanUint() || field.CanFloat())
}

func (r *fieldReader) addField(v reflect.Value, path string) {
	at := kubeletargs.Source{Path: path}
	switch s := kubelet.ByFieldInAnyCase(path); {
	case strings.EqualFold(path, "apiVersion") || strings.EqualFold(path, "kind"): // which are not settings
	case s == kubelet.None:
		r.Add(kubeletargs.Problem{Code: kubeletargs.UnknownField, Source: at, Field: path,
			Cause: "a KubeletConfiguration has no such field", Fix: kubelet.NearestField(path).FieldPath()})
	case s.FlagName() == "":
		r.Add(kubeletargs.Problem{Code: kubeletargs.CannotCarry, Source: at, Field: path,
			Cause: "this field has no flag, so only a config file can set it"})
	default:
		if f := setting.FlagOf(s); r.Once(f, at) {
			typed{&r.Builder, f, at}.add(v)
		}
	}
}
