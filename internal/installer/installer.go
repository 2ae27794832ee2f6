// Package installer says what an installer is. Nobody starts kubelet by hand: an installer takes
// the user's settings in its own form, adds some of its own, and passes both through other programs.
//
// Each installer is one [Installer] value, in a folder of its own under this one, and has one line
// in the list of package all. Package find offers the objects, calls and variables of a file to that
// list, and knows no installer by name.
//
// A reader is a function from a tree or a call to [Findings]. It changes nothing, and skips nothing
// in silence: what it does not return as used is left for one last pass to name.
package installer

import (
	"io/fs"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// An Installer is all that is known of one way to configure kubelet. Every field but the name is optional.
type Installer struct {
	Name string

	// How its input is recognised and read.
	Kinds     []Kind
	Files     []File
	Programs  []Program
	Variables []Variable

	// Keys are the keys and options under which it takes kubelet's settings, beside the names of its
	// Variables. One that has a value, and that no reader used, is named as not judged.
	Keys []string

	// Writes are parts of the paths of the files on a node that its preset describes. If a script or a file
	// in the same user data or object names one, the preset, which has this Name, counts as edited.
	Writes []string

	// Formats are the ways in which its settings are written, and read back.
	Formats []Format

	// Relate returns the objects of one text with what they say of each other, such as a release.
	Relate func([]Object) []Object

	// ReadNode reads a whole machine, and reports whether its kubelet is started by this installer.
	ReadNode func(root fs.FS) (Node, bool)

	// Overlooks returns why it would pass over all of a file that is meant for it, or nil.
	Overlooks func(source.Text) *kubeletargs.Problem
	// Parts hands on those parts of a MIME message that have the type of no [File]. One installer has it.
	Parts func(site Site, message source.Text, parts []source.Text) []Inner

	// LastResort reads a file that the caller named, and in which nothing was found.
	LastResort func(Site, source.Text) Findings
}

// A Kind is one kind of YAML or JSON document that an installer reads.
type Kind struct {
	// Group and Name are those of its apiVersion and kind. Where there is no group, the version stands for it.
	Group, Name string
	// IsShared says that other projects have a kind of this name. Otherwise a group that is
	// missing or nearly right will do, so that the reader can say what is wrong with it.
	IsShared bool
	// IsAnyCase says that its installer takes the name in any letter case.
	IsAnyCase bool
	// HoldsAnything says that most objects of the kind have nothing to do with kubelet, so their faults are not ours to report.
	HoldsAnything bool
	// HoldsNothing says that its objects may speak of kubelet's settings, and give none.
	HoldsNothing bool
	// HasTags says that its installer fills in each value under a YAML tag, such as !vault. Any other kind refuses those.
	HasTags bool
	// Is reports whether a document that does not name this kind is of it, by its keys.
	Is func(Object) bool
	// Signs are words of which each such document has one, unless it has the key "kubelet" or nothing to judge.
	// A "*" at either end stands for more letters. The group is always one, and by default so is the name. A file with no sign of any installer is not parsed.
	Signs []string
	// Starts stands in place of signs for a kind that is a whole file. It reports whether that may start with a word.
	Starts func(word string) bool

	At      string // the path of the part that the fields below speak of, with spaces between its keys
	Release string // the path, from the top, of the version of Kubernetes that it is for

	// Fills says which placeholders are filled in on its way to the node, given that part. If it is nil, none are.
	Fills func(document.Node) Fills

	// Rows say where it holds settings, which make one place. Preset is what the installer adds to them.
	Rows   []Row
	Preset preset.Preset
	// Into reads the input that the rows with a key make for another installer.
	Into func(Object, document.Node) Reading
	// Texts say where it holds files and commands for the node.
	Texts []TextRow
	// Read reads whatever rows cannot describe.
	Read Reader
	// Finish changes the findings of all the above, where one field of the part decides what becomes of another.
	// It is called only if the rows made a place, which is the first.
	Finish func(o Object, part document.Node, found *Findings)
}

// A Reader reads one node of an object.
type Reader func(Object, document.Node) Findings

// Fills says when each syntax of placeholders is filled in. Anywhere else, it is text.
type Fills struct {
	BeforeParsing source.Syntax // in the document's text, as clusterctl does
	InValues      source.Syntax // in its values and the texts that they hold, as cloud-init does
}

// Always returns a [Kind.Fills] that does not depend on the document.
func Always(fills Fills) func(document.Node) Fills {
	return func(document.Node) Fills { return fills }
}

// A File says what an installer takes a text for, by where it lies.
type File struct {
	// Paths are patterns for the end of its path, on a node or in a repository.
	Paths []string
	// MediaType is its type as a part of a MIME message. All such parts are read together.
	MediaType string
	// CheckMessage returns why the installer cannot read such a message as a whole. It may be nil.
	CheckMessage func(source.Text) kubeletargs.Problems
	// Is reports whether a text that does not say what it is, and has none of the paths, is such a file.
	Is func(source.Text) bool

	Language source.Language
	// Kind is what each of its documents is, if the language is YAML or TOML. If it is nil, each says that itself.
	Kind *Kind

	// DropIns are patterns for the files in the folder PATH.d that are read together with it.
	DropIns []string
	// IsShared says that other programs have files with these paths. They are then this
	// installer's only if there are drop-ins, and Kind.Is says so of one of the documents.
	IsShared bool
}

// A Program is one that is given kubelet's settings as arguments, in a script or a unit.
type Program struct {
	// Signs are as for a [Kind].
	Signs []string
	// Variables are those of its environment that it takes arguments from.
	Variables []string
	// IsPowerShell says that it is called from PowerShell, and not from a shell or systemd.
	IsPowerShell bool
	// Read returns what a call gives kubelet, with the lines of the script, or false if it is no call of this program.
	Read func(source.Text, source.Call) (Invocation, bool)
}

// An Invocation is a call of a [Program].
type Invocation struct {
	Name    string // for people to read
	Format  string // as for a [Place]
	Reading Reading

	// Version is that of the Kubernetes that it installs, if it says. It also holds for the
	// file's other places of the same format, unless another such call names another.
	Version string
	// IsEmpty says that it gives kubelet no settings, and so is no place.
	IsEmpty bool
}

// A Variable is one that a unit expands into kubelet's arguments.
type Variable struct {
	// Name may have "*" for any text. Such a variable counts only while it holds flags. It may be another
	// program's, so its name must be one of Usual, or else [SeemKubelets] must take those flags.
	Name  string
	Usual []string

	Preset preset.Preset
	// Check returns the installer's own problems with the arguments. It may be nil.
	Check func([]kubeletargs.Word) kubeletargs.Problems
}

// Read returns what the variable gives kubelet, where r is what systemd makes of it.
func (v Variable) Read(r Reading) Reading {
	r.Preset = v.Preset
	if v.Check != nil {
		r.Problems = append(r.Problems, v.Check(r.Words)...)
	}
	return r
}
