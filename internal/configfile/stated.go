package configfile

import (
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// Stated returns the fields to which a tree gives a value, as the newest release
// decodes them but with no defaults. It reports what is wrong with the tree to r.
func Stated(root document.Node, r *report.Report) []Value {
	var values []Value
	file := Embedded(root)
	d := decoder{config: &Config{}, report: r, release: kubelet.Newest}
	d.readFile(&file, func(a assignment) {
		v := Value{Setting: a.setting}
		v.Node = d.decodeField(&v, a.node)
		if !v.Invalid && v.Kind != document.Null && !isIdleZero(v) {
			values = append(values, v)
		}
	})
	return values
}

// isIdleZero reports whether v is a zero that says nothing.
func isIdleZero(v Value) bool {
	f := v.Setting.Field(kubelet.Newest)
	switch {
	case !isZero(f.Type, v.Node):
		return false
	case f.Traits.Has(kubelet.ZeroIsDefault):
		return true
	case f.Traits.Has(kubelet.Pointer):
		return false
	}
	// In a file, this zero is the same as no value. It is worth a flag, which may have another default,
	// unless it is one that upstream's Go type writes though nobody set it.
	return v.Setting.FlagName() == "" || !f.Traits.Has(kubelet.OmittedIfZero)
}
