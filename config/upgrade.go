package config

import (
	"slices"

	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// Upgraded is a kubelet's flags and files, without what a release has removed.
type Upgraded struct {
	Flags   flags.Set         // which carries the new files
	Files   map[string][]byte // the new text of each file that changed, by its name
	Dropped flags.Changes
}

// Upgrade drops the flags and feature gates that were removed in the target's release or
// before it, from s's flags and from the files that it carries. A file keeps its comments
// and its other bytes. One that an installer embeds is left alone. Nothing else changes, so
// [flags.Set.Check] may still object to the result, as to a gate that is now locked.
func Upgrade(s flags.Set, t flags.Target) (Upgraded, error) {
	kept, dropped, err := s.Upgrade(t)
	if err != nil {
		return Upgraded{}, err
	}
	u := Upgraded{Files: map[string][]byte{}, Dropped: dropped}
	files := opaque.Open(s).Files()
	all := slices.Clone(files.All())
	for i := range all {
		if err := u.upgradeFile(&all[i], t); err != nil {
			return Upgraded{}, err
		}
	}
	files.DropIns = all
	if files.Main != nil {
		files.Main, files.DropIns = &all[0], all[1:]
	}
	u.Flags = opaque.As[flags.Set](opaque.Open(kept).WithFiles(files))
	return u, nil
}

func (u *Upgraded) upgradeFile(file *configfile.File, t flags.Target) error {
	if file.Unread != nil || file.IsEmbedded() {
		return file.Unread
	}
	field, name := kubelet.FeatureGates.FieldPath(), file.Root.File
	gates := file.Root.Get(field)
	before := len(gates.Children)
	gates.Children = slices.DeleteFunc(slices.Clone(gates.Children), func(gate document.Node) bool {
		// A gate goes if it would go as a flag.
		alone := setting.Of(setting.Given{Flag: setting.FlagOf(kubelet.FeatureGates), Value: gate.Key + "=true"})
		_, dropped, _ := opaque.As[flags.Set](alone).Upgrade(t)
		isGone := kubelet.FindGate(gate.Key) != nil && len(dropped) > 0
		if isGone {
			u.Dropped = append(u.Dropped, flags.Change{Kind: flags.Removed, Field: field, Key: gate.Key, Old: gate.Text})
		}
		return isGone
	})
	if len(gates.Children) == before {
		return nil
	}
	data, err := file.Edited(file.Root.With([]string{field}, gates))
	if err != nil {
		return err
	}
	folder := file.Folder
	*file = configfile.Parse(name, data)
	file.Folder = folder
	u.Files[name] = data
	return nil
}
