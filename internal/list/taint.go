package list

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// Taints is the grammar of --register-with-taints.
var Taints = Grammar{Noun: "taint", Sep: '=', HasEffect: true, Twice: Refused, Key: Key, Value: Value, Cut: cutTaint}

var effects = []string{"NoSchedule", "PreferNoSchedule", "NoExecute"}

// Effect scans a taint's effect.
func Effect(s string) *report.Fault {
	return report.OneOf(kubeletargs.InvalidValue, "effect", s, effects...)
}

// FoldEffect returns the effect that s names in any spelling, such as
// NO_SCHEDULE or no-schedule. If it names none, it returns s.
func FoldEffect(s string) string {
	for _, effect := range effects {
		if s == effect || len(s) <= len(effect)+2 && chars.Fold(s) == chars.Fold(effect) && chars.Alnum.Has(s[len(s)-1]) {
			return effect
		}
	}
	return s
}

// KeyedTaint returns the taint that Talos and autoscaler tags
// write as key -> "value:Effect", ":Effect" or "Effect".
func KeyedTaint(key, value string) Item {
	colon := strings.LastIndexByte(value, ':')
	return Item{Key: key, Value: value[:max(colon, 0)], Effect: value[colon+1:]}
}

func cutTaint(item string) (it Item, f *report.Fault) {
	colon := strings.LastIndexByte(item, ':')
	if colon < 0 {
		it.Key, _, _ = cut(item, '=')
		return it, report.Faultf(kubeletargs.Syntax, len(item), `taint %s has no effect: end it with ":" and %s`, report.Quote(item), report.Or(effects))
	}
	it.Key, it.Value, _ = cut(item[:colon], '=')
	it.Effect = item[colon+1:]
	if f = Effect(it.Effect); f == nil {
		return it, nil
	}
	if kept, ok := strings.CutSuffix(item, "-"); ok {
		f = report.Faultf(kubeletargs.Dropped, len(kept),
			`taint %s ends in "-", which is how kubectl removes a taint; kubelet would drop it`, report.Quote(item))
		f.Strict = Key(it.Key) == nil && Value(it.Value) == nil && Effect(kept[colon+1:]) == nil
		f.Skipped = true
		return it, f.Suggest(kept)
	}
	f.Cause = "taint " + report.Quote(it.Key) + ": " + f.Cause
	return it, f.Within(item, colon+1, len(item))
}
