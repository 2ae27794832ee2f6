package taints

import (
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// An Effect is what a taint does to pods that do not tolerate it. The zero
// Effect is not valid, and no [List] holds any but the three below.
type Effect uint8

// The effects.
const (
	NoSchedule Effect = iota + 1
	PreferNoSchedule
	NoExecute
)

var spellings = [...]struct{ api, snake, kebab string }{
	NoSchedule:       {"NoSchedule", "NO_SCHEDULE", "no-schedule"},
	PreferNoSchedule: {"PreferNoSchedule", "PREFER_NO_SCHEDULE", "prefer-no-schedule"},
	NoExecute:        {"NoExecute", "NO_EXECUTE", "no-execute"},
}

// ParseEffect returns the effect that s names in Kubernetes' spelling or a cloud
// API's: NoSchedule, NO_SCHEDULE or no-schedule. [ParseList], like kubelet,
// takes only the first.
func ParseEffect(s string) (Effect, error) {
	if e := effectNamed(list.FoldEffect(s)); e != 0 {
		return e, nil
	}
	return 0, report.Fail(list.Effect(s).Problem(s, list.Effect))
}

func effectNamed(api string) Effect {
	for e := NoSchedule; e <= NoExecute; e++ {
		if e.String() == api {
			return e
		}
	}
	return 0
}

func (e Effect) index() Effect {
	if e > NoExecute {
		return 0
	}
	return e
}

// String returns Kubernetes' spelling, such as NoSchedule, or "" if e is not valid.
func (e Effect) String() string { return spellings[e.index()].api }

// UpperSnake returns the spelling NO_SCHEDULE, or "" if e is not valid.
func (e Effect) UpperSnake() string { return spellings[e.index()].snake }

// Kebab returns the spelling no-schedule, or "" if e is not valid.
func (e Effect) Kebab() string { return spellings[e.index()].kebab }
