package main

import (
	"fmt"
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
)

// diff compares what two kubelets end up with or, if neither input has a config file, their flags.
func (c *command) diff() (int, error) {
	layers, err := c.readInputs()
	if err != nil {
		return misuse, err
	}
	if problems := kubeletargs.ProblemsOf(c.merged(layers).Err()); problems != nil {
		fmt.Fprint(c.stderr, describe(problems))
		return exitCode(problems), nil
	}
	from, to := c.resolveAlike(layers[0], layers[1])
	problems := withoutRepeats(slices.Concat(warningsOf(layers), from.Problems, to.Problems))
	changes := flags.Diff(layers[0].set, layers[1].set)
	if config.Names(layers[0].set) != nil || config.Names(layers[1].set) != nil {
		changes = config.Diff(from, to)
	}
	if len(changes) == 1 && changes[0].Kind == flags.Failed || exitCode(problems) == misuse {
		fmt.Fprint(c.stderr, describe(kubeletargs.ProblemsOf(problems.Err())))
		return exitCode(problems), nil
	}
	// Only what was left out of the comparison is worth saying here.
	problems = slices.DeleteFunc(problems, func(p kubeletargs.Problem) bool {
		return p.Code != kubeletargs.Unresolved && p.Code != kubeletargs.UnknownField
	})
	fmt.Fprint(c.stderr, describe(problems))

	if c.json {
		err = c.printJSON(append(flags.Changes{}, changes...))
	} else {
		_, err = c.print(changes.String())
	}
	if len(changes) > 0 {
		return problem, err
	}
	return exitCode(problems), err
}

// resolveAlike resolves two layers for one release, so that no difference is merely one between releases' defaults.
func (c *command) resolveAlike(a, b layer) (from, to config.Effective) {
	target := c.targetOf([]layer{a, b})
	from, to = config.Resolve(a.set, target), config.Resolve(b.set, target)
	if from.Release == to.Release {
		return from, to
	}
	releases := flags.Releases()
	target.Version = releases[min(slices.Index(releases, from.Release), slices.Index(releases, to.Release))]
	return config.Resolve(a.set, target), config.Resolve(b.set, target)
}
