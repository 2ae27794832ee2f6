package syntax

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
)

// Taints is the grammar of --register-with-taints.
var Taints = Grammar{Noun: "taint", Sep: '=', HasEffect: true, Key: Key, Value: Value, Cut: cutTaint}

var effects = []string{"NoSchedule", "PreferNoSchedule", "NoExecute"}

// Effect scans a taint's effect.
func Effect(s string) *Fault { return OneOf(kubeletargs.InvalidValue, "effect", s, effects...) }

// FoldEffect returns the effect that s names in any spelling, such as
// NO_SCHEDULE or no-schedule. If it names none, it returns s.
func FoldEffect(s string) string {
	for _, effect := range effects {
		if s == effect || len(s) <= len(effect)+2 && Fold(s) == Fold(effect) && IsAlnum(s[len(s)-1]) {
			return effect
		}
	}
	return s
}

// KeyedTaint returns the taint that Talos, Bottlerocket and autoscaler tags
// write as key -> "value:Effect", ":Effect" or "Effect".
func KeyedTaint(key, value string) Item {
	colon := strings.LastIndexByte(value, ':')
	return Item{Key: key, Value: value[:max(colon, 0)], Effect: value[colon+1:]}
}

func cutTaint(item string) (it Item, f *Fault) {
	colon := strings.LastIndexByte(item, ':')
	if colon < 0 {
		it.Key, _, _ = cut(item, '=')
		return it, Faultf(kubeletargs.Syntax, len(item), `taint %s has no effect: end it with ":" and %s`, Quote(item), Or(effects))
	}
	it.Key, it.Value, _ = cut(item[:colon], '=')
	it.Effect = item[colon+1:]
	if f = Effect(it.Effect); f == nil {
		return it, nil
	}
	if kept, ok := strings.CutSuffix(item, "-"); ok {
		return it, Faultf(kubeletargs.Dropped, len(kept),
			`taint %s ends in "-", which is how kubectl removes a taint; kubelet would drop it`, Quote(item)).Suggest(kept)
	}
	f.Cause = "taint " + Quote(it.Key) + ": " + f.Cause
	return it, f.Within(item, colon+1, len(item))
}
