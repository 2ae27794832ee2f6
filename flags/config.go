package flags

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/effective"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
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
// config file or folder. To move flags into an existing file, use package config.
func (s Set) SplitConfig(t Target, path string) (Config, error) {
	switch {
	case s.namesConfig():
		return Config{}, report.Errorf(kubeletargs.Conflict,
			"the flags already have --config or --config-dir, which a new config file would not include")
	case s.carriesFields():
		return Config{}, report.Errorf(kubeletargs.Conflict, "the flags lie over config fields, which a new config file would not include")
	case path == "":
		return Config{}, report.Errorf(kubeletargs.InvalidValue, "the config file's path is empty")
	}
	alone := s.inner().WithFiles(configfile.Files{}) // the new file takes the place of an installer's own
	move, problems := effective.IntoNewFile(check.Target(t).Forgiven(alone), check.Target(t))
	if err := problems.Err(); err != nil {
		return Config{}, err
	}
	file, kept := move.Do()
	rest, _ := setOf(kept).With("config", path)
	if err := check.Target(t).Forgive(rest.inner()).Err(); err != nil {
		return Config{}, err
	}
	return Config{[]byte(file.YAML()), rest, append(problems, s.fileWarnings(t)...)}, nil
}

func (s Set) namesConfig() bool {
	return s.inner().Text(kubelet.Config) != "" || s.inner().Text(kubelet.ConfigDir) != ""
}

func (s Set) carriesFields() bool {
	files := s.inner().Files()
	return files.HasDir || files.Main != nil && !files.Main.Own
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
