package main

import (
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
)

// diff compares what two kubelets end up with or, if neither input has a config file, their flags.
// It does the former also for two installers of which all is known.
// A side with a fault that kubelet starts with is compared as kubelet would read it.
func (c *command) diff() (int, error) {
	layers, err := c.readInputs()
	if err != nil {
		return misuse, err
	}
	layers = []layer{layers[0].withDerived(), layers[1].withDerived()}
	target := c.targetOf(layers)
	var ofReading kubeletargs.Problems
	for _, l := range layers {
		ofReading = append(ofReading, check.Target(target).Forgive(opaque.Open(l.set))...)
	}
	a, b := asKubeletReads(layers[0].set, target), asKubeletReads(layers[1].set, target)
	if isUnread := a.Err() != nil || b.Err() != nil; isUnread {
		return c.complain(kubeletargs.ProblemsOf(ofReading.Err())), nil
	}

	if target.Version == "" && slices.ContainsFunc(layers, layer.isRunning) {
		target = withFittingRelease(layers, a, b, target)
	}
	from, to := resolveAlike(a, b, target)
	problems := slices.Concat(warningsOf(layers), from.Problems, to.Problems)
	changes := flags.Diff(a, b)
	changesInstaller := opaque.Open(a).Preset().Installer != opaque.Open(b).Preset().Installer
	areKnown := from.Configuration() != nil && to.Configuration() != nil
	if config.Names(a) != nil || config.Names(b) != nil || changesInstaller && areKnown {
		changes = config.Diff(from, to)
	}
	if len(changes) == 1 && changes[0].Kind == flags.Failed || exitCode(problems) == misuse {
		return c.complain(kubeletargs.ProblemsOf(problems.Err())), nil
	}
	// Only what was misread, or left out of the comparison, is worth saying here.
	misread := slices.DeleteFunc(ofReading, func(p kubeletargs.Problem) bool { return !p.Strict })
	leftOut := slices.DeleteFunc(problems, func(p kubeletargs.Problem) bool {
		return p.Waived || p.Code != kubeletargs.Unresolved && p.Code != kubeletargs.UnknownField
	})
	code := c.complain(slices.Concat(misread, leftOut))
	if len(changes) > 0 {
		code = problem
	}
	if c.json {
		return code, c.printJSON(append(flags.Changes{}, changes...))
	}
	lines := make([]string, len(changes))
	for i, change := range changes {
		lines[i] = change.String()
	}
	return code, printLines(c.stdout, lines...)
}

// asKubeletReads returns a set that has failed only if kubelet could not read it either.
func asKubeletReads(set flags.Set, target flags.Target) flags.Set {
	target.Waive = []kubeletargs.Code{kubeletargs.Strictness}
	set, _ = set.Forgive(target) // the set remembers its errors
	return set
}

// resolveAlike resolves two sets for one release, so that no difference is merely one between releases' defaults.
func resolveAlike(a, b flags.Set, target flags.Target) (from, to config.Effective) {
	from, to = config.Resolve(a, target), config.Resolve(b, target)
	if from.Release == to.Release {
		return from, to
	}
	releases := flags.Releases()
	target.Version = releases[min(slices.Index(releases, from.Release), slices.Index(releases, to.Release))]
	return config.Resolve(a, target), config.Resolve(b, target)
}
