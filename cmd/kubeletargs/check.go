package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/scan"
)

// A verdict is what check found in all its inputs.
type verdict struct {
	words    []kubeletargs.Word // that nodes give their kubelets
	places   []scan.Place       // that were found in files and folders
	scanned  bool
	problems kubeletargs.Problems
}

// check judges each input alone, or with --merge all as one, under the flags after "--".
func (c *command) check() (int, error) {
	v, err := c.judge()
	if err != nil {
		return misuse, err
	}
	v.problems = withoutRepeats(v.problems)
	code := exitCode(v.problems)
	if c.strict && code == fine && len(v.problems) > 0 {
		code = problem
	}
	if c.json {
		return code, c.printJSON(struct {
			OK       bool               `json:"ok"`
			Argv     []kubeletargs.Word `json:"argv,omitempty"`
			Judged   []scan.Place       `json:"judged,omitempty"`
			Problems []jsonProblem      `json:"problems"`
		}{code == fine, v.words, v.places, forJSON(v.problems)})
	}
	_, err = c.print(list(v.words) + listPlaces(v.places) + describe(v.problems) + v.summary(code))
	return code, err
}

func (c *command) judge() (verdict, error) {
	var v verdict
	if c.merge || len(c.inputs) == 0 {
		layers, err := c.readInputs()
		c.judgeLayers(&v, layers)
		return v, err
	}
	over, _ := flags.Parse(c.argv) // the set remembers its errors
	for _, input := range c.inputs {
		l, found, err := c.openInput(input, scan.Options{Target: c.target, Over: over, Placeholders: c.placeholders})
		switch {
		case err != nil:
			return v, err
		case found == nil:
			c.judgeLayers(&v, []layer{l})
		default:
			v.scanned = true
			v.places = append(v.places, found.Places...)
			v.problems = append(v.problems, found.Problems()...)
		}
	}
	return v, nil
}

// judgeLayers adds the verdict on layers that make one set.
func (c *command) judgeLayers(v *verdict, layers []layer) {
	for _, l := range layers {
		v.words = append(v.words, l.words...)
	}
	v.problems = append(v.problems, warningsOf(layers)...)
	v.problems = append(v.problems, c.merged(layers).Check(c.targetOf(layers))...)
}

// targetOf returns the target for layers that are judged together.
func (c *command) targetOf(layers []layer) flags.Target {
	target := c.target
	for _, l := range layers {
		target.Partial = target.Partial || l.target.Partial
		target.Windows = target.Windows || l.target.Windows
		if target.Version == "" {
			target.Version = l.target.Version
		}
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

// listPlaces returns a line for each place that was judged, with the kubelet that it was judged for.
func listPlaces(places []scan.Place) string {
	var b strings.Builder
	for _, place := range places {
		fmt.Fprintf(&b, "judged %s:%d: %s", place.File, place.Line, place.Name)
		if place.Target.Version != "" {
			b.WriteString(", for " + place.Target.Version)
		}
		if place.Target.Windows {
			b.WriteString(", on Windows")
		}
		b.WriteString("\n")
	}
	return b.String()
}

// summary returns the last lines: a remedy if only --strict fails, and after a scan its counts.
func (v verdict) summary(code int) string {
	remedy := ""
	if code != fine && v.problems.Err() == nil {
		remedy = strictRemedy(v.problems)
	}
	if !v.scanned && code == fine {
		return "ok\n"
	}
	if !v.scanned {
		return remedy
	}
	files := map[string]bool{}
	for _, place := range v.places {
		files[place.File] = true
	}
	outcome := "ok"
	if code != fine {
		outcome = "failed"
	}
	warnings := len(v.problems.Warnings())
	return remedy + fmt.Sprintf("%s: judged %s in %s; %s, %s\n", outcome, count(len(v.places), "place"),
		count(len(files), "file"), count(len(v.problems)-warnings, "error"), count(warnings, "warning"))
}

// strictRemedy says why warnings fail, and what to do about them.
func strictRemedy(warnings kubeletargs.Problems) string {
	const cause = "--strict fails on warnings: "
	for _, p := range warnings {
		if p.Code == kubeletargs.Unresolved && (p.Flag == "config" || p.Flag == "config-dir") {
			return cause + "to judge what --" + p.Flag + " names, check the whole node as node:ROOT; " +
				"to leave it unjudged, give --waive unresolved=" + p.Flag + "\n"
		}
	}
	return cause + "mend each, or accept it with --waive CODE\n"
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
