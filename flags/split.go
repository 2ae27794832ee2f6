package flags

import (
	"bytes"
	"path"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/move"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/resolve"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// A Config is a set that has been split into a config file and the remaining flags.
type Config struct {
	File     []byte               // a whole KubeletConfiguration: YAML, or JSON if the carried file was
	Flags    Set                  // those that must stay flags, and --config; they do not carry File
	Warnings kubeletargs.Problems // of the check, and about the defaults that a config file changes
}

// SplitConfig moves what it can of s's flags into a config file, which the node will have
// at path. The remaining flags give that path as --config. A flag stays if its field would mean
// something else, as with a zero that stands for the default, a relative path, or a value
// that a drop-in would override.
//
// If s carries a main file (see package config), the flags move into that, and kubelet's
// configuration does not change. The file keeps its comments, its order and the bytes of its other
// fields. The path may then be "", which keeps whatever --config s has. In another folder
// the file's relative paths are made absolute, or refused if the old folder is not known.
//
// Otherwise the file is new, and kubelet has the configuration that it would have with s and
// an empty file. There is a warning for each default that a first file changes.
//
// SplitConfig refuses a set in which [Set.Check] finds an error, that names a config file or
// folder that it does not carry, or that has drop-ins and no main file. It also refuses a
// path that may make the file a drop-in. The result then has only Flags, which have failed.
// With a main file, a waiver of [kubeletargs.Unresolved] takes a folder that was not shown to be empty.
func (s Set) SplitConfig(t Target, path string) (Config, error) {
	c, err := s.splitConfig(t, path)
	if err != nil {
		return Config{Flags: setOf(setting.Failed(err))}, err
	}
	return c, nil
}

func (s Set) splitConfig(t Target, path string) (Config, error) {
	s = setOf(check.Target(t).Forgiven(s.inner()))
	if err := checkNotDropIn(path, s); err != nil {
		return Config{}, err
	}
	split := s.intoMainFile
	if files := resolve.FilesOf(s.inner()); files.Main == nil || files.MainIsInstallers() && !files.HasDir {
		split = s.intoNewFile
	}
	c, err := split(t, path)
	if err != nil {
		return Config{}, err
	}
	if path != "" {
		c.Flags, _ = c.Flags.With(kubelet.Config.FlagName(), path) // the set remembers its errors
	}
	if err := check.Target(t).Forgive(c.Flags.inner()).Err(); err != nil {
		return Config{}, err
	}
	return c, nil
}

func (s Set) intoNewFile(t Target, path string) (Config, error) {
	switch {
	case s.namesConfig():
		return Config{}, report.Errorf(kubeletargs.Conflict,
			"the flags already have --config or --config-dir, which a new config file would not include")
	case s.inner().Files().HasDir:
		return Config{}, report.Errorf(kubeletargs.Conflict, "the flags lie over config fields, which a new config file would not include")
	case path == "":
		return Config{}, report.Errorf(kubeletargs.InvalidValue, "the config file's path is empty")
	}
	// The new file takes the place of an installer's own.
	alone := s.inner().Under(preset.Preset{}).WithFiles(configfile.Files{})
	plan, problems := move.IntoNewFile(alone, check.Target(t), false)
	if err := problems.Err(); err != nil {
		return Config{}, err
	}
	file, rest := plan.Do()
	return Config{File: []byte(file.YAML()), Flags: setOf(rest), Warnings: append(problems, s.fileWarnings(t)...)}, nil
}

func (s Set) intoMainFile(t Target, path string) (Config, error) {
	set := s.inner()
	files := resolve.FilesOf(set)
	if files.Main.IsEmbedded() {
		return Config{}, report.Errorf(kubeletargs.CannotCarry,
			"the config is part of an installer's input, and no file of its own that flags could move into")
	}
	lacksDir := set.Text(kubelet.ConfigDir) != "" && !files.HasDir
	if lacksDir {
		unseen := kubeletargs.Problem{Code: kubeletargs.Unresolved, Flag: kubelet.ConfigDir.FlagName(),
			Cause: "the folder was not shown, and a drop-in there could override a flag once it is in the file"}
		if err := check.Target(t).Apply(kubeletargs.Problems{unseen}).Err(); err != nil {
			return Config{}, err
		}
	}
	problems, table := check.Judge(check.Input{Flags: set, Target: check.Target(t)})
	if err := problems.Err(); err != nil {
		return Config{}, err
	}

	if lacksDir { // even an empty folder changes what some fields mean
		files.HasDir = true
		table = table.With(set, files)
	}
	plan := move.Plan{Table: table, Target: check.Target(t), Into: *files.Main}
	if err := plan.Relocate(path); err != nil {
		return Config{}, err
	}
	root, rest := plan.Do()
	data, err := files.Main.Edited(root)
	if err != nil {
		return Config{}, err
	}
	data = bytes.Clone(data) // if nothing moved, these are the bytes that s carries
	return Config{File: data, Flags: setOf(rest), Warnings: problems}, nil
}

func checkNotDropIn(path string, s Set) error {
	if !mayBeDropIn(path, s.inner().Text(kubelet.ConfigDir)) {
		return nil
	}
	return report.Errorf(kubeletargs.Conflict, "the new file may lie under --config-dir, "+
		"where kubelet would read it again as a drop-in; do not end its name in .conf")
}

// mayBeDropIn reports whether kubelet may find a file of that name under its --config-dir. If just
// one of the two is relative, that depends on kubelet's working folder.
func mayBeDropIn(name, dir string) bool {
	if dir == "" || !strings.HasSuffix(name, ".conf") {
		return false
	}
	if isAbsolute(name) != isAbsolute(dir) {
		return true
	}
	within := strings.TrimSuffix(folded(dir), "/") + "/"
	return within == "./" || strings.HasPrefix(folded(name), within)
}

func isAbsolute(name string) bool { return configfile.FolderOf(name) != "" }

// folded returns one spelling for all the paths that Linux or Windows may take for the same.
func folded(name string) string {
	return path.Clean(strings.ToLower(strings.ReplaceAll(name, `\`, "/")))
}

func (s Set) namesConfig() bool {
	return s.inner().Text(kubelet.Config) != "" || s.inner().Text(kubelet.ConfigDir) != ""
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
		warnings = append(warnings, p)
	}
	if changes != nil {
		warn("a first config file changes kubelet's defaults: " + strings.Join(changes, "; "))
	}
	if t.Partial {
		warn("kubelet reads one config file, so this one replaces any that the other flags name")
	}
	return check.Target(t).Apply(warnings)
}
