package installer

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// Flags returns the set that r comes to, with r's problems. The mask, which may be
// nil, is the one that hid the placeholders of the text that was read.
func (r Reading) Flags(mask *hole.Mask) setting.Set {
	b := setting.Masked(mask)
	b.Note(Unmasked(r.AllProblems(), mask))
	known, unknown := r.Arguments(mask)
	for _, word := range unknown {
		b.Add(report.StandsFor(word.Source, "whole flags"))
	}
	b.AddWords(slices.Concat(known...))
	set := b.Finish()

	if r.Marks != nil {
		set = set.Edit(func(g *setting.Given) bool {
			g.Marks = r.Marks[g.Name]
			return true
		})
	}
	switch {
	case r.Taints != nil:
		set = setting.Merge(r.Taints.flag(mask), addingTaints(set))
	case r.Preset.DefaultTaints != "":
		set = addingTaints(set)
	}
	if own := r.Preset; own.Installer != "" {
		isUnknown := func(w kubeletargs.Word) bool { return mask.Hides(w.Text) } // as a node's name mostly is
		own.Derived = slices.DeleteFunc(slices.Clone(own.Derived), isUnknown)
		// No other file is sure to go through it.
		own.TaintsByAPI = own.TaintsByAPI && (r.Config.Kind != document.Null || own.Complete)
		set = set.WithPreset(own)
	}
	if files := r.files(mask); !files.IsZero() {
		set = set.WithFiles(files)
	}
	if r.Wrapper != nil {
		set = set.WithWrapper(*r.Wrapper)
	}
	return set
}

// Arguments returns r's words by flag, each with the words that follow it, and apart
// from those each word in which a placeholder may be any flag.
func (r Reading) Arguments(mask *hole.Mask) (known [][]kubeletargs.Word, unknown []kubeletargs.Word) {
	wantsValue, mayWantValue := false, false
	for i, word := range r.Words {
		name, _, hasValue := CutArgument(word.Text)
		isFlag := strings.HasPrefix(word.Text, "-")
		switch last := len(known) - 1; {
		case mayWantValue && !isFlag && !mask.Hides(name):
			mayWantValue = false
			continue
		case !wantsValue && mask.Hides(name):
			unknown = append(unknown, word)
			mayWantValue = !hasValue
			continue
		case last >= 0 && (wantsValue || !isFlag):
			known[last] = append(known[last], word)
		default:
			known = append(known, r.Words[i:i+1:i+1])
		}
		wantsValue = !wantsValue && isFlag && !hasValue && setting.Lookup(setting.PlainName(name)).NeedsValue()
		mayWantValue = false
	}
	return known, unknown
}

// addingTaints returns a set whose taints add to those of the installer's own
// field even if they are empty, since it applies those whatever kubelet was given.
func addingTaints(set setting.Set) setting.Set {
	return set.Edit(func(g *setting.Given) bool {
		g.Replaces = g.Replaces && g.Setting != kubelet.RegisterWithTaints
		return true
	})
}

// flag returns the taints as a set with that one flag.
func (t *Taints) flag(mask *hole.Mask) setting.Set {
	b := setting.Masked(mask)
	l := b.List(setting.FlagOf(kubelet.RegisterWithTaints), t.At)
	for _, taint := range t.List {
		l.AddItem(taint.Item, taint.At)
	}
	l.Finish()
	return b.Finish()
}

// files returns the config files that the installer makes of the reading's fields.
func (r Reading) files(mask *hole.Mask) configfile.Files {
	asDropIn := r.Preset.Config != nil && r.Preset.Config.AsDropIns
	if r.Config.Kind == document.Null || asDropIn && len(r.Config.Children) == 0 {
		return configfile.Files{}
	}
	file := configfile.Embedded(r.Config)
	file.Mask, file.Preset = mask, r.Preset.Config
	if asDropIn {
		return configfile.Files{HasDir: true, DropIns: []configfile.File{file}}
	}
	return configfile.Files{Main: &file}
}

// Unmasked returns the problems with each placeholder as it was written.
func Unmasked(problems kubeletargs.Problems, mask *hole.Mask) kubeletargs.Problems {
	if mask == nil {
		return problems
	}
	problems = slices.Clone(problems)
	for i := range problems {
		p := &problems[i]
		if mask.Hides(p.Text) {
			p.Offset = len(mask.Restore(p.Text[:min(p.Offset, len(p.Text))]).String())
		}
		for _, text := range []*string{&p.Path, &p.Flag, &p.Field, &p.Key, &p.Text, &p.Cause, &p.Fix} {
			*text = mask.Restore(*text).String()
		}
	}
	return problems
}
