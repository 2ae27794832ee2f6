package formats

import (
	"errors"
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/systemd"
)

func writeExecStart(argv []string, program string) (string, error) {
	return systemd.ExecStart(slices.Concat([]string{program}, argv))
}

func writeDropIn(argv []string, name string) (string, error) {
	line, err := systemd.Environment(name, argv)
	return "[Service]\n" + line + "\n", err
}

func writeEnvFile(argv []string, name string) (string, error) {
	line, err := systemd.EnvironmentFile(name, argv)
	return line + "\n", err
}

// Edit returns an environment file, of the format [EnvFile] or [KubeadmEnv], with
// its variable changed to give the set. That assignment is written anew, as
// [Format.Encode] quotes it, but flags that do not change keep their place and
// their words. The rest of the file keeps every byte.
func (f Format) Edit(file []byte, s flags.Set, t flags.Target) ([]byte, error) {
	r, err := f.route()
	if err == nil && r.name != EnvFile && r.name != KubeadmEnv {
		err = report.Errorf(kubeletargs.InvalidTarget, "only %s and %s can be edited", EnvFile, KubeadmEnv)
	}
	if err != nil {
		return nil, err
	}
	argv, err := s.Argv(f.Target(t))
	if err != nil {
		return nil, err
	}
	old, err := f.Decode("", file)
	switch {
	case err == nil && old.Equal(s):
		return slices.Clone(file), nil
	case err == nil:
		argv = splice(r.read(string(file), r.option).Words, argv, flags.Diff(old, s))
	case !errors.Is(err, kubeletargs.Unresolved): // which says that the variable is not there yet
		return nil, err
	}
	text, err := systemd.EditEnvironmentFile(string(file), r.option, argv)
	if err != nil {
		return nil, err
	}
	return []byte(text), nil
}

// splice returns the old words, with each flag that changed replaced by its
// canonical arguments where it first stood, and new flags at the end.
func splice(old []kubeletargs.Word, canonical []string, changes flags.Changes) []string {
	changed := map[string][]string{}
	for _, c := range changes {
		changed[c.Flag] = nil
	}
	for _, arg := range canonical {
		name, _, _ := splitArg(arg)
		if args, ok := changed[name]; ok {
			changed[name] = append(args, arg)
		}
	}
	var argv []string
	for len(old) > 0 {
		n := 1
		one, err := flags.ParseWords(old[:n])
		if err != nil { // the value is the next word
			n++
			one, _ = flags.ParseWords(old[:n])
		}
		for _, name := range one.Names() {
			if args, ok := changed[name]; ok {
				argv, changed[name] = append(argv, args...), nil
				continue
			}
			for _, w := range old[:n] {
				argv = append(argv, w.Text)
			}
		}
		old = old[n:]
	}
	for _, c := range changes {
		argv, changed[c.Flag] = append(argv, changed[c.Flag]...), nil
	}
	return argv
}
