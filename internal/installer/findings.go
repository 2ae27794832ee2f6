package installer

import (
	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/setting"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// Findings are what a reader made of its input.
type Findings struct {
	Places []Place
	// Problems are those that belong to no place.
	Problems kubeletargs.Problems

	// What lies within the input, and is to be read in turn.
	Texts   []Inner
	Objects []Object
	// Join returns what becomes of a place that is found in those. If it is joined, it holds
	// the settings of Places too, and stands for them. Join may be nil.
	Join func(within Place) (p Place, isJoined bool)

	// Used holds the nodes that the places were made of. Passed holds those that were handed on, or
	// that are known to give kubelet nothing. Whatever is in neither goes to the last pass.
	Used, Passed []document.Node
	// Guesses are those about the texts within an object that its reader parsed itself.
	Guesses []source.Guess
}

// Add adds more findings to f.
func (f *Findings) Add(more Findings) {
	f.Places = append(f.Places, more.Places...)
	f.Problems = append(f.Problems, more.Problems...)
	f.Texts = append(f.Texts, more.Texts...)
	f.Objects = append(f.Objects, more.Objects...)
	if more.Join != nil {
		f.Join = more.Join
	}
	f.Used = append(f.Used, more.Used...)
	f.Passed = append(f.Passed, more.Passed...)
	f.Guesses = append(f.Guesses, more.Guesses...)
}

// A Place is one thing that configures a kubelet, and is judged alone.
type Place struct {
	Site
	At      kubeletargs.Source // its file and line
	Reading Reading
	// Under is a set that lies under the reading, such as a config file as kubelet itself reads it.
	Under setting.Set

	// Format names the format in which it could be written back, if there is one.
	Format string
	// Variable is the name of the [Variable] that it is, if that was read without the command that expands it.
	Variable string
	// IsWhole says that no installer adds to it.
	IsWhole bool
	// IsEmpty says that the input leaves out the part that would hold its settings.
	IsEmpty bool
}

// Place returns the findings of one place at the object's site, which was made of a node.
func (o Object) Place(n document.Node, r Reading) Findings {
	place := Place{Site: o.Site, At: o.LineOf(n), Reading: r}
	return Findings{Places: []Place{place}, Used: []document.Node{n}}
}

// LineOf returns the file and line of one of the object's nodes, or of the object if the node is missing.
func (o Object) LineOf(n document.Node) kubeletargs.Source {
	at := o.Text.At(1)
	if n.Line == 0 {
		n = o.Root
	}
	at.Line = max(n.Line, at.Line)
	return at
}

// An Inner is a text for package find to read in turn.
type Inner struct {
	Site
	// Text is named for its path, if it is a file for the node.
	Text source.Text
	// Language is what it is in, if the reader knows. Otherwise the text or its path says.
	Language source.Language

	// As is what each of its documents is, whatever it says itself. They are then read together if AreOne is set.
	As     *Kind
	AreOne bool
	// DropIns are as for a [File].
	DropIns []string
	// Also holds kinds that count here before those of the list.
	Also []Kind
}

// A NodeFile is a file that an installer writes on the node, for another to read.
type NodeFile struct {
	Node document.Node // that describes it, with its path under the key "path"
	Text source.Text   // named for that path
	// Loss says why the node does not get it as it is meant. It is nil if it does.
	Loss *kubeletargs.Problem
}

// At returns the place of the file's path.
func (f NodeFile) At() kubeletargs.Source { return f.Node.Get("path").Source }
