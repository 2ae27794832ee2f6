package list

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// Taints is the grammar of --register-with-taints.
var Taints = Grammar{Noun: "taint", Sep: '=', HasEffect: true, Twice: Refused, Key: Key, Value: Value}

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

// cutEffect returns what comes before a taint's effect, and the effect.
func cutEffect(item string) (pair, effect string, f *report.Fault) {
	pair = item
	colon := strings.LastIndexByte(item, ':')
	if colon >= 0 {
		pair, effect = item[:colon], item[colon+1:]
	}
	if f = Effect(effect); f == nil {
		return pair, effect, nil
	}
	if kept, isRemoval := strings.CutSuffix(item, "-"); isRemoval {
		return pair, effect, removal(kept)
	}
	if colon < 0 {
		return item, "", report.Faultf(kubeletargs.Syntax, len(item),
			`taint %s has no effect: end it with ":" and %s`, report.Quote(item), report.Or(effects))
	}
	key, _, _ := cut(pair, '=')
	f.Cause = "taint " + report.Quote(key) + ": " + f.Cause
	return pair, effect, f.Within(item, colon+1, len(item))
}

// removal returns the fault of a taint with "-" after it. Upstream's ParseTaints accepts
// a whole taint or a key alone there, and kubelet then ignores it.
func removal(taint string) *report.Fault {
	f := report.Faultf(kubeletargs.Dropped, len(taint),
		`taint %s ends in "-", which is how kubectl removes a taint; kubelet would drop it`, report.Quote(taint+"-"))
	pair, effect, _ := cut(taint, ':')
	key, value, _ := cut(pair, '=')
	f.Strict = Key(taint) == nil || Key(key) == nil && Value(value) == nil && Effect(effect) == nil
	f.Skipped = true
	return f.Suggest(taint)
}
