package main

import (
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
)

// check judges each input alone, or with --merge all as one, under the flags after "--".
func (c *command) check() (int, error) {
	layers, err := c.readInputs()
	if err != nil {
		return misuse, err
	}
	groups := [][]layer{layers}
	if !c.merge && len(layers) > 1 {
		groups = slices.Collect(slices.Chunk(layers, 1))
	}
	var words []kubeletargs.Word
	var problems kubeletargs.Problems
	for _, group := range groups {
		for _, l := range group {
			words = append(words, l.words...)
		}
		problems = append(problems, warningsOf(group)...)
		problems = append(problems, c.merged(group).Check(c.targetOf(group))...)
	}
	problems = withoutRepeats(problems)

	if c.json {
		return exitCode(problems), c.printJSON(struct {
			OK       bool               `json:"ok"`
			Argv     []kubeletargs.Word `json:"argv,omitempty"`
			Problems []jsonProblem      `json:"problems"`
		}{problems.Err() == nil, words, forJSON(problems)})
	}
	text := list(words) + describe(problems)
	if problems.Err() == nil {
		text += "ok\n"
	}
	_, err = c.print(text)
	return exitCode(problems), err
}

// targetOf returns the target for layers that are judged together.
func (c *command) targetOf(layers []layer) flags.Target {
	target := c.target
	for _, l := range layers {
		target = l.format.Target(target)
	}
	if slices.ContainsFunc(layers, func(l layer) bool { return l.isNode }) {
		target.Partial = c.target.Partial // a node's flags are all there is
	}
	return target
}

// withoutRepeats keeps the first of equal problems. One in the flags after "--" is
// found again with each input.
func withoutRepeats(problems kubeletargs.Problems) kubeletargs.Problems {
	seen := map[kubeletargs.Problem]bool{}
	return slices.DeleteFunc(problems, func(p kubeletargs.Problem) bool {
		isRepeat := seen[p]
		seen[p] = true
		return isRepeat
	})
}
