package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/find"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/internal/setting"
	"github.com/kubeletargs/kubeletargs/internal/upgrade"
)

// upgrade plans the move of each input to a later release, and with --write removes what can simply go.
func (c *command) upgrade() (int, error) {
	to, err := c.laterRelease()
	if err != nil {
		return misuse, err
	}
	plan := upgrade.Plan{To: to}
	var removals []upgrade.Removal
	var failure error
	for _, input := range c.inputs {
		removed, err := c.upgradeInput(&plan, input)
		removals = append(removals, removed...)
		failure = errors.Join(failure, err)
	}
	if failure != nil && len(plan.Places) == 0 {
		return misuse, failure
	}
	// Some files may have been written before another failed, so the plan is printed all the same.
	problems := c.settled(find.InOrder(plan.Problems()))
	code := exitCode(problems)
	if failure != nil {
		code = misuse
	}
	return code, errors.Join(failure, c.printPlan(&plan, problems, removals, code))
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

// upgradeInput adds an input to the plan, as --write leaves it. It returns what was removed, or would be.
func (c *command) upgradeInput(plan *upgrade.Plan, input string) ([]upgrade.Removal, error) {
	piped, err := c.readOnce(input)
	if err != nil {
		return nil, err
	}
	later, err := c.found(input, c.target.Version, piped)
	if err != nil {
		return nil, err
	}
	var removals []upgrade.Removal
	var failure error
	if piped == nil {
		for _, file := range later.Files() {
			removed, err := c.removeFrom(input, file)
			removals, failure = append(removals, removed...), errors.Join(failure, err)
		}
	}
	if c.write && removals != nil {
		if later, err = c.found(input, c.target.Version, nil); err != nil {
			return removals, err
		}
	}
	today, err := c.found(input, c.from, piped)
	plan.Add(today, later)
	return removals, errors.Join(failure, err)
}

// readOnce returns the text of an input that is a pipe, which is needed for both releases. It is nil for any other.
func (c *command) readOnce(input string) (*draft, error) {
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
	return &draft{name: name, text: string(data)}, err
}

// found returns the places of an input, for a release or else for those that it names, with a draft in place of a file.
func (c *command) found(input, release string, d *draft) (upgrade.Found, error) {
	reader := *c
	reader.target.Version, reader.draft = release, d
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
	found := upgrade.Found{Problems: c.policy.Judge(target, result.Unjudged)}
	for _, place := range result.Places {
		judge := func(t check.Target) kubeletargs.Problems { return place.Judge(t, setting.Set{}) }
		found.Places = append(found.Places, upgrade.Place{
			Label: upgrade.Label{File: place.At.File, Line: place.At.Line, Name: place.Name},
			Set:   place.Set(), Target: place.Target(target), Problems: c.policy.Judge(target, judge),
			IsGuessed: place.IsGuessed(),
		})
	}
	return found, nil
}

// removeFrom returns what can simply go from one file of an input, and with --write replaces the file.
func (c *command) removeFrom(input, file string) ([]upgrade.Removal, error) {
	name := filepath.FromSlash(file)
	if root, isNode := strings.CutPrefix(input, "node:"); isNode {
		name = filepath.Join(root, name)
	} else if info, err := os.Stat(input); err == nil && info.IsDir() {
		input = asInput(name) // so that the rest of the folder is not read again
	}
	path, err := rootsOf(c.inputs).resolve(name)
	if err != nil {
		return nil, err
	}
	old, err := readOriginal(path)
	if err != nil || old.info == nil || len(old.data) > kubeletargs.MaxText { // it then holds only the file's start
		return nil, err
	}
	text, removals := upgrade.Remove(file, string(old.data), func(text string) upgrade.Found {
		found, _ := c.found(input, c.target.Version, &draft{name: path, text: text}) // with no places, no cut is kept
		return found
	})
	if c.write && removals != nil {
		if err := old.replace([]byte(text), false); err != nil {
			return nil, err
		}
	}
	return removals, nil
}

// asInput returns the input that reads a file of a folder: the file whose drop-in it is, or else itself.
func asInput(name string) string {
	if main, isDropIn := strings.CutSuffix(filepath.Dir(name), ".d"); isDropIn && filepath.Ext(main) != "" {
		if info, err := os.Lstat(main); err == nil && info.Mode()&fs.ModeType == 0 {
			name = main
		}
	}
	if filepath.IsAbs(name) {
		return name
	}
	return "." + string(filepath.Separator) + name // which no one takes for a prefix
}

func (c *command) printPlan(plan *upgrade.Plan, problems kubeletargs.Problems, removals []upgrade.Removal, code int) error {
	effects := plan.Effects()
	if c.json {
		return c.printJSON(struct {
			OK       bool              `json:"ok"`
			Problems []jsonProblem     `json:"problems"`
			Changes  []upgrade.Effect  `json:"changes"`
			Removals []upgrade.Removal `json:"removals"`
			Written  bool              `json:"written"`
		}{code == fine, forJSON(problems), effects, append([]upgrade.Removal{}, removals...), c.write && removals != nil})
	}

	lines := describe(problems)
	verb, outcome := "--write would remove", "ok"
	if c.write {
		verb = "removed"
	}
	for _, r := range removals {
		lines = append(lines, fmt.Sprintf("%s %s:%d: %s", verb, r.File, r.Line, r.Name))
	}
	if code != fine {
		outcome = "failed"
	}
	warnings := len(problems.Warnings())
	summary := fmt.Sprintf("%s: %s for %s; %s, %s, %s", outcome, count(len(plan.Places), "place"), c.target.Version,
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
