package flags

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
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
	problems := check.Run(check.Input{Flags: s.inner(), Target: check.Target(t), AsFile: true})
	if err := problems.Err(); err != nil {
		return Config{}, err
	}

	file := document.Object(
		document.String("kubelet.config.k8s.io/v1beta1").Named("apiVersion"),
		document.String("KubeletConfiguration").Named("kind"))
	release := kubelet.Newest
	if minor, err := kubelet.ParseRelease(t.Version); err == nil {
		release = kubelet.Nearest(minor)
	}
	kept := s.inner().Edit(func(g *setting.Given) bool {
		if !movable(g, t, release) {
			return true
		}
		setField(&file, g.Setting.FieldPath(), g.Field())
		return false
	})
	rest, _ := Set(kept).With("config", path)
	if err := check.Target(t).Forgive(rest.inner().Problems()).Err(); err != nil {
		return Config{}, err
	}
	return Config{[]byte(file.YAML()), rest, append(problems, s.fileWarnings(t)...)}, nil
}

func (s Set) namesConfig() bool {
	file, dir := s.inner().Get(kubelet.Config), s.inner().Get(kubelet.ConfigDir)
	return file != nil && file.Value != "" || dir != nil && dir.Value != ""
}

func movable(g *setting.Given, t Target, release int) bool {
	flag := g.Setting.Flag(release)
	if flag == nil || flag.Field == "" || g.Setting.FlagSpan().Until < kubelet.Newest {
		return false
	}
	if g.Setting == kubelet.RegisterWithTaints && t.Partial {
		return false // kubeadm decides on a taint of its own by whether it is given any
	}
	if g.Grammar.IsZero(g.Value) {
		return !flag.Traits.Has(kubelet.ZeroIsDefault)
	}
	absolute := strings.HasPrefix(g.Value, "/")
	if t.Windows {
		absolute = strings.HasPrefix(g.Value[1:], `:\`) || strings.HasPrefix(g.Value[1:], ":/")
	}
	return absolute || !flag.Traits.Has(kubelet.RelativeToFile)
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
		if s.inner().Find(d.flag) == nil {
			changes = append(changes, d.change)
		}
	}
	var warnings kubeletargs.Problems
	warn := func(cause string) {
		p := kubeletargs.Problem{Code: kubeletargs.DefaultsChanged, Warning: true, Flag: "config", Cause: cause}
		if !check.Target(t).Waives(p) {
			warnings = append(warnings, p)
		}
	}
	if changes != nil {
		warn("a first config file changes kubelet's defaults: " + strings.Join(changes, "; "))
	}
	if t.Partial {
		warn("kubelet reads one config file, so this one replaces any that the other flags name")
	}
	return warnings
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
