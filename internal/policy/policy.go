// Package policy applies what a repository has decided for its files: which to leave out, and which problems to accept.
package policy

import (
	"cmp"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A Glob is a pattern for paths, in which "**" stands for any number of folders. It also covers all under a folder that it matches.
type Glob string

// Check returns why g is no pattern, or nil.
func (g Glob) Check() error {
	if g == "" || !doublestar.ValidatePattern(string(g)) || path.IsAbs(string(g)) {
		return report.Errorf(kubeletargs.InvalidTarget, "%s is no pattern for a relative path", report.Quote(string(g)))
	}
	return nil
}

func (g Glob) covers(name string) bool {
	return doublestar.MatchUnvalidated(g.withAllUnder(), name)
}

func (g Glob) withAllUnder() string {
	return path.Join(strings.TrimSuffix(path.Clean(string(g)), "/**"), "**")
}

// base returns the longest path under which all that g covers lies.
func (g Glob) base() string {
	base, _ := doublestar.SplitPattern(g.withAllUnder())
	return base
}

// othersCode holds the folders in which tools keep copies of other people's repositories.
var othersCode = []Glob{"**/vendor", "**/node_modules", "**/.terraform"}

// A Waiver accepts some problems in some files.
type Waiver struct {
	Code kubeletargs.Code // as for a target
	Path Glob             // or "" for any
	At   kubeletargs.Source
}

// A Policy is for one run, since it remembers what its waivers have matched.
type Policy struct {
	Exclude []Glob
	Waivers []Waiver
	// PathOf returns the path by which the patterns know a file that problems name. By default it is that name.
	PathOf func(name string) string

	matched []Waiver
	checked []string // the paths of the files and folders that were checked whole
}

func (p *Policy) pathOf(name string) string {
	if p.PathOf == nil {
		return path.Clean(name)
	}
	return p.PathOf(name)
}

// LeavesOut returns a test for what is left out under a folder that the caller named. A pattern for that folder itself does not count.
func (p *Policy) LeavesOut(folder string) func(name string) bool {
	named := p.pathOf(folder)
	var patterns []string
	for _, g := range slices.Concat(othersCode, p.Exclude) {
		if !g.covers(named) {
			patterns = append(patterns, g.withAllUnder())
		}
	}
	return func(name string) bool {
		name = p.pathOf(name)
		return slices.ContainsFunc(patterns, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, name) })
	}
}

func anyCovers(globs []Glob, name string) bool {
	return slices.ContainsFunc(globs, func(g Glob) bool { return g.covers(name) })
}

// Judge returns the problems that judge finds for the target, with each waiver added that is for one of them.
// An accepted error may uncover further problems, so it judges again until no waiver is added.
func (p *Policy) Judge(t check.Target, judge func(check.Target) kubeletargs.Problems) kubeletargs.Problems {
	given := t.Waive
	var elsewhere kubeletargs.Problems // those that a waiver accepts too, though it is for another file
	for {
		problems := judge(t)
		before := len(t.Waive)
		var unmatched kubeletargs.Problems
		for _, problem := range problems {
			codes := p.codesFor(problem)
			if codes == nil {
				unmatched = append(unmatched, problem)
			}
			for _, code := range codes {
				if !slices.Contains(t.Waive, code) {
					t.Waive = append(slices.Clip(t.Waive), code)
				}
			}
		}
		if len(t.Waive) == before {
			isRestored := func(problem kubeletargs.Problem) bool {
				return problem.Waived && p.codesFor(problem) == nil && !check.Target{Waive: given}.Waives(problem)
			}
			problems = slices.DeleteFunc(problems, isRestored)
			isKept := func(problem kubeletargs.Problem) bool { return slices.Contains(problems, problem) }
			return append(problems, slices.DeleteFunc(elsewhere, isKept)...)
		}
		added := check.Target{Waive: t.Waive[before:]}
		elsewhere = append(elsewhere, slices.DeleteFunc(unmatched, func(problem kubeletargs.Problem) bool {
			return problem.Waived || !added.Waives(problem)
		})...)
	}
}

// JudgeEach is [Policy.Judge] for each of the places, several at a time.
func JudgeEach[Place any](
	p *Policy, t check.Target, places []Place, judge func(Place, check.Target) kubeletargs.Problems,
) []kubeletargs.Problems {
	problems := make([]kubeletargs.Problems, len(places))
	workers := make([]Policy, min(runtime.GOMAXPROCS(0), len(places))) // each remembers its own matches
	var all sync.WaitGroup
	for first := range workers {
		workers[first] = Policy{Waivers: p.Waivers, PathOf: p.PathOf}
		all.Add(1)
		go func() {
			defer all.Done()
			for i := first; i < len(places); i += len(workers) {
				problems[i] = workers[first].Judge(t, func(t check.Target) kubeletargs.Problems { return judge(places[i], t) })
			}
		}()
	}
	all.Wait()
	for _, worker := range workers {
		p.matched = append(p.matched, worker.matched...)
	}
	return problems
}

// codesFor returns the codes of the waivers that are for a problem, and remembers that those have matched.
func (p *Policy) codesFor(problem kubeletargs.Problem) (codes []kubeletargs.Code) {
	for _, w := range p.Waivers {
		isInPath := w.Path == "" || problem.File != "" && w.Path.covers(p.pathOf(problem.File))
		if !isInPath || !(check.Target{Waive: []kubeletargs.Code{w.Code}}).Waives(problem) {
			continue
		}
		if !slices.Contains(p.matched, w) {
			p.matched = append(p.matched, w)
		}
		codes = append(codes, w.Code)
	}
	return codes
}

// Checked records that all of a file or folder has been judged, but for what is left out.
func (p *Policy) Checked(name string) { p.checked = append(p.checked, p.pathOf(name)) }

// Unused returns a warning for each waiver that matched nothing, though all of its path was checked.
func (p *Policy) Unused() kubeletargs.Problems {
	var warnings kubeletargs.Problems
	for _, w := range p.Waivers {
		base := cmp.Or(w.Path, ".").base()
		holdsAll := func(checked string) bool {
			isLeftOut := anyCovers(slices.Concat(othersCode, p.Exclude), base) && checked != base
			return !isLeftOut && (checked == "." || checked == base || strings.HasPrefix(base, checked+"/"))
		}
		if slices.Contains(p.matched, w) || !slices.ContainsFunc(p.checked, holdsAll) {
			continue
		}
		cause := "the waiver " + report.Quote(string(w.Code))
		if w.Path != "" {
			cause += " for " + report.Quote(string(w.Path))
		}
		warnings = append(warnings, kubeletargs.Problem{Code: kubeletargs.Unused, Warning: true, Source: w.At, Cause: cause + " matches no problem"})
	}
	return warnings
}
