package taints

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// FromAPI returns the given taints, taken literally. A nil slice is unset. A
// taint with a TimeAdded is refused, since kubelet cannot register one.
func FromAPI(taints []corev1.Taint) (List, error) {
	if taints == nil {
		return List{}, nil
	}
	var r report.Report
	items := make([]list.Item, len(taints))
	for i, t := range taints {
		items[i] = list.Item{Key: t.Key, Value: t.Value, Effect: string(t.Effect)}
		if t.TimeAdded != nil {
			r.Add(kubeletargs.Problem{Code: kubeletargs.CannotCarry, Source: report.Index(i), Key: t.Key,
				Cause: "taint " + report.Quote(t.Key) + " has a timeAdded, which kubelet cannot register"})
		}
	}
	canonical, err := list.Taints.From(items, report.Index)
	r.AddErr(err, kubeletargs.Source{})
	return newList(canonical, r.Err())
}

// FromAPIPointer returns the taints in the field of a CRD, where only a nil pointer is unset.
func FromAPIPointer(taints *[]corev1.Taint) (List, error) {
	switch {
	case taints == nil:
		return List{}, nil
	case *taints == nil:
		return Of()
	}
	return FromAPI(*taints)
}

// API returns the taints in a new slice, which is nil only if l is unset. A
// slice under omitempty loses that difference; [List.APIPointer] keeps it.
func (l List) API() []corev1.Taint {
	if l.IsZero() {
		return nil
	}
	taints := make([]corev1.Taint, 0, l.Len())
	for it := range list.Taints.Items(l.String()) {
		taints = append(taints, corev1.Taint{Key: it.Key, Value: it.Value, Effect: corev1.TaintEffect(it.Effect)})
	}
	return taints
}

// APIPointer returns a pointer to [List.API], or nil if l is unset.
func (l List) APIPointer() *[]corev1.Taint {
	if l.IsZero() {
		return nil
	}
	taints := l.API()
	return &taints
}
