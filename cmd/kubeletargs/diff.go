package main

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// diff compares what two kubelets end up with or, if neither input has a config file, their flags.
// It does the former also for two installers of which all is known.
// A side with a fault that kubelet starts with is compared as kubelet would read it.
func (c *command) diff() (int, error) {
	layers, err := c.readInputs()
	if err != nil {
		return misuse, err
	}
	var open openSettings
	isRunning := slices.ContainsFunc(layers, layer.isRunning)
	if isRunning {
		layers = []layer{open.allow(layers[0]), open.allow(layers[1])}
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

	if c.target.Version == "" && isRunning { // the other input may name a release that the node is not on
		target = withFittingRelease(layers, a, b, target)
	}
	from, to := resolveAlike(a, b, target)
	problems := slices.Concat(warningsOf(layers), from.Problems, to.Problems)
	changes, notCompared := compare(a, b, from, to)
	if len(changes) == 1 && changes[0].Kind == flags.Failed || exitCode(problems) == misuse {
		return c.complain(kubeletargs.ProblemsOf(problems.Err())), nil
	}
	changes = slices.DeleteFunc(changes, open.has)
	notCompared = append(notCompared, notKnown(open)...)
	// Only what was misread, or left out of the comparison, is worth saying here.
	misread := slices.DeleteFunc(ofReading, func(p kubeletargs.Problem) bool { return !p.Strict })
	leftOut := slices.DeleteFunc(problems, func(p kubeletargs.Problem) bool {
		return p.Waived || p.Code != kubeletargs.Unresolved && p.Code != kubeletargs.UnknownField
	})
	code := c.complain(slices.Concat(misread, leftOut, notCompared))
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

// compare returns how two sets differ, given what each comes to, and a warning if they may differ in more.
func compare(a, b flags.Set, from, to config.Effective) (flags.Changes, kubeletargs.Problems) {
	ofA, ofB := opaque.Open(a).Preset().Installer, opaque.Open(b).Preset().Installer
	areKnown := from.Configuration() != nil && to.Configuration() != nil
	if config.Names(a) != nil || config.Names(b) != nil || ofA != ofB && areKnown {
		return config.Diff(from, to), notKnown(config.NotCompared(from, to))
	}
	changes := slices.DeleteFunc(flags.Diff(a, b), func(c flags.Change) bool {
		return kubelet.ByFlag(c.Flag).IsReordered(c.Old, c.New)
	})
	if ofA == "" || ofB == "" {
		return changes, nil
	}
	if ofA != ofB {
		cause := "what " + ofA + " and " + ofB + " set themselves was not compared, since not all of it is known"
		return changes, kubeletargs.Problems{report.NotJudged(kubeletargs.Source{}, cause)}
	}
	// The other keys of an installer's input change its own settings, which no flag of the user's shows.
	others := slices.DeleteFunc(config.Diff(from, to), func(other flags.Change) bool {
		isShown := slices.ContainsFunc(changes, func(c flags.Change) bool { return c.Flag == other.Flag })
		return isShown || other.Kind == flags.Failed
	})
	return append(changes, others...), notKnown(config.NotCompared(from, to))
}

// notKnown returns a warning that names the settings which were not compared, if there are any.
func notKnown(names []string) kubeletargs.Problems {
	if len(names) == 0 {
		return nil
	}
	cause := "not compared, since a side's value is not fully known: " + strings.Join(names, ", ")
	return kubeletargs.Problems{report.NotJudged(kubeletargs.Source{}, cause)}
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
