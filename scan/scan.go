package scan

import (
	"io/fs"
	"path"
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/find"
	"github.com/kubeletargs/kubeletargs/internal/find/whole"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/internal/policy"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// Options say how to judge what is found. The zero Options judge each place for
// its own Kubernetes version and platform.
type Options struct {
	// Target is the kubelet to judge for. Without a Version, a place is judged for
	// the one that its object names or, if it names none, for any known release.
	Target flags.Target

	// Over is laid over the flags of each place.
	Over flags.Set

	// Format, if set, says what a single file is, in place of its contents.
	Format formats.Format

	// Placeholders are those that a tool of the caller's own, such as envsubst, fills in
	// in each YAML file. Those that a file's known route fills in need not be given.
	Placeholders formats.Placeholders

	// Folder is put before each file's name in the result.
	Folder string

	// Exclude holds patterns for the files and folders that are left out under a folder, as in "test/**".
	// Like a waiver's path, they are for names as the result has them, and "**" stands for any number of folders.
	Exclude []string

	// Waive holds waivers for some files only. Those for all files belong in Target.
	Waive []Waiver
}

// A Waiver accepts problems in some files. One that matches none, though all of its path was checked, gets a warning.
type Waiver struct {
	Code kubeletargs.Code // as in [flags.Target], and so perhaps for one name
	Path string           // a pattern for files, or for a folder that holds them
}

// A Place is one thing that configures a kubelet, such as the join of a
// KubeadmConfigTemplate or a script's call of bootstrap.sh.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Name string `json:"name"` // for people to read: "KubeadmConfigTemplate pool-a, join"

	// Flags and Target are what was judged, and for which kubelet. If the flags depend on
	// a placeholder, a variable's default or a template's conditions, Flags has failed, and says so.
	Flags  flags.Set    `json:"-"`
	Target flags.Target `json:"-"`

	// Problems holds the errors and warnings of this place alone.
	Problems kubeletargs.Problems `json:"-"`
}

// A Result is what a scan found, in order of file and line.
type Result struct {
	Places []Place

	// Unjudged holds the problems that belong to no place: warnings for what looks
	// like kubelet's settings and could not be judged, and errors for files that
	// could not be read.
	Unjudged kubeletargs.Problems

	// LeftOut names the files and folders that were not looked into, since they are excluded.
	LeftOut []string
}

// Problems returns the problems of all places and those that belong to none, in
// order of file and line. One that several places share is listed once.
func (r Result) Problems() kubeletargs.Problems {
	problems := slices.Clone(r.Unjudged)
	for _, place := range r.Places {
		problems = append(problems, place.Problems...)
	}
	return find.InOrder(problems)
}

// Err returns the errors among [Result.Problems], or nil if there are none.
func (r Result) Err() error { return r.Problems().Err() }

// Check judges each place that configures a kubelet in the named file, or in any
// file under the named folder. It is an error if there is no such place.
//
// In a folder, it passes over files that are not about kubelet, and over .git. It leaves
// out vendor, node_modules and .terraform, unless that is the folder that is named. It
// follows no symbolic link. It reads several files at a time, so fsys must be safe
// for concurrent use, as [os.DirFS], [embed.FS] and [testing/fstest.MapFS] are.
func Check(fsys fs.FS, name string, options Options) Result {
	rules, err := options.policy()
	if err != nil {
		return Result{Unjudged: kubeletargs.ProblemsOf(err)}
	}
	forFinder := options.forFinder()
	forFinder.LeavesOut = rules.LeavesOut(path.Join(options.Folder, name))
	return options.judge(whole.Finder().In(fsys, name, forFinder), rules)
}

// CheckText judges each place that configures a kubelet in the contents of one
// file, whose name is for messages. It is an error if there is no such place.
func CheckText(name string, data []byte, options Options) Result {
	rules, err := options.policy()
	if err != nil {
		return Result{Unjudged: kubeletargs.ProblemsOf(err)}
	}
	return options.judge(whole.Finder().InText(name, data, options.forFinder()), rules)
}

// MaxFile is the size in bytes of the largest file that is read. Each document in
// it has the smaller limit of [kubeletargs.MaxText].
const MaxFile = find.MaxFile

func (o Options) forFinder() find.Options {
	fills := source.SyntaxOf(hole.Kinds(o.Placeholders))
	return find.Options{Release: o.Target.Version, Format: string(o.Format), OnlyJudges: true, Fills: fills, Folder: o.Folder}
}

func (o Options) policy() (*policy.Policy, error) {
	var rules policy.Policy
	var r report.Report
	for _, pattern := range o.Exclude {
		rules.Exclude = append(rules.Exclude, policy.Glob(pattern))
		r.AddErr(policy.Glob(pattern).Check(), kubeletargs.Source{})
	}
	for _, w := range o.Waive {
		rules.Waivers = append(rules.Waivers, policy.Waiver{Code: w.Code, Path: policy.Glob(w.Path)})
		r.AddErr(policy.Glob(w.Path).Check(), kubeletargs.Source{})
	}
	return &rules, r.Err()
}

func (o Options) judge(found find.Result, rules *policy.Policy) Result {
	target := check.Target(o.Target)
	result := Result{Unjudged: rules.Judge(target, found.Unjudged), LeftOut: found.LeftOut}
	judge := func(p find.Place, t check.Target) kubeletargs.Problems { return p.Judge(t, opaque.Open(o.Over)) }
	problems := policy.JudgeEach(rules, target, found.Places, judge)
	for i, p := range found.Places {
		result.Places = append(result.Places, Place{
			File:     p.At.File,
			Line:     p.At.Line,
			Name:     p.Name,
			Flags:    flags.Merge(opaque.As[flags.Set](p.Exact(kubeletargs.Unresolved)), o.Over),
			Target:   flags.Target(p.Target(target)),
			Problems: problems[i],
		})
	}
	rules.Checked(found.Name)
	result.Unjudged = append(result.Unjudged, target.Apply(rules.Unused())...)
	return result
}
