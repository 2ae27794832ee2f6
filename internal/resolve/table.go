// Package resolve works out what one release of kubelet ends up with. Kubelet's defaults, the
// installer's preset, the config files and the flags become one [Table], with an [Entry] for each setting.
// Whether kubelet accepts those values is for package check to say.
package resolve

import (
	"cmp"
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// An Input is what one kubelet is told, as far as that was shown.
type Input struct {
	Set     setting.Set      // the user's flags, and the installer's preset
	Files   configfile.Files // as a rule, FilesOf(Set)
	Release int              // one of the catalogue
	Minor   int              // the release that was asked for, which chooses the installer's rows; zero stands for Release
	Windows bool

	// Partial says that kubelet has more flags than the set's. Those of the preset count only then.
	Partial bool
	// Unread names the flags of which a part could not be read. An empty name stands for text that may hold any flag.
	Unread []string
	// Conditional says that the input is a template with conditions, so that a setting
	// that it lacks is [Unknown], and is not left to its default.
	Conditional bool
}

// FilesOf returns the files that a set's kubelet reads: those that the set carries, and its
// installer's own main file unless another takes its place.
func FilesOf(s setting.Set) configfile.Files {
	files, own := s.Files(), s.Preset()
	switch {
	case own.Config == nil:
	case files.Main == nil && own.Config.HasOwnMain() && s.Text(kubelet.Config) == "":
		main := configfile.OfInstaller(own)
		files.Main = &main
	case files.Main != nil && files.Main.Preset != nil && files.Main.Installer == own.Installer:
		main := *files.Main
		main.Preset = own.Config // which has the rows of all the layers
		files.Main = &main
	}
	return files
}

// A Table holds what a kubelet ends up with for each setting. It does not change once it is made.
type Table struct {
	Input

	// Config is what the files come to, before any flag. With no files, it has kubelet's defaults.
	Config *configfile.Config
	// Problems are those of reading the files. For those of their values, see [Table.Faults].
	Problems kubeletargs.Problems

	// Clashes holds the user's values that the installer keeps from kubelet.
	Clashes []Clash

	shown  configfile.Files // the input's, before the installer's are added
	flags  setting.Set      // the user's, with the installer's
	given  []setting.Given
	fields []field

	preset   preset.Preset
	ownFlags []ownFlag
	own      configfile.OwnFields

	flagIndex  [kubelet.NumSettings]uint32 // into given, from 1
	fieldIndex [kubelet.NumSettings]uint8  // into fields, from 1

	lacksMain, lacksDir bool // a flag names the file or the folder, and it was not shown
}

// New returns the table of an input.
func New(in Input) Table {
	in.Minor = cmp.Or(in.Minor, in.Release)
	t := Table{Input: in, shown: in.Files, flags: in.Set, preset: in.Set.Preset()}
	if derived := in.Set.Derived(); len(derived.Given()) > 0 {
		t.flags = setting.Merge(derived, in.Set)
	}
	if in.Partial {
		t.addInstallersFlags()
	}
	t.given = t.flags.Given()
	for i := range t.given {
		t.flagIndex[t.given[i].Setting] = uint32(i + 1)
	}
	isOwnDir := t.preset.Config != nil && t.namesOwn(kubelet.ConfigDir)
	t.lacksDir = t.names(kubelet.ConfigDir) && !t.Files.HasDir && !isOwnDir || t.preset.IsEdited
	t.addInstallersFiles()
	// An installer may copy the file that the user's flag names into a drop-in.
	isCopied := t.Files.MainFor != "" && t.Files.MainFor == t.flags.Text(kubelet.Config)
	t.lacksMain = t.names(kubelet.Config) && t.Files.Main == nil && !isCopied
	t.loadFiles()
	return t
}

// With returns the table that the same kubelet would have with other flags and files.
func (t *Table) With(s setting.Set, files configfile.Files) *Table {
	in := t.Input
	in.Set, in.Files = s, files
	other := New(in)
	return &other
}

// At returns the table that a release has for the same input.
func (t *Table) At(release int) *Table {
	if release == t.Release {
		return t
	}
	in := t.Input
	in.Release, in.Minor, in.Files = release, release, t.shown
	other := New(in)
	return &other
}

// names reports whether a flag may name a file or a folder.
func (t *Table) names(s kubelet.Setting) bool {
	if row := t.InstallersFlag(s); row != nil && row.State != preset.Known {
		return t.preset.Complete || t.preset.IsPatch // or else all that such a file could give is unseen anyway
	}
	g := t.Flag(s)
	return g != nil && (g.Value != "" || g.Open())
}

// IsComplete reports whether kubelet gets nothing but what the user and the installer's rows give.
func (t *Table) IsComplete() bool { return t.Partial && t.preset.Complete }

// MayHaveMoreFields reports whether the installer, or the rest of its input, may give fields that the files lack.
func (t *Table) MayHaveMoreFields() bool {
	hasOnlyDropIns := t.Files.Main == nil && t.own.FirstDropIn != nil
	return !t.IsComplete() && (t.Files.IsPartial() || hasOnlyDropIns)
}

// Flags returns the flags that kubelet gets, in order of name: the user's, with
// what the installer is known to give. The caller must not change them.
func (t *Table) Flags() []setting.Given { return t.given }

// Flag returns the one of [Table.Flags] that gives a setting, or nil.
func (t *Table) Flag(s kubelet.Setting) *setting.Given {
	if i := t.flagIndex[s]; i > 0 {
		return &t.given[i-1]
	}
	return nil
}

// HasFiles reports whether any config file, or a folder for them, was shown.
func (t *Table) HasFiles() bool { return !t.Files.IsZero() }

// NamesUnseenFile reports whether the flags name a config file or folder that was not shown.
func (t *Table) NamesUnseenFile() bool { return t.lacksMain || t.lacksDir }

// LacksMain reports whether --config names a file that was not shown.
func (t *Table) LacksMain() bool { return t.lacksMain }

// LacksDir reports whether --config-dir names a folder that was not shown.
func (t *Table) LacksDir() bool { return t.lacksDir }

// MayHaveMoreFlags reports whether flags that are not in the table may say more of a setting.
func (t *Table) MayHaveMoreFlags(s kubelet.Setting) bool {
	return t.Partial && !t.preset.Complete || slices.Contains(t.Unread, "") || slices.Contains(t.Unread, s.FlagName())
}

// IsWhole reports whether everything that gives a field was seen.
func (t *Table) IsWhole() bool {
	isEmbedded := func(f configfile.File) bool { return f.IsEmbedded() }
	hasInstaller := t.Partial || slices.ContainsFunc(t.Files.All(), isEmbedded)
	listsAll := t.Partial && (t.preset.Complete || t.preset.IsPatch)
	isAllShown := !hasInstaller || listsAll && t.Unread == nil
	return isAllShown && !t.NamesUnseenFile() && !t.Config.Incomplete
}
