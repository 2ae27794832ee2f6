// Package check holds the rules by which kubelet would refuse its settings.
//
// A rule asks the table of package resolve for a setting, and gets an [answer]. It stays silent
// if that is unknown, and only warns if it is unseen. Each rule names the upstream function that it mirrors.
package check

import (
	"fmt"
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/resolve"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// An Input is what a kubelet is told, and which kubelet that is.
type Input struct {
	Flags  setting.Set
	Target Target

	// Conditional says that the input is a template with conditions, all of whose branches were read as one.
	// Each setting is then judged for itself. Nothing is concluded from another's value, or from an absence or a repeat.
	Conditional bool

	AsFile     bool // the flags are about to be moved into a new config file
	ErrorsOnly bool // warnings are not wanted
}

// Run returns the problems of reading the input, and then those that its kubelet would have.
func Run(in Input) kubeletargs.Problems {
	problems, _ := Judge(in)
	return problems
}

// Errors returns the errors that Run finds in flags alone, or nil.
func Errors(flags setting.Set, t Target) error {
	return Run(Input{Flags: flags, Target: t, ErrorsOnly: true}).Err()
}

// Judge is [Run], and also returns the table of the release whose problems those are.
func Judge(in Input) (kubeletargs.Problems, *resolve.Table) {
	minor := kubelet.Newest
	if in.Target.Version != "" {
		var err error
		if minor, err = kubelet.ParseRelease(in.Target.Version); err != nil {
			return slices.Concat(in.Flags.Problems(), kubeletargs.ProblemsOf(err)), &newChecker(in, kubelet.Newest).table
		}
	}
	best := newChecker(in, minor)
	best.checkLengths()
	if best.foundErrors() {
		return best.Problems(), &best.table // what is too long is not worth judging
	}
	best.run()
	// With no version, the release that finds the fewest errors speaks for all.
	tried := []*checker{best}
	for minor--; in.Target.Version == "" && minor >= kubelet.Oldest && best.foundErrors(); minor-- {
		c := newChecker(in, minor)
		c.run()
		tried = append(tried, c)
		if c.Errors() < best.Errors() {
			best = c
		}
	}
	best.warnOfLaterRows(tried[:slices.Index(tried, best)])
	return best.Problems(), &best.table
}

// A checker judges one input for one release.
type checker struct {
	report.Report
	Input

	minor   int // the release that was asked for
	release int // the nearest one in the catalogue

	table      resolve.Table
	readErrors int // the errors that the input came with
}

func newChecker(in Input, minor int) *checker { return newCheckerWithRows(in, minor, minor) }

// newCheckerWithRows returns a checker for one release of kubelet, with the installer's rows for another.
func newCheckerWithRows(in Input, minor, rowsMinor int) *checker {
	c := &checker{Input: in, minor: minor, release: kubelet.Nearest(minor)}
	seen := in.Target.input(in.Flags, c.release)
	seen.Minor, seen.Conditional = rowsMinor, in.Conditional
	for _, p := range in.Target.Forgive(in.Flags) {
		if c.dependsOnBranch(p) {
			continue
		}
		c.Add(p)
		if leavesUnseen(p) {
			seen.Unread = append(seen.Unread, p.Flag)
		}
	}
	c.readErrors = c.Errors()
	c.table = resolve.New(seen)
	return c
}

// input returns what the target's kubelet is told by a set, in a release of the catalogue.
func (t Target) input(s setting.Set, release int) resolve.Input {
	return resolve.Input{Set: s, Files: resolve.FilesOf(s), Release: release, Windows: t.Windows, Partial: t.Partial}
}

// hasMainFile reports whether kubelet reads a main config file, be it shown or not.
func (c *checker) hasMainFile() bool {
	return c.get(kubelet.Config).isFilled() || c.table.Files.Main != nil || c.AsFile || c.installerGives(kubelet.Config)
}

// installerGives reports whether a setting's value is the installer's own.
func (c *checker) installerGives(s kubelet.Setting) bool {
	return c.table.Get(s).From == resolve.FromInstaller
}

// betweenValues are the codes of the problems that lie between several values, or in the lack of one.
var betweenValues = [...]kubeletargs.Code{
	kubeletargs.Conflict, kubeletargs.DefaultsChanged, kubeletargs.Duplicate, kubeletargs.NeedsGate,
}

// dependsOnBranch reports whether a problem may be in none of the texts that a template with conditions gives.
func (c *checker) dependsOnBranch(p kubeletargs.Problem) bool {
	return c.Conditional && slices.Contains(betweenValues[:], p.Code)
}

// leavesUnseen reports whether a problem of reading means that some of the input is not in the set.
func leavesUnseen(p kubeletargs.Problem) bool {
	isUnknownKey := p.Flag == "" && p.Code == kubeletargs.InvalidKey // kubelet would not get what it holds either
	return p.Code == kubeletargs.Unresolved || !p.Warning && !p.Strict && !isUnknownKey
}

// foundErrors reports whether there are errors beyond those that the input came with.
func (c *checker) foundErrors() bool { return c.Errors() > c.readErrors }

func (c *checker) run() {
	c.noteUnknownRelease()
	c.noteUnseenFiles()
	c.checkFiles()
	c.checkInstaller()
	c.checkWaivers()
	c.checkValues()
	for _, r := range rules {
		if c.minor >= r.since && (c.table.HasFiles() || !r.needsFile) {
			r.check(c)
		}
	}
}

func (c *checker) checkWaivers() {
	if c.Target.Waive == nil {
		return
	}
	given := slices.Clone(c.table.Flags())
	for _, v := range c.table.Config.Values {
		if a := c.get(v.Setting); a.given != nil {
			given = append(given, *a.given)
		}
	}
	for _, p := range c.Target.Misspelt(given) {
		if !p.Warning || c.wantsWarnings() {
			c.Add(p)
		}
	}
}

// checkValues judges each flag, and then each field that is in effect, by itself.
func (c *checker) checkValues() {
	flags := c.table.Flags()
	for i := 0; i < len(flags) && !c.Full(); i++ {
		if c.table.InstallersFlag(flags[i].Setting) != nil || !c.exists(&flags[i]) {
			continue
		}
		if a := c.get(flags[i].Setting); a.given != nil && !a.byField {
			c.checkValue(a)
		}
	}
	fields := c.table.Config.Values
	for i := 0; i < len(fields) && !c.Full(); i++ {
		if fields[i].Default {
			continue
		}
		if a := c.get(fields[i].Setting); a.given != nil && a.byField {
			c.checkValue(a)
		}
	}
}

func (c *checker) noteUnknownRelease() {
	p := kubeletargs.Problem{Code: kubeletargs.InvalidTarget, Warning: true}
	switch {
	case c.minor > c.release:
		p.Cause = fmt.Sprintf("kubelet %s is not a known release, so the rules of %s were applied",
			kubelet.ReleaseName(c.minor), kubelet.ReleaseName(c.release))
	case c.minor < c.release:
		p.Cause = fmt.Sprintf("kubelet %s is older than the known releases, so only rules that it is known to have were applied",
			kubelet.ReleaseName(c.minor))
	default:
		return
	}
	c.add(nil, p)
}

func (c *checker) checkLengths() {
	flags := c.table.Flags()
	for i := range flags {
		g := &flags[i]
		if g.Verbatim == nil && len(g.Name)+len(g.Value) < report.MaxArg/2 {
			continue
		}
		for _, arg := range g.AppendArgs(nil) {
			if size := len("--=") + len(arg.Name) + len(arg.Value.Literals()); size > report.MaxArg {
				c.add(g, kubeletargs.Problem{Code: kubeletargs.Limit,
					Cause: fmt.Sprintf("the argument has %d bytes, and Linux passes at most %d", size, report.MaxArg)})
				break
			}
		}
	}
}

// wantsWarnings reports whether a warning would be kept, so that its words need not be found otherwise.
func (c *checker) wantsWarnings() bool { return !c.ErrorsOnly && !c.FullOfWarnings() }

// add records p at a flag, which is nil for a problem that has a place of its own or none.
func (c *checker) add(flag *setting.Given, p kubeletargs.Problem) { c.record(answer{given: flag}, p) }

// record records p at the flag or field that gave the subject, as the waivers leave it.
func (c *checker) record(subject answer, p kubeletargs.Problem) {
	if subject.given != nil {
		p.Flag = subject.given.Name
	}
	if subject.given != nil && subject.byField {
		p.Field = subject.setting.FieldPath() // a waiver may name either, and locating the problem leaves only this
	}
	if c.dependsOnBranch(p) {
		return
	}
	for _, p := range c.Target.Apply(kubeletargs.Problems{p}) {
		if p.Warning && !c.wantsWarnings() || c.Full() {
			return
		}
		if subject.given != nil {
			p = c.locate(subject, p)
		}
		c.Add(p)
	}
}
