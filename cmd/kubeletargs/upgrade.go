package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/find"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/internal/policy"
	"github.com/kubeletargs/kubeletargs/internal/setting"
	"github.com/kubeletargs/kubeletargs/internal/upgrade"
)

// upgrade plans the move of each input to a later release, and with --write removes what can simply go.
func (c *command) upgrade() (int, error) {
	to, err := c.laterRelease()
	if err != nil {
		return misuse, err
	}
	// Every edit is worked out before any is written, since inputs may share files.
	editor := editor{command: c, surroundings: sync.OnceValue(c.surroundings)}
	var inputs []upgradeInput
	var failure error
	for _, name := range c.inputs {
		in, err := c.openForUpgrade(name)
		if err == nil {
			inputs = append(inputs, in)
			err = editor.edit(in)
		}
		failure = errors.Join(failure, err)
	}
	done, err := editor.finish()
	failure = errors.Join(failure, err)

	plan := upgrade.Plan{To: to}
	for _, in := range inputs {
		failure = errors.Join(failure, c.addToPlan(&plan, in, c.write && done.removals != nil))
	}
	if failure != nil && len(plan.Places()) == 0 && done.removals == nil {
		return misuse, failure
	}
	// Some files may have been written before another failed, so the plan is printed all the same.
	problems := c.settled(find.InOrder(plan.Problems()))
	code := exitCode(problems)
	if failure != nil {
		code = misuse
	}
	return code, errors.Join(failure, c.printPlan(&plan, problems, done, code))
}

// laterRelease returns the minor number of the release to upgrade to, if the options go together.
func (c *command) laterRelease() (int, error) {
	switch {
	case c.target.Version == "":
		return 0, errors.New("upgrade needs --kubelet-version, the release to upgrade to")
	case c.argv != nil:
		return 0, errors.New("upgrade takes files, folders and nodes, and no flags after --")
	}
	to, err := kubelet.ParseRelease(c.target.Version)
	if err != nil || c.from == "" {
		return to, err
	}
	from, err := kubelet.ParseRelease(c.from)
	if err == nil && from > to {
		err = fmt.Errorf("the release of today, %s, is later than --kubelet-version %s", c.from, c.target.Version)
	}
	return to, err
}

// An upgradeInput is an input, and what the later release finds in it before any edit.
type upgradeInput struct {
	name  string
	piped drafts // its text, if it is a pipe
	later upgrade.Found
}

func (c *command) openForUpgrade(name string) (in upgradeInput, err error) {
	in.name = name
	if in.piped, err = c.readOnce(name); err != nil {
		return in, err
	}
	in.later, err = c.found(name, c.target.Version, in.piped)
	return in, err
}

// addToPlan adds an input as it is now, which after a write is not as it was opened.
func (c *command) addToPlan(plan *upgrade.Plan, in upgradeInput, isAfterWrite bool) error {
	later := in.later
	if isAfterWrite {
		var err error
		if later, err = c.found(in.name, c.target.Version, nil); err != nil {
			return err
		}
		later.Nothing = in.later.Nothing // to have lost its only setting is no fault
	}
	today, err := c.found(in.name, c.from, in.piped)
	plan.Add(today, later)
	return err
}

// readOnce returns the text of an input that is a pipe, which is needed for both releases. It is nil for any other.
func (c *command) readOnce(input string) (drafts, error) {
	name := input
	if hasPrefix(input) {
		_, name, _ = cutPrefix(input)
	}
	if info, err := os.Stat(name); name != "-" && (err != nil || info.IsDir() || info.Mode().IsRegular()) {
		return nil, nil //nolint:nilerr // a fault shows when the input is opened
	}
	if c.write {
		return nil, fmt.Errorf("--write edits files, and %s is none", name)
	}
	data, err := c.readFile(name)
	return drafts{{name: name, text: string(data)}}, err
}

// found returns the places of an input, for a release or else for those that it names.
func (c *command) found(input, release string, over drafts) (upgrade.Found, error) {
	reader := *c
	reader.target.Version, reader.drafts = release, over
	l, result, err := reader.openInput(input)
	if err != nil {
		return upgrade.Found{}, err
	}
	if result == nil {
		var v verdict
		reader.judgeLayers(&v, []layer{l})
		place := upgrade.Place{Label: upgrade.Label{File: input}, Set: opaque.Open(l.set), Problems: v.problems}
		place.Target = check.Target(reader.targetOf([]layer{l}))
		return upgrade.Found{Places: []upgrade.Place{place}}, nil
	}
	target := check.Target(reader.target)
	unplaced := func(t check.Target) kubeletargs.Problems { return t.Apply(result.Problems) }
	found := upgrade.Found{Problems: c.policy.Judge(target, unplaced)}
	if len(result.Places) == 0 && found.Problems.Err() == nil {
		found.Nothing = kubeletargs.Problems{result.Nothing()}
	}
	judge := func(place find.Place, t check.Target) kubeletargs.Problems { return place.Judge(t, setting.Set{}) }
	problems := policy.JudgeEach(&c.policy, target, result.Places, judge)
	for i, place := range result.Places {
		found.Places = append(found.Places, upgrade.Place{
			Label: upgrade.Label{File: place.At.File, Line: place.At.Line, Name: place.Name},
			Set:   place.Set(), Target: place.Target(target), Problems: problems[i],
			IsGuessed: place.IsGuessed(),
			Variable:  place.Variable, HasInstallersUnit: place.Reading.Preset.Installer != "",
		})
	}
	return found, nil
}

func (c *command) printPlan(plan *upgrade.Plan, problems kubeletargs.Problems, done edits, code int) error {
	effects := plan.Effects()
	if c.json {
		return c.printJSON(struct {
			OK       bool              `json:"ok"`
			Problems []jsonProblem     `json:"problems"`
			Changes  []upgrade.Effect  `json:"changes"`
			Removals []upgrade.Removal `json:"removals"`
			Kept     []upgrade.Kept    `json:"kept"`
			Written  bool              `json:"written"`
		}{
			code == fine, forJSON(problems), effects,
			append([]upgrade.Removal{}, done.removals...), append([]upgrade.Kept{}, done.kept...), c.write && done.removals != nil,
		})
	}

	lines := describe(problems)
	verb, outcome := "--write would remove", "ok"
	if c.write {
		verb = "removed"
	}
	for _, r := range done.removals {
		lines = append(lines, fmt.Sprintf("%s %s:%d: %s", verb, r.File, r.Line, r.Name))
	}
	for _, k := range done.kept {
		lines = append(lines, fmt.Sprintf("remove by hand %s:%d: %s can go, but %s", k.File, k.Line, k.Name, k.Reason))
	}
	if code != fine {
		outcome = "failed"
	}
	warnings := len(problems.Warnings())
	summary := fmt.Sprintf("%s: %s for %s; %s, %s, %s", outcome, count(len(plan.Places()), "place"), c.target.Version,
		count(len(problems)-warnings, "error"), count(warnings, "warning"), count(len(effects), "change"))
	return printLines(c.stdout, slices.Concat(lines, listEffects(effects), []string{summary})...)
}

// listEffects returns each change once. Those that affect the same places stand together, under those places.
func listEffects(effects []upgrade.Effect) []string {
	var lines []string
	for len(effects) > 0 {
		places := effects[0].Places
		lines = append(lines, "changes for "+count(len(places), "place")+", though the files stay the same:")
		effects = slices.DeleteFunc(slices.Clone(effects), func(e upgrade.Effect) bool {
			isHere := slices.Equal(e.Places, places)
			if isHere {
				lines = append(lines, "    ~ "+e.String())
			}
			return isHere
		})
		for _, place := range places {
			line := "    in " + place.File
			if place.Line > 0 {
				line += fmt.Sprintf(":%d: %s", place.Line, place.Name)
			}
			if place.Unseen {
				line += ", unless set elsewhere"
			}
			lines = append(lines, line)
		}
	}
	return lines
}
