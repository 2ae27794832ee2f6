package flags

import (
	"encoding"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
	"github.com/kubeletargs/kubeletargs/labels"
	"github.com/kubeletargs/kubeletargs/sysctls"
	"github.com/kubeletargs/kubeletargs/taints"
)

// FromMap returns the flags in m, whose keys are names with or without dashes. With
// map[string]any, one call and one error check take a whole object's typed fields.
// A value is one of these, or a pointer to one:
//
//   - a string, which is read as kubelet reads --name=value
//   - a boolean, a number, an IP address, or a time.Duration
//   - a metav1.Duration, a resource.Quantity or an intstr.IntOrString
//   - a slice of those, which are joined as the items of a list, so that a string with
//     commas gives several; to take each as one item, use a list's FromSlice
//   - a map from strings to those, such as a corev1.ResourceList, for labels, gates,
//     thresholds and reservations
//   - a []corev1.Taint, a []taints.Taint, a labels.List, a taints.List or a sysctls.List
//
// A nil pointer, slice or map leaves its flag or key unset, while 0 and false are values. An
// empty string, slice or map gives an empty flag. That clears what earlier layers of a [Merge] or
// a config file have set. [Set.WithoutEmpty] drops such flags.
func FromMap[V any](m map[string]V) (Set, error) {
	var b setting.Builder
	for _, name := range slices.Sorted(maps.Keys(m)) {
		at := report.Entry(name)
		f, ok := b.Named(strings.TrimLeft(name, "-"), at)
		if !ok || b.Full() || !b.Once(f, at) {
			continue
		}
		if value := indirect(reflect.ValueOf(m[name])); value.IsValid() {
			typed{&b, f, at}.add(value)
		} else if p, isNearMiss := nearMiss(name, "a value for it would be refused"); isNearMiss {
			p.Source, p.Warning = at, true
			b.Add(p)
		}
	}
	return finish(b.Finish())
}

// indirect returns what v points to. The result is not valid if there is a nil on the way.
func indirect(v reflect.Value) reflect.Value {
	const maxSteps = 16 // a pointer may point to itself
	for n := 0; n < maxSteps && (v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface); n++ {
		v = v.Elem()
	}
	if (v.Kind() == reflect.Slice || v.Kind() == reflect.Map) && v.IsNil() {
		return reflect.Value{}
	}
	return v
}

// isList reports whether v is a slice of items. Bytes are not a list of numbers.
func isList(v reflect.Value) bool {
	return v.Kind() == reflect.Slice && v.Type().Elem().Kind() != reflect.Uint8
}

// A typed adds one flag from a Go value.
type typed struct {
	b    *setting.Builder
	flag setting.Flag
	at   kubeletargs.Source
}

func (t typed) add(v reflect.Value) {
	if t.addOwnType(v.Interface()) {
		return
	}
	text, isSingle := textOf(v)
	switch {
	case isSingle:
		t.b.AddValue(t.flag, setting.At(text, t.at))
	case isList(v):
		t.b.AddValues(t.flag, setting.Origins(splitJoined(t.flag, t.textsOf(v)), t.at), t.at)
	case v.Kind() == reflect.Map && v.Type().Key().Kind() == reflect.String && isMap(t.flag):
		t.addMap(v)
	default:
		t.refuse(v)
	}
}

// addOwnType adds a value whose type is meant for this very flag, and reports whether it is one.
func (t typed) addOwnType(value any) bool {
	switch items := value.(type) { // the list keeps its error
	case []corev1.Taint:
		value, _ = taints.FromAPI(items)
	case []taints.Taint:
		value, _ = taints.Of(items...)
	}
	switch l := value.(type) {
	case labels.List:
		return addIfFor(t, kubelet.NodeLabels, opaque.Open(l))
	case taints.List:
		return addIfFor(t, kubelet.RegisterWithTaints, opaque.Open(l))
	case sysctls.List:
		return addIfFor(t, kubelet.AllowedUnsafeSysctls, opaque.Open(l))
	}
	return false
}

func addIfFor(t typed, own kubelet.Setting, l list.Public) bool {
	if t.flag.Setting == own {
		addList(t.b, t.flag, l, t.at)
	}
	return t.flag.Setting == own
}

// addMap adds a map's entries. A key with a slice has several values, as a header or a taint may.
func (t typed) addMap(m reflect.Value) {
	keys := m.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	isEmpty := true
	l := t.b.List(t.flag, t.at)
	for _, key := range keys {
		at := report.Within(t.at, report.Entry(key.String()))
		for _, text := range t.textsOf(indirect(m.MapIndex(key))) {
			it := list.Item{Key: key.String(), Value: text}
			if t.flag.Grammar.Items.HasEffect {
				it = list.KeyedTaint(key.String(), text)
			}
			l.AddItem(it, at)
			isEmpty = false
		}
	}
	if !isEmpty || m.Len() == 0 { // entries that are all unset make no empty flag, which would clear the defaults
		l.Finish()
	}
}

// textsOf returns the text of a single value, or of each item of a slice. A nil has none.
func (t typed) textsOf(v reflect.Value) (texts []string) {
	if !v.IsValid() {
		return nil
	}
	if text, isSingle := textOf(v); isSingle {
		return []string{text}
	}
	if !isList(v) {
		t.refuse(v)
		return nil
	}
	for _, item := range v.Seq2() {
		text, isSingle := textOf(indirect(item))
		if !isSingle {
			t.refuse(v)
			return nil
		}
		texts = append(texts, text)
	}
	return texts
}

func (t typed) refuse(v reflect.Value) {
	t.b.Add(kubeletargs.Problem{Code: kubeletargs.InvalidValue, Source: t.at, Flag: t.flag.Name,
		Cause: "the flag cannot take this value of the type " + v.Type().String()})
}

// textOf returns a single value as a flag spells it, and whether v is one.
func textOf(v reflect.Value) (string, bool) {
	if !v.IsValid() {
		return "", false
	}
	pointer := reflect.New(v.Type()) // which has the methods of both receivers
	pointer.Elem().Set(v)
	switch value := pointer.Interface().(type) {
	case *time.Duration:
		return value.String(), true
	case *metav1.Duration:
		return value.Duration.String(), true
	case *resource.Quantity:
		return value.String(), true
	case *intstr.IntOrString:
		return value.String(), true
	case encoding.TextMarshaler:
		text, err := value.MarshalText()
		return string(text), err == nil
	}
	switch {
	case v.Kind() == reflect.String:
		return v.String(), true
	case v.Kind() == reflect.Bool:
		return strconv.FormatBool(v.Bool()), true
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10), true
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10), true
	case v.CanFloat(): // as a number that was decoded from JSON is
		return strconv.FormatFloat(v.Float(), 'f', -1, v.Type().Bits()), true
	}
	return "", false
}
