package installer

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// Flags returns the set that r comes to, with r's problems. The mask, which may be
// nil, is the one that hid the placeholders of the text that was read.
func (r Reading) Flags(mask *hole.Mask) setting.Set {
	b := setting.Masked(mask)
	b.Note(unmasked(r.Problems, mask))
	b.AddWords(knownWords(r.Words, mask, b))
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
		own.TaintsByAPI = own.TaintsByAPI && r.Config.Kind != document.Null // no other file is sure to go through it
		set = set.WithPreset(own)
	}
	if files := r.files(mask); !files.IsZero() {
		set = set.WithFiles(files)
	}
	return set
}

// knownWords returns the words without those in which a placeholder may be any flag,
// and warns of each.
func knownWords(words []kubeletargs.Word, mask *hole.Mask, b *setting.Builder) []kubeletargs.Word {
	if mask == nil {
		return words
	}
	var known []kubeletargs.Word
	wantsValue, mayWantValue := false, false
	for _, word := range words {
		name, _, hasValue := cutArgument(word.Text)
		isFlag := strings.HasPrefix(word.Text, "-")
		switch {
		case mayWantValue && !isFlag:
			mayWantValue = false
		case !wantsValue && mask.Hides(name):
			b.Add(NotJudged(word.Source, "a placeholder stands for whole flags here, which were not judged"))
			mayWantValue = !hasValue
		default:
			known = append(known, word)
			wantsValue = !wantsValue && isFlag && !hasValue && setting.Lookup(setting.PlainName(name)).NeedsValue()
			mayWantValue = false
		}
	}
	return known
}

// givesTheSame reports whether r and other give kubelet the same flags and taints, so that
// to judge r is to judge both.
func (r Reading) givesTheSame(other Reading) bool {
	a, b := r.Flags(nil), other.Flags(nil)
	same := func(x, y setting.Given) bool { return x.Same(&y) }
	sameWords := slices.Equal(textsOf(r.Words), textsOf(other.Words))
	return slices.EqualFunc(a.Given(), b.Given(), same) && (b.Err() == nil || a.Err() != nil && sameWords)
}

// addingTaints returns a set whose taints add to kubeadm's even if they are empty,
// since MarkControlPlane applies those through the API whatever kubelet was given.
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
	for i, taint := range t.List {
		if taint.TimeAdded != nil {
			b.Add(kubeletargs.Problem{Code: kubeletargs.CannotCarry, Source: t.Places[i], Flag: taintsFlag, Key: taint.Key,
				Cause: "taint " + report.Quote(taint.Key) + " has a timeAdded, which kubelet cannot register"})
		}
		l.AddItem(list.Item{Key: taint.Key, Value: taint.Value, Effect: string(taint.Effect)}, t.Places[i])
	}
	l.Finish()
	return b.Finish()
}

// unmasked returns the problems with each placeholder as it was written.
func unmasked(problems kubeletargs.Problems, mask *hole.Mask) kubeletargs.Problems {
	if mask == nil {
		return problems
	}
	var restored kubeletargs.Problems
	for _, p := range problems {
		for _, text := range []*string{&p.Cause, &p.Fix, &p.Key, &p.Path} {
			*text = mask.Restore(*text).String()
		}
		restored = append(restored, p)
	}
	return restored
}
