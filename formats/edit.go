package formats

import (
	"errors"
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
	"github.com/kubeletargs/kubeletargs/systemd"
)

// Edit returns an environment file, of the format [EnvFile] or [KubeadmEnv], with
// its variable changed to give the set. That assignment is written anew, as
// [Format.Encode] quotes it, but flags that do not change keep their place and
// their words. The rest of the file keeps every byte.
func (f Format) Edit(file []byte, s flags.Set, t flags.Target) ([]byte, error) {
	row, err := f.row()
	if err == nil && row.Name != string(EnvFile) && row.Name != string(KubeadmEnv) {
		err = report.Errorf(kubeletargs.InvalidTarget, "only %s and %s can be edited", EnvFile, KubeadmEnv)
	}
	if err != nil {
		return nil, err
	}
	argv, err := s.Argv(flags.Target(row.Target(check.Target(t))))
	if err != nil {
		return nil, err
	}
	old, err := f.Decode("", file)
	readable := check.Target(t).Forgive(opaque.Open(old)).Err() == nil
	switch {
	case readable && slices.Equal(argvOf(old), argv):
		return slices.Clone(file), nil
	case readable:
		argv = splice(row.Parse(string(file), row.Option).Words, opaque.Open(old), opaque.Open(s))
	case !errors.Is(err, kubeletargs.Unresolved): // which says that the variable is not there yet
		return nil, err
	}
	text, err := systemd.EditEnvironmentFile(string(file), row.Option, argv)
	if err != nil {
		return nil, err
	}
	return []byte(text), nil
}

func argvOf(s flags.Set) []string { return setting.Argv(opaque.Open(s).Args()) }

// splice returns the old words, with each flag that changed replaced by its
// canonical arguments where it first stood, and new flags at the end.
func splice(words []kubeletargs.Word, old, wanted setting.Set) (argv []string) {
	written := map[string]bool{}
	write := func(g *setting.Given) {
		if g != nil && !written[g.Name] {
			written[g.Name] = true
			argv = append(argv, setting.Argv(g.AppendArgs(nil))...)
		}
	}
	for len(words) > 0 {
		name, _, hasValue := setting.SplitFlag(words[0].Text)
		flag := setting.Lookup(name)
		size := 1
		if !hasValue && flag.NeedsValue() {
			size = 2
		}
		before, after := old.Find(flag.Name), wanted.Find(flag.Name)
		if before != nil && after != nil && before.Same(after) {
			written[flag.Name] = true
			for _, w := range words[:size] {
				argv = append(argv, w.Text)
			}
		}
		write(after)
		words = words[size:]
	}
	for _, g := range wanted.Given() {
		write(&g)
	}
	return argv
}
