package realconfig

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
)

// newNode returns a seeded node with files, and with flags for some of the same settings.
func newNode(r programs.Release, seed int) node {
	g := newGenerator(r, seed)
	n := g.files(r)
	for _, s := range g.settings {
		if s.Flag(r.Minor) != nil && g.oneIn(3) {
			n.argv = append(n.argv, g.flag(s)...)
		}
	}
	return n
}

// flag returns the arguments for one of a setting's values, or none if the flag cannot say it.
func (g generator) flag(s kubelet.Setting) []string {
	var value any
	if yaml.Unmarshal([]byte(g.value(s)), &value) != nil || value == nil {
		return nil
	}
	text := flagText(s, value)
	if text == "" && (s == kubelet.CPUManagerPolicyOptions || s == kubelet.TopologyManagerPolicyOptions) {
		return nil
	}
	return []string{"--" + s.FlagName() + "=" + text}
}

func flagText(s kubelet.Setting, value any) string {
	var items []string
	switch value := value.(type) {
	case float64:
		return strings.TrimSuffix(fmt.Sprintf("%.1f", value), ".0")
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			switch s {
			case kubelet.EvictionHard, kubelet.EvictionSoft:
				items = append(items, key+"<"+flagText(s, value[key]))
			case kubelet.ManifestURLHeader:
				items = append(items, key+":x")
			default:
				items = append(items, key+"="+flagText(s, value[key]))
			}
		}
	case []any:
		for _, item := range value {
			items = append(items, itemText(s, item))
		}
		if s == kubelet.ReservedMemory {
			return strings.Join(items, ";")
		}
	case nil:
	default:
		return fmt.Sprint(value)
	}
	return strings.Join(items, ",")
}

func itemText(s kubelet.Setting, item any) string {
	members, ok := item.(map[string]any)
	text := func(name string) string { return flagText(kubelet.None, members[name]) }
	switch {
	case !ok:
		return flagText(s, item)
	case s == kubelet.RegisterWithTaints:
		return text("key") + "=" + text("value") + ":" + text("effect")
	case s == kubelet.Vmodule:
		return text("filePattern") + "=" + text("verbosity")
	}
	return text("numaNode") + ":" + text("limits")
}
