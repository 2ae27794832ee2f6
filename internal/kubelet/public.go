package kubelet

import (
	"slices"
	"strings"
	"sync"

	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/grammar"
)

// IsPublic reports whether output may show a value that s has under a key. The key is
// "" if s is no map. One that does not belong in a map may be anything that has slipped
// into it, as staticPodURL does under kubeReserved when its line is indented too far.
func (s Setting) IsPublic(key, value string) bool {
	switch {
	case s == None || s.Row().Secret:
		return false
	case s == FeatureGates: // a fork has gates of its own, and "true" is no secret
		return FindGate(key) != nil || grammar.Truth(value) == nil
	}
	return s.takesKey(key) && !namesSecret(key)
}

// takesKey reports whether some release takes the key in s's map. If s is no map, any key will do.
func (s Setting) takesKey(key string) bool {
	row, items := s.Row(), s.Grammar().Items
	switch {
	case row.Keys != nil:
		return slices.Contains(row.Keys.Names, key)
	case s == NodeLabels || s == RegisterWithTaints: // a slip in the letter case leaves it a label's key
		return items.Key(strings.ToLower(key)) == nil
	case s == ReservedMemory: // whose keys are types of memory, under any NUMA node
		return items.Key("0:"+key) == nil
	case s == DefaultPodSysctls: // one word alone, such as "token", is well formed but no sysctl
		return grammar.Sysctls.Items.Key(key) == nil && strings.ContainsAny(key, "./")
	case s.isMap():
		return slices.Contains(row.Options, key)
	}
	return true
}

func (s Setting) isMap() bool {
	return slices.ContainsFunc(fields[s].runs, func(f Field) bool {
		_, isMap := f.Type.Entry()
		return isMap
	})
}

// namesSecret reports whether a key is the name of a secret flag or field, in any spelling.
func namesSecret(key string) bool {
	return slices.Contains(secretNames(), chars.Fold(key))
}

// secretNames holds, folded, the names of the secret flags and fields.
var secretNames = sync.OnceValue(func() (names []string) {
	for s := range NumSettings {
		if s.Row().Secret {
			names = append(names, chars.Fold(s.FlagName()), chars.Fold(s.FieldPath()))
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
})
