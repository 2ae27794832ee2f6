package main

import (
	"fmt"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
)

func (c *command) diff() (int, error) {
	layers, err := c.readInputs()
	if err != nil {
		return misuse, err
	}
	if problems := kubeletargs.ProblemsOf(c.merged(layers).Err()); problems != nil {
		fmt.Fprint(c.stderr, describe(problems))
		return exitCode(problems), nil
	}
	changes := flags.Diff(layers[0].set, layers[1].set)
	if c.json {
		err = c.printJSON(append(flags.Changes{}, changes...))
	} else {
		_, err = c.print(changes.String())
	}
	if len(changes) > 0 {
		return problem, err
	}
	return fine, err
}
