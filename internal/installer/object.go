package installer

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// A Site is what is known of the surroundings of a text or an object.
type Site struct {
	Name    string // for people to read, such as "KubeadmConfig pool-a, join"
	Release string // of its kubelet, or "" if that is not known
	Windows bool
	// Fills is what is filled in in the texts here, before their readers get them.
	Fills source.Syntax
	// Option is that of the format that the caller says the file has.
	Option string
	// Loss says why nothing here reaches the node, or is nil. Each place that is found here has that problem.
	Loss *kubeletargs.Problem

	IsPinned  bool // the caller chose the release, which then beats any that the file names
	IsWritten bool // it lies in a file that is written on the node, and so is no part of the user data itself
	IsSecret  bool // it lies in a Secret, so only kubelet's own settings are shown
}

// Called returns the site of a part, with the part's name after the whole's.
func (s Site) Called(part string) Site {
	if s.IsSecret || part == "" {
		return s
	}
	if s.Name != "" {
		s.Name += ", "
	}
	s.Name += part
	return s
}

// For returns the site with the release of a version such as "v1.34.3+rke2r1", if that is one.
func (s Site) For(version string) Site {
	if s.IsPinned || !strings.Contains(version, "1.") { // as most are missing or unknown, and an error is costly
		return s
	}
	if minor, err := kubelet.ParseRelease(version); err == nil {
		s.Release = kubelet.ReleaseName(minor)
	}
	return s
}

// ForImage returns the site with the release in an image's tag, if that has one.
func (s Site) ForImage(image string) Site {
	name, _, _ := strings.Cut(image, "@")
	return s.For(name[strings.LastIndexByte(name, ':')+1:])
}

// An Object is one YAML document, one item of a list of objects, or what a patch adds to an object.
type Object struct {
	Site
	// Root is the tree. If the document cannot be parsed it is only an outline, and Err says why.
	Root document.Node
	Err  error
	Text source.Text // that Root was parsed from

	// Whole is the text that holds the document, with Documents in all. Index is this one's, from 0.
	Whole            source.Text
	Index, Documents int
	// IsAsWritten says that parsing Whole gives Root: it is no item or patch, and no lines were taken out.
	IsAsWritten bool

	// With holds the objects that are read together with it, such as those of its drop-ins.
	With []Object

	// IsPatch says that it holds only what a patch adds to an object that is not seen.
	IsPatch bool
	// PatchFor holds the apiVersion and kind of that object, if Root is still a list of operations and they are known.
	PatchFor []document.Node
}

// Kind returns the name of the kind that the object says it is of.
func (o Object) Kind() string { return o.Root.Peek("kind").Text }

// Group returns the group of the object's apiVersion, or its version if it has no group.
func (o Object) Group() string {
	group, _, _ := strings.Cut(o.Root.Peek("apiVersion").Text, "/")
	return group
}

// Quoted returns a name in the object as a site's name may hold it: short, and with no control characters.
func (o Object) Quoted(name string) string {
	quoted := report.Quote(o.Text.Show(name))
	return quoted[1 : len(quoted)-1]
}

// At returns the node at a path, whose keys have spaces between them, or a null node.
func At(n document.Node, path string) document.Node { return n.Get(strings.Fields(path)...) }

// Has reports whether a map has a path, if only with null.
func Has(n document.Node, path string) bool { return n.Peek(strings.Fields(path)...).Line > 0 }
