package main

import (
	"fmt"
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/find"
	"github.com/kubeletargs/kubeletargs/internal/installer/spec"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/internal/policy"
)

// A verdict is what check found in all its inputs.
type verdict struct {
	words    []kubeletargs.Word // that nodes give their kubelets
	places   []judged           // that were found in files and folders
	leftOut  []string           // the files and folders that were not looked into
	scanned  bool
	problems kubeletargs.Problems
	code     int
}

// A judged is a place, and the kubelet that it was judged for.
type judged struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Name   string `json:"name"`
	target check.Target
}

// check judges each input alone, or with --merge all as one, under the flags after "--".
func (c *command) check() (int, error) {
	v, err := c.judge()
	if err != nil {
		return misuse, err
	}
	v.problems = c.settled(append(v.problems, c.policy.Unused()...))
	v.code = exitCode(v.problems)
	if c.strict && v.code == fine && len(unwaived(v.problems)) > 0 {
		v.code = problem
	}
	return v.code, outputs[c.output](c, v)
}

func (c *command) judge() (verdict, error) {
	var v verdict
	if c.merge || len(c.inputs) == 0 {
		layers, err := c.readInputs()
		c.judgeLayers(&v, layers)
		return v, err
	}
	for _, input := range c.inputs {
		l, found, err := c.openInput(input)
		switch {
		case err != nil:
			return v, err
		case found == nil:
			c.judgeLayers(&v, []layer{l})
		default:
			c.judgePlaces(&v, *found)
		}
	}
	return v, nil
}

// judgePlaces adds the verdict on each place of an input. A spec, or a file that is only flags, is not listed as one.
func (c *command) judgePlaces(v *verdict, found finding) {
	target := check.Target(c.target)
	over, _ := flags.Parse(c.argv) // the set remembers its errors
	judge := func(place find.Place, t check.Target) kubeletargs.Problems { return place.Judge(t, opaque.Open(over)) }
	problems := c.policy.Judge(target, found.Unjudged)
	problems = append(problems, slices.Concat(policy.JudgeEach(&c.policy, target, found.Places, judge)...)...)
	if !slices.Contains(found.LeftOut, found.Name) {
		c.policy.Checked(found.Name)
	}
	v.leftOut = append(v.leftOut, found.LeftOut...)
	isOneSet := len(found.Places) == 1 && (found.Places[0].IsAllOfFile || found.Places[0].Format == spec.Format)
	if isOneSet && !found.isFolder && !c.skipUnrelated {
		v.problems = append(v.problems, problems...)
		return
	}
	v.scanned = true
	v.problems = append(v.problems, find.InOrder(problems)...)
	for _, place := range found.Places {
		v.places = append(v.places, judged{File: place.At.File, Line: place.At.Line, Name: place.Name, target: place.Target(target)})
	}
	// A template's branches are judged one by one, and are one place to whoever wrote them.
	v.places = slices.CompactFunc(v.places, func(a, b judged) bool {
		return a.File == b.File && a.Line == b.Line && a.Name == b.Name && a.target.Version == b.target.Version
	})
}

// judgeLayers adds the verdict on layers that make one set.
func (c *command) judgeLayers(v *verdict, layers []layer) {
	for _, l := range layers {
		v.words = append(v.words, l.words...)
	}
	judge := func(t check.Target) kubeletargs.Problems {
		return append(settledFor(t, warningsOf(layers)), c.merged(layers).Check(flags.Target(t))...)
	}
	v.problems = append(v.problems, c.policy.Judge(check.Target(c.targetOf(layers)), judge)...)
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
	if slices.ContainsFunc(layers, func(l layer) bool { return l.isNode && !l.target.Partial }) {
		target.Partial = c.target.Partial // a node's flags are all there is
	}
	return target
}

// listPlaces returns a line for each place that was judged, with the kubelet that it was judged for.
func listPlaces(places []judged) []string {
	var lines []string
	for _, place := range places {
		line := fmt.Sprintf("judged %s:%d: %s", place.File, place.Line, place.Name)
		if place.target.Version != "" {
			line += ", for " + place.target.Version
		}
		if place.target.Windows {
			line += ", on Windows"
		}
		lines = append(lines, line)
	}
	return lines
}

// summary returns the last lines: a remedy if only --strict fails, and after a scan its counts.
func (v verdict) summary() []string {
	remedy := v.remedy()
	if !v.scanned && v.code == fine {
		return []string{"ok"}
	}
	if !v.scanned {
		return remedy
	}
	files := map[string]bool{}
	for _, place := range v.places {
		files[place.File] = true
	}
	outcome := "ok"
	if v.code != fine {
		outcome = "failed"
	}
	warnings := len(v.problems.Warnings())
	line := fmt.Sprintf("%s: judged %s in %s; %s, %s", outcome, count(len(v.places), "place"),
		count(len(files), "file"), count(len(v.problems)-warnings, "error"), count(warnings, "warning"))
	if len(v.leftOut) > 0 {
		line += "; left out " + count(len(v.leftOut), "path")
	}
	return append(remedy, line)
}

// remedy says, if only --strict fails, why warnings do and what to do about them.
func (v verdict) remedy() []string {
	if v.code == fine || v.problems.Err() != nil {
		return nil
	}
	warnings := unwaived(v.problems)
	var lines []string
	for _, p := range warnings {
		if p.Code == kubeletargs.Unresolved && (p.Flag == "config" || p.Flag == "config-dir") {
			lines = []string{"to judge what --" + p.Flag + " names, check the whole node as node:ROOT"}
			break
		}
	}
	return append(lines, "--strict fails on warnings: mend them, or accept them with "+waiveOption(warnings...))
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
