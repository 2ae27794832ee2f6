package realconfig

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
	"github.com/kubeletargs/kubeletargs/internal/conformance/realkubelet"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
)

var (
	perRelease = flag.Int("nodes", 30, "the number of seeded nodes for each release")
	firstSeed  = flag.Int("seed", 0, "the seed of the first node")
)

const (
	mainFile  = "config.yaml"
	dropInDir = "conf.d"
	header    = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"
)

// A node is a kubelet's files, which lie under /run, and its flags.
type node struct {
	release programs.Release
	files   realkubelet.Files
	argv    []string
}

func (n node) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "kubelet %s %q\n", n.release, n.argv)
	for _, name := range slices.Sorted(maps.Keys(n.files)) {
		fmt.Fprintf(&b, "== %s\n%s\n", name, strings.TrimPrefix(n.files[name], header))
	}
	return b.String()
}

// A generator makes one node. It picks a few fields, so that the node's sources often name the same ones.
type generator struct {
	*rand.Rand
	release  int
	settings []kubelet.Setting
}

func pick[T any](g generator, list []T) T { return list[g.IntN(len(list))] }

func (g generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func newGenerator(r programs.Release, seed int) generator {
	g := generator{Rand: rand.New(rand.NewPCG(uint64(seed), uint64(r.Minor))), release: r.Minor}
	every := slices.Collect(kubelet.WithFields(""))
	for len(g.settings) < 7 {
		s := pick(g, pick(g, [][]kubelet.Setting{every, interacting}))
		if !slices.Contains(leftOut, s) && !slices.Contains(g.settings, s) && (s.Field(r.Minor) != nil || g.oneIn(10)) {
			g.settings = append(g.settings, s)
		}
	}
	return g
}

// files returns a node with a config file, drop-ins or both, and only the flags that name them.
func (g generator) files(r programs.Release) node {
	n := node{release: r, files: realkubelet.Files{}}
	if !g.oneIn(8) {
		n.files[mainFile] = g.file()
		n.argv = append(n.argv, "--config=/run/"+mainFile)
	}
	if n.argv == nil || !g.oneIn(3) {
		n.argv = append(n.argv, "--config-dir=/run/"+dropInDir)
		n.files[dropInDir+"/README"] = "{{{"
		for range g.IntN(4) {
			n.files[dropInDir+"/"+pick(g, []string{"10.conf", "9.conf", "a.conf", "a/b.conf", "a-b.conf", "Z.conf", "c.yaml"})] = g.file()
		}
	}
	return n
}

func (g generator) value(s kubelet.Setting) string {
	values, ok := byField[s]
	if !ok {
		values = byType[s.Field(s.FieldSpan().Until).Type]
	}
	switch {
	case g.oneIn(15):
		return "null"
	case values.odd != nil && (g.oneIn(15) || s == kubelet.FeatureGates && g.oneIn(2)):
		return pick(g, values.odd)
	}
	return pick(g, values.usual)
}

// A group is a map of fields in the order of writing. An entry has a value or a group.
type group []entry

type entry struct {
	key, value string
	group      group
}

func (parent group) with(path []string, value string) group {
	if len(path) == 1 {
		return append(parent, entry{key: path[0], value: value})
	}
	i := slices.IndexFunc(parent, func(e entry) bool { return e.key == path[0] && e.group != nil })
	if i < 0 {
		return append(parent, entry{key: path[0], group: group{}.with(path[1:], value)})
	}
	parent[i].group = parent[i].group.with(path[1:], value)
	return parent
}

func (parent group) yaml(indent string) string {
	var b strings.Builder
	for _, e := range parent {
		if e.group != nil {
			b.WriteString(indent + e.key + ":\n" + e.group.yaml(indent+"  "))
		} else {
			b.WriteString(indent + e.key + ": " + e.value + " # a note\n")
		}
	}
	return b.String()
}

func (g generator) file() string { return g.saved(g.fields()) }

// fields returns a KubeletConfiguration, in which a few keys are misspelt or misplaced.
func (g generator) fields() string {
	var root group
	for _, s := range g.settings {
		if g.oneIn(2) {
			continue
		}
		path := strings.Split(s.FieldPath(), ".")
		value := g.value(s)
		switch i := g.IntN(len(path)); g.IntN(120) {
		case 0:
			path[i] = strings.ToUpper(path[i][:1]) + path[i][1:]
		case 1:
			path[i] = strings.ToLower(path[i])
		case 2:
			path[i] = strings.ToUpper(path[i])
		case 3:
			path[i] += "s"
		case 4:
			path = path[i:]
		case 5:
			path, value = path[:i+1], "null"
		case 6:
			root = root.with(path, g.value(s))
		}
		root = root.with(path, value)
	}
	return header + root.yaml("")
}

// saved returns a file as someone might save it, or spoil it.
func (g generator) saved(text string) string {
	switch g.IntN(100) {
	case 0:
		return pick(g, []string{"", "# nothing\n", "{{{", "---\n---\n" + text, "[]"})
	case 1:
		return strings.Replace(text, pick(g, []string{"apiVersion", "kind", "v1beta1", "Kubelet"}), "other", 1)
	case 2:
		return text + "---\n" + pick(g, []string{"", "maxPods: 3\n", "{{{"})
	case 3, 4, 5, 6:
		return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")
	case 7, 8, 9:
		return "# about this node\n---\n" + text
	}
	if asJSON, err := yaml.YAMLToJSON([]byte(text)); err == nil && g.oneIn(5) {
		return string(asJSON)
	}
	return text
}
