package config

import (
	"bytes"
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/check"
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
//
// With an error, the result has only Flags, which have failed.
func Upgrade(s flags.Set, t flags.Target) (Upgraded, error) {
	u, err := upgrade(s, t)
	if err != nil {
		return Upgraded{Flags: opaque.As[flags.Set](setting.Failed(err))}, err
	}
	return u, nil
}

func upgrade(s flags.Set, t flags.Target) (Upgraded, error) {
	kept, dropped, err := s.Upgrade(t)
	if err != nil {
		return Upgraded{}, err
	}
	removals, err := check.Target(t).Removals()
	if err != nil {
		return Upgraded{}, err
	}
	u := Upgraded{Files: map[string][]byte{}, Dropped: dropped}
	files := opaque.Open(s).Files()
	all := slices.Clone(files.All())
	for i := range all {
		if err := u.upgradeFile(&all[i], removals); err != nil {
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

// upgradeFile drops the removed gates from the file, and records in u what has changed.
func (u *Upgraded) upgradeFile(file *configfile.File, removals check.Removals) error {
	if file.Unread != nil {
		return slices.Clone(kubeletargs.ProblemsOf(file.Unread)) // the set keeps the original
	}
	if file.IsEmbedded() {
		return nil
	}
	field := kubelet.FeatureGates.FieldPath()
	gates := file.Root.Get(field)
	var kept []document.Node
	for _, gate := range gates.Children {
		if removals.HasGate(gate.Key) {
			old := setting.FlagOf(kubelet.FeatureGates).ShownUnder(gate.Key, gate.Text)
			u.Dropped = append(u.Dropped, flags.Change{Kind: flags.Removed, Field: field, Key: gate.Key, Old: old})
		} else {
			kept = append(kept, gate)
		}
	}
	if len(kept) == len(gates.Children) {
		return nil
	}
	gates.Children = kept
	data, err := file.Edited(file.Root.With([]string{field}, gates))
	if err != nil {
		return err
	}
	name, folder := file.Root.File, file.Folder
	*file = configfile.Parse(name, data)
	file.Folder = folder
	u.Files[name] = bytes.Clone(data) // the set keeps the original
	return nil
}
