// Package check holds the rules by which kubelet would refuse its settings.
//
// A rule asks for a setting, and gets an [answer]: a value that is known, with its
// origin; the default; or unknown, because it has a placeholder or may come from
// something that was not shown. Each rule names the upstream function that it mirrors.
package check

import (
	"fmt"
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// An Input is what a kubelet is told, and which kubelet that is.
type Input struct {
	Flags  setting.Set
	Target Target

	AsFile     bool // the flags are about to be moved into a new config file
	ErrorsOnly bool // warnings are not wanted
}

// Run returns the problems of reading the input, and then those that its kubelet would have.
func Run(in Input) kubeletargs.Problems {
	problems, _ := Judge(in)
	return problems
}

// Judge is [Run], and also returns the release of the catalogue whose problems those are.
func Judge(in Input) (problems kubeletargs.Problems, release int) {
	problems, release = runForRelease(in)
	beside := in.Flags.Derived().Given()
	if len(beside) == 0 {
		return problems, release
	}
	var r report.Report
	own := Input{Flags: setting.Of(beside...), Target: in.Target, ErrorsOnly: in.ErrorsOnly}
	own.Target.Partial = true
	ownProblems, _ := runForRelease(own)
	for _, p := range slices.Concat(problems, ownProblems) {
		if !slices.Contains(r.Problems(), p) { // what is said of the target is said twice
			r.Add(p)
		}
	}
	return r.Problems(), release
}

// Errors returns the errors that Run finds in flags alone, or nil.
func Errors(flags setting.Set, t Target) error {
	return Run(Input{Flags: flags, Target: t, ErrorsOnly: true}).Err()
}

func runForRelease(in Input) (kubeletargs.Problems, int) {
	minor := kubelet.Newest
	if in.Target.Version != "" {
		var err error
		if minor, err = kubelet.ParseRelease(in.Target.Version); err != nil {
			return slices.Concat(in.Flags.Problems(), kubeletargs.ProblemsOf(err)), kubelet.Newest
		}
	}
	best := newChecker(in, minor)
	best.checkLengths()
	if best.foundErrors() {
		return best.Problems(), best.release // what is too long is not worth reading
	}
	best.run()
	// With no version, the release that finds the fewest errors speaks for all.
	for minor--; in.Target.Version == "" && minor >= kubelet.Oldest && best.foundErrors(); minor-- {
		c := newChecker(in, minor)
		c.run()
		if c.Errors() < best.Errors() {
			best = c
		}
	}
	return best.Problems(), best.release
}

// A checker judges one input for one release.
type checker struct {
	report.Report
	Input

	minor   int // the release that was asked for
	release int // the nearest one in the catalogue

	given      []setting.Given
	index      [kubelet.NumSettings]uint32 // of each setting in given, from 1
	readErrors int                         // the errors that the input came with
	unread     kubeletargs.Problems        // those of its problems that leave something unseen
	namesFile  bool                        // the flags name a config file or folder, which is not seen

	files  configfile.Files
	config *configfile.Config // nil with no files
}

func newChecker(in Input, minor int) *checker {
	c := &checker{Input: in, minor: minor, release: kubelet.Nearest(minor), given: in.Flags.Given()}
	for i := range c.given {
		c.index[c.given[i].Setting] = uint32(i + 1)
	}
	for _, p := range in.Target.Forgive(in.Flags) {
		c.Add(p)
		if leavesUnseen(p) {
			c.unread = append(c.unread, p)
		}
	}
	c.readErrors = c.Errors()
	c.files = in.Flags.FilesOnNode()
	lacksMain := !c.get(kubelet.Config).isEmpty() && c.files.Main == nil
	lacksDir := !c.get(kubelet.ConfigDir).isEmpty() && !c.files.HasDir
	c.namesFile = lacksMain || lacksDir
	return c
}

// hasMainFile reports whether kubelet reads a main config file, be it shown or not.
func (c *checker) hasMainFile() bool {
	isInstallers := c.installerGives(kubelet.Config) && !c.gives(kubelet.Config)
	return c.get(kubelet.Config).isFilled() || c.files.Main != nil || c.AsFile || isInstallers
}

// installerGives reports whether the flags that were not shown include one of the installer's for a setting.
func (c *checker) installerGives(s kubelet.Setting) bool {
	return c.Target.Partial && preset.Has(c.Flags.Preset().Flags, s, preset.Unseen)
}

// leavesUnseen reports whether a problem of reading means that some of the input is not in the set.
func leavesUnseen(p kubeletargs.Problem) bool {
	if p.Warning {
		return p.Code == kubeletargs.Unresolved
	}
	isUnknownKey := p.Flag == "" && p.Code == kubeletargs.InvalidKey // kubelet would not get what it holds either
	return !p.Strict && !isUnknownKey
}

// foundErrors reports whether there are errors beyond those that the input came with.
func (c *checker) foundErrors() bool { return c.Errors() > c.readErrors }

func (c *checker) run() {
	c.noteUnknownRelease()
	c.loadFiles()
	for _, p := range c.Target.Misspelt(c.given) {
		if !p.Warning || c.wantsWarnings() {
			c.Add(p)
		}
	}
	for i := 0; i < len(c.given) && !c.Full(); i++ {
		if g := &c.given[i]; g.Name == "" || c.exists(g) {
			c.checkValue(c.get(g.Setting))
		}
	}
	for _, r := range rules {
		if c.minor >= r.since && (c.config != nil || !r.needsFile) {
			r.check(c)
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
	for i := range c.given {
		g := &c.given[i]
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

// add records p, at the place where the setting was given. That is nil for a problem with no place.
func (c *checker) add(g *setting.Given, p kubeletargs.Problem) {
	if g != nil {
		p.Flag = g.Name
	}
	if g != nil && g.Name == "" {
		// A waiver may name either. Locating the problem leaves only the field.
		p.Flag, p.Field = g.Setting.FlagName(), g.Setting.FieldPath()
	}
	if c.Target.Waives(p) {
		if !p.Strict {
			return
		}
		p.Warning = true
	}
	if p.Warning && !c.wantsWarnings() || c.Full() {
		return
	}
	if g != nil {
		p = c.locate(g, p)
	}
	c.Add(p)
}
