package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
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
	plan := upgrade.Plan{To: to}
	done := edits{patches: sync.OnceValue(c.patches)}
	var failure error
	for _, input := range c.inputs {
		failure = errors.Join(failure, c.upgradeInput(&plan, &done, input))
	}
	if failure != nil && len(plan.Places) == 0 && done.removals == nil {
		return misuse, failure
	}
	// Some files may have been written before another failed, so the plan is printed all the same.
	problems := c.settled(find.InOrder(plan.Problems()))
	code := exitCode(problems)
	if failure != nil {
		code = misuse
	}
	return code, errors.Join(failure, c.printPlan(&plan, problems, &done, code))
}

// edits are what --write does in a run, or would do.
type edits struct {
	patches  func() upgrade.Patches // which are looked for only if there is something to remove
	removals []upgrade.Removal
	kept     []upgrade.Kept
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

// upgradeInput adds an input to the plan, as --write leaves it.
func (c *command) upgradeInput(plan *upgrade.Plan, done *edits, input string) error {
	piped, err := c.readOnce(input)
	if err != nil {
		return err
	}
	later, err := c.found(input, reading{release: c.target.Version, draft: piped})
	if err != nil {
		return err
	}
	var failure error
	removedBefore := len(done.removals)
	if piped == nil {
		for _, file := range later.Files() {
			failure = errors.Join(failure, c.removeFrom(done, input, file, later))
		}
	}
	if c.write && len(done.removals) > removedBefore {
		if later, err = c.found(input, reading{release: c.target.Version, isEdited: true}); err != nil {
			return err
		}
	}
	today, err := c.found(input, reading{release: c.from, draft: piped})
	plan.Add(today, later)
	return errors.Join(failure, err)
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

// A reading says how an input is read.
type reading struct {
	release  string // or "" for those that it names
	draft    *draft
	isEdited bool // it may have lost its only setting, so finding none is no error
}

// found returns the places of an input.
func (c *command) found(input string, as reading) (upgrade.Found, error) {
	reader := *c
	reader.target.Version, reader.draft = as.release, as.draft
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
	unjudged := result.Unjudged
	if as.isEdited {
		unjudged = func(t check.Target) kubeletargs.Problems { return t.Apply(result.Problems) }
	}
	found := upgrade.Found{Problems: c.policy.Judge(target, unjudged)}
	judge := func(place find.Place, t check.Target) kubeletargs.Problems { return place.Judge(t, setting.Set{}) }
	problems := policy.JudgeEach(&c.policy, target, result.Places, judge)
	for i, place := range result.Places {
		found.Places = append(found.Places, upgrade.Place{
			Label: upgrade.Label{File: place.At.File, Line: place.At.Line, Name: place.Name},
			Set:   place.Set(), Target: place.Target(target), Problems: problems[i],
			IsGuessed: place.IsGuessed(),
		})
	}
	return found, nil
}

// removeFrom adds what can simply go from one file of an input, in which later was found. With --write it replaces the file.
func (c *command) removeFrom(done *edits, input, file string, later upgrade.Found) error {
	name := filepath.FromSlash(file)
	if root, isNode := strings.CutPrefix(input, "node:"); isNode {
		name = filepath.Join(root, name)
	} else if info, err := os.Stat(input); err == nil && info.IsDir() {
		input = asInput(name) // so that the rest of the folder is not read again
	}
	path, err := rootsOf(c.inputs).resolve(name)
	if err != nil {
		return err
	}
	old, err := readOriginal(path)
	if err != nil || old.info == nil {
		return err
	}
	if len(old.data) > kubeletargs.MaxText { // it then holds only the file's start
		done.kept = append(done.kept, later.TooLarge(file)...)
		return nil
	}
	read := func(text string) upgrade.Found {
		found, err := c.found(input, reading{release: c.target.Version, draft: &draft{name: path, text: text}, isEdited: true})
		found.Problems = append(found.Problems, kubeletargs.ProblemsOf(err)...) // with a new problem, no cut is kept
		return found
	}
	edit := upgrade.Remove(upgrade.File{Name: file, Text: string(old.data), Read: read, Patches: done.patches()})
	kept := edit.KeptBefore // with the lines of the errors beside it
	if c.write && edit.Removals != nil {
		if err := old.replace([]byte(edit.Text), false); err != nil {
			return err
		}
		kept = edit.Kept
	}
	done.removals, done.kept = append(done.removals, edit.Removals...), append(done.kept, kept...)
	return nil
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

func (c *command) printPlan(plan *upgrade.Plan, problems kubeletargs.Problems, done *edits, code int) error {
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
