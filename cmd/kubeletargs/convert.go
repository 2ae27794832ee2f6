package main

import (
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/find"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/installer/all"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// This file turns what was found in an input into one set, for the commands that merge, write or compare sets.

// layerOf returns the layer of an input whose places all give the same flags.
func (c *command) layerOf(found finding) layer {
	if found.IsBlank && !found.isFolder && !found.hasFormat && found.Places == nil {
		return layer{} // which is a spec with no flags
	}
	only, apart := found.Only()
	l := layer{target: flags.Target(only.Target(check.Target{})), isFlags: found.hasFormat, unknownKeys: only.UnknownKeys()}
	l.place = &only
	if c.name == "check" {
		for _, place := range apart {
			l.warnings = append(l.warnings, place.Judge(check.Target(c.target), setting.Set{})...)
		}
	} else {
		l.warnings = find.LeftOut(apart)
	}

	set := only.Likely(kubeletargs.Unresolved)
	if c.name == "render" || c.name == "diff" {
		set = only.Exact(kubeletargs.Unresolved)
		if !found.hasFormat {
			set = set.WithProblems(withUnreadAsErrors)
		}
	}
	l.set = opaque.As[flags.Set](set)
	return l
}

// withUnreadAsErrors returns the problems with an error in place of each warning of something
// that was not read, since a conversion would lose that. A waiver can accept the loss.
func withUnreadAsErrors(problems kubeletargs.Problems) kubeletargs.Problems {
	problems = slices.Clone(problems)
	for i, p := range problems {
		if p.Code == kubeletargs.Unresolved && p.Warning {
			problems[i].Warning, problems[i].Strict = false, true
		}
	}
	return problems
}

// withDerived returns the layer with the flags that its installer makes of the input's other keys,
// such as k3s's node-ip, as flags of its own. It has an error for each whose value is not known.
func (l layer) withDerived() layer {
	var unknown kubeletargs.Problems
	for _, word := range l.unknownKeys {
		name, _, _ := installer.CutArgument(word.Text)
		const cause = "the installer makes this flag of a value that is filled in later, so it is left out"
		unknown = append(unknown, kubeletargs.Problem{Code: kubeletargs.Unresolved, Strict: true, Source: word.Source, Flag: name, Cause: cause})
	}
	set := opaque.Open(l.set)
	l.set = flags.Merge(opaque.As[flags.Set](set.Derived()), l.set, setWith(unknown))
	return l
}

// forFormat returns the layers as they are written in a format. The flags that an installer makes of its other
// keys become flags like any other, unless the output is for that installer, which then still needs those keys.
func forFormat(layers []layer, to formats.Format) []layer {
	layers = slices.Clone(layers)
	for i, l := range layers {
		set := opaque.Open(l.set)
		if set.Preset().Installer != rowOf(to).Preset.Installer {
			layers[i] = l.withDerived()
			continue
		}
		for _, g := range set.Derived().Given() {
			const cause = "the installer makes this flag of this key, which is not in the output; keep the key beside it"
			layers[i].warnings = append(layers[i].warnings, g.Locate(kubeletargs.Problem{Code: kubeletargs.Unused, Warning: true, Cause: cause}))
		}
	}
	return layers
}

// rowOf returns all that is known of a format that has been checked.
func rowOf(format formats.Format) installer.Format {
	row, _ := all.Installers.Format(string(format))
	return row
}

// setWith returns a set with no flags, and the problems. As a set's, they are subject to waivers.
func setWith(problems kubeletargs.Problems) flags.Set {
	var b setting.Builder
	b.Note(problems)
	return opaque.As[flags.Set](b.Finish())
}
