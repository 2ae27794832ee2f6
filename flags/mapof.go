package flags

import (
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/grammar"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// MapOf returns the entries of a flag that has keys and values, such as thresholds,
// reservations or gates. The map is nil if s lacks the flag, and empty if the flag is.
// [FromMap] takes it back as that flag's value.
//
// Give only the map's type. Any such flag can be read as a map[string]string. Use
// map[string]bool for gates, and corev1.ResourceList for reservations. Use map[string][]string
// where a key may have several values, as that of a header or a taint may.
// A taint's value is "value:Effect", and a key of --reserved-memory is "node:type".
//
// It is an error if s has failed, if the flag has no keys and values, or if an entry does not fit V.
func MapOf[M ~map[K]V, K ~string, V string | bool | resource.Quantity | []string](s Set, name string) (M, error) {
	if err := s.Err(); err != nil {
		return nil, err
	}
	f := setting.Lookup(setting.PlainName(name))
	if !isMap(f) {
		return nil, report.Fail(notAMap(f))
	}
	g := s.inner().Find(f.Name)
	if g == nil {
		return nil, nil
	}
	entries := M{}
	for it := range f.Grammar.Items.Items(g.Value) {
		text := it.Value
		if it.Effect != "" {
			text += ":" + it.Effect
		}
		entry, isRepeat := entries[K(it.Key)]
		if cause := storeEntry(&entry, text, isRepeat); cause != "" {
			p := kubeletargs.Problem{Code: kubeletargs.CannotCarry, Flag: f.Name, Key: f.ShownKey(it.Key)}
			p.Cause = f.Grammar.Items.Noun + " " + report.Quote(p.Key) + " " + cause
			return nil, report.Fail(p)
		}
		entries[K(it.Key)] = entry
	}
	return entries, nil
}

// isMap reports whether a flag's items are keys with values, in an order that has no meaning.
func isMap(f setting.Flag) bool { return f.Keyed() && f.Grammar.Items.Sep != 0 }

func notAMap(f setting.Flag) kubeletargs.Problem {
	if f.Setting != kubelet.None {
		const cause = "the flag's value is not a map of keys to values; read it with Get"
		return kubeletargs.Problem{Code: kubeletargs.CannotCarry, Flag: f.Name, Cause: cause}
	}
	p, _ := nearMiss(f.Name, "its keys and values are not known")
	return p
}

// storeEntry puts a value into the entry, or says why it does not fit.
func storeEntry[V any](entry *V, text string, isRepeat bool) (cause string) {
	if values, isList := any(entry).(*[]string); isList {
		*values = append(*values, text)
		return ""
	}
	if isRepeat {
		return "has several values; read them as []string"
	}
	switch entry := any(entry).(type) {
	case *string:
		*entry = text
	case *bool:
		if text != "true" && text != "false" {
			return "is not true or false; read it as a string"
		}
		*entry = text == "true"
	case *resource.Quantity:
		quantity, fault := grammar.ParseQuantity(text)
		if fault != nil {
			return "is not a quantity; read it as a string"
		}
		*entry = quantity
	}
	return ""
}
