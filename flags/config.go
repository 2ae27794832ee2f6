package flags

import (
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/catalog"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A Config is a set that has been split into a config file and the remaining flags.
type Config struct {
	File     []byte               // a whole KubeletConfiguration, as YAML
	Flags    Set                  // those that must stay flags, and --config
	Warnings kubeletargs.Problems // of the check, and about the defaults that a config file changes
}

// SplitConfig moves what it can of s into a config file, which the node will have
// at path. Kubelet then has the configuration that it would have with s and an
// empty file. Zeros and empty values are written out, and a value that would mean
// something else in a file, such as a zero that stands for the default or a
// relative path, stays a flag.
//
// It refuses a set in which [Set.Check] finds an error, or that already names a
// config file or folder.
func (s Set) SplitConfig(t Target, path string) (Config, error) {
	switch {
	case s.namesConfig():
		return Config{}, report.Errorf(kubeletargs.Conflict, "the flags already have --config or --config-dir, which a new config file would not include")
	case path == "":
		return Config{}, report.Errorf(kubeletargs.InvalidValue, "the config file's path is empty")
	}
	problems := s.check(t, asFile)
	if err := problems.Err(); err != nil {
		return Config{}, err
	}

	file := document.Object(
		document.String("kubelet.config.k8s.io/v1beta1").Named("apiVersion"),
		document.String("KubeletConfiguration").Named("kind"))
	var rest Set
	for _, e := range s.entries {
		if e.movable(t) {
			setField(&file, e.facts.Field, e.field())
		} else {
			rest.entries = append(rest.entries, e)
		}
	}
	rest, err := rest.With("config", path)
	if err != nil {
		return Config{}, err
	}
	return Config{[]byte(file.YAML()), rest, append(problems, s.fileWarnings(t)...)}, nil
}

func (e *entry) movable(t Target) bool {
	if e.facts == nil || e.facts.Field == "" {
		return false
	}
	if e.name == taintsFlag && t.Partial {
		return false // kubeadm decides on a taint of its own by whether it is given any
	}
	if e.isZero() {
		return e.facts.Traits&catalog.ZeroIsDefault == 0
	}
	absolute := strings.HasPrefix(e.value, "/")
	if t.Windows {
		absolute = strings.HasPrefix(e.value[1:], `:\`) || strings.HasPrefix(e.value[1:], ":/")
	}
	return absolute || e.facts.Traits&catalog.RelativeToFile == 0
}

// fileWarnings lists the defaults that differ once kubelet has any config file.
func (s Set) fileWarnings(t Target) kubeletargs.Problems {
	var changes []string
	for _, d := range [...]struct{ flag, change string }{
		{"read-only-port", "the read-only port closes"},
		{"anonymous-auth", "anonymous access ends"},
		{"authentication-token-webhook", "webhook authentication starts, which needs --kubeconfig"},
		{"authorization-mode", "webhook authorization starts, which needs --kubeconfig"},
		{"eviction-hard", "the default hard eviction thresholds apply"},
	} {
		if s.find(d.flag) == nil {
			changes = append(changes, d.change)
		}
	}
	c := checker{Target: t}
	if changes != nil {
		c.warnf(kubeletargs.DefaultsChanged, "config", "", "a first config file changes kubelet's defaults: %s", strings.Join(changes, "; "))
	}
	if t.Partial {
		c.warnf(kubeletargs.DefaultsChanged, "config", "", "kubelet reads one config file, so this one replaces any that the other flags name")
	}
	return c.Problems()
}

func setField(parent *document.Node, path string, value document.Node) {
	name, rest, nested := strings.Cut(path, ".")
	if !nested {
		parent.Children = append(parent.Children, value.Named(name))
		return
	}
	for i := range parent.Children {
		if parent.Children[i].Key == name {
			setField(&parent.Children[i], rest, value)
			return
		}
	}
	child := document.Object()
	setField(&child, rest, value)
	setField(parent, name, child)
}

// field returns the flag's value as a config file spells it.
func (e *entry) field() document.Node {
	switch e.facts.Type {
	case "bool":
		return document.Literal(e.value)
	case "int", "int32":
		return document.Literal(strconv.FormatInt(integerOf(e.value), 10))
	case "Level":
		return decimal(e.value)
	case "reserved-memory":
		return memoryField(e.value)
	}
	g := e.grammar.items()
	if g == nil {
		return document.String(e.value)
	}
	n := document.Node{Kind: document.List}
	if g.Sep != 0 && g.Keyed() && !g.HasEffect {
		n.Kind = document.Map
	}
	for it := range g.Items(e.value) {
		item := document.String(it.Value).Named(it.Key)
		switch {
		case g.Sep == 0:
			item = document.String(it.Key)
		case g == &list.Taints:
			item = document.Taint(it)
		case g == &vmoduleItems:
			item = document.Object(document.String(it.Key).Named("filePattern"), decimal(it.Value).Named("verbosity"))
		case g == &gateItems:
			item.Bare = true
		case g == &headerItems:
			item = document.Strings(strings.Split(it.Value, "\x00")).Named(it.Key)
		}
		n.Children = append(n.Children, item)
	}
	return n
}

// decimal drops the leading zeros at which YAML would read octal.
func decimal(digits string) document.Node {
	n, _ := strconv.Atoi(digits)
	return document.Literal(strconv.Itoa(n))
}

func memoryField(value string) document.Node {
	nodes := document.Node{Kind: document.List}
	previous := ""
	for it := range memoryItems.Items(value) {
		node, kind, _ := strings.Cut(it.Key, ":")
		if node != previous {
			nodes.Children = append(nodes.Children, document.Object(decimal(node).Named("numaNode"), document.Object().Named("limits")))
		}
		limits := &nodes.Children[len(nodes.Children)-1].Children[1]
		limits.Children, previous = append(limits.Children, document.String(it.Value).Named(kind)), node
	}
	return nodes
}
