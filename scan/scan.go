package scan

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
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
}

// A Place is one thing that configures a kubelet, such as the join of a
// KubeadmConfigTemplate or a script's call of bootstrap.sh.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Name string `json:"name"` // for people to read: "KubeadmConfigTemplate pool-a, join"

	// Flags and Target are what was judged, and for which kubelet. If a value has a
	// placeholder, Flags holds only an error that says so.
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
}

// Problems returns the problems of all places and those that belong to none, in
// order of file and line. One that several places share is listed once.
func (r Result) Problems() kubeletargs.Problems {
	all := slices.Clone(r.Unjudged)
	for _, place := range r.Places {
		all = append(all, place.Problems...)
	}
	seen := map[kubeletargs.Problem]bool{}
	all = slices.DeleteFunc(all, func(p kubeletargs.Problem) bool {
		isRepeat := seen[p]
		seen[p] = true
		return isRepeat
	})
	slices.SortStableFunc(all, func(a, b kubeletargs.Problem) int {
		return cmp.Or(strings.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return all
}

// Err returns the errors among [Result.Problems], or nil if there are none.
func (r Result) Err() error { return r.Problems().Err() }

// Check judges each place that configures a kubelet in the named file, or in any
// file under the named folder. It is an error if there is no such place.
//
// In a folder, it passes over files that are not about kubelet, and over .git. It
// follows no symbolic link. It reads several files at a time, so fsys must be safe
// for concurrent use, as [os.DirFS], [embed.FS] and [testing/fstest.MapFS] are.
func Check(fsys fs.FS, name string, options Options) Result {
	info, err := fs.Stat(fsys, name)
	var result Result
	switch {
	case err != nil:
		result.Unjudged = kubeletargs.Problems{unreadable(options.show(name), err)}
	case !info.IsDir():
		result = checkNamedFile(fsys, name, &options)
	case options.Format != "":
		result.Unjudged = kubeletargs.Problems{{
			Code:   kubeletargs.Unreadable,
			Source: kubeletargs.Source{File: options.show(name)},
			Cause:  "a format is for one file, and this is a folder",
		}}
	default:
		result = checkFolder(fsys, name, &options)
	}
	return result.orNothingFound(options.show(name))
}

// CheckText judges each place that configures a kubelet in the contents of one
// file, whose name is for messages. It is an error if there is no such place.
func CheckText(name string, data []byte, options Options) Result {
	s := scanner{options: &options}
	s.readNamedFile(options.show(name), data)
	return s.result().orNothingFound(options.show(name))
}

func (r Result) orNothingFound(name string) Result {
	if len(r.Places) == 0 && r.Unjudged.Err() == nil {
		r.Unjudged = append(r.Unjudged, kubeletargs.Problem{
			Code:   kubeletargs.Unresolved,
			Source: kubeletargs.Source{File: name},
			Cause:  "there are no kubelet settings here that can be judged",
		})
	}
	return r
}

// show returns a file's name as the result has it.
func (o *Options) show(name string) string {
	if o.Folder == "" {
		return name
	}
	return path.Join(o.Folder, name)
}
