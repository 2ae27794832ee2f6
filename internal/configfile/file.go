// Package configfile reads a KubeletConfiguration and its drop-ins as each
// release of kubelet does. It knows the shapes of fields, and not the rules for their values.
package configfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"sort"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// What a config file calls itself.
const (
	Group      = "kubelet.config.k8s.io"
	APIVersion = Group + "/v1beta1"
	Kind       = "KubeletConfiguration"
)

// longestSearched is the size up to which a faulty file is parsed again to find the line.
const longestSearched = 64 << 10

// A File is a config file or a drop-in that has been parsed, which is the same for every release.
type File struct {
	Root document.Node
	// Folder is where the file lies on the node. If it is empty, relative paths are left as they are.
	Folder string
	// Data is the text of a file that stands alone.
	Data []byte
	// Mask, if it is set, hid the placeholders in Root.
	Mask *hole.Mask
	// Preset describes the installer that writes the file from its own input. It is nil for any other file.
	Preset *preset.Config
	// Installer is that installer's name. A set fills it in from its own preset.
	Installer string
	// Unread says why there is no Root.
	Unread error

	isJSON   bool // kubelet reads it with no YAML converter between
	embedded bool // an installer adds apiVersion and kind
	finished bool // see [Finished]
	moreAt   int  // the line of a second document
}

// Parse parses a file, whose name is for messages.
func Parse(name string, data []byte) File {
	f := File{Data: data, isJSON: document.IsJSON(data)}
	data = document.WithoutLoneCR(data)
	var err error
	if f.isJSON {
		f.Root, err = parseJSON(data)
	} else {
		f.Root, f.moreAt, err = parseYAML(data)
	}
	if err == nil && f.Root.Kind != document.Map {
		err = notAMap(f)
	}
	if err != nil {
		var r report.Report
		r.AddErr(err, kubeletargs.Source{File: name})
		return File{Root: document.Node{Source: kubeletargs.Source{File: name}}, Unread: r.Err()}
	}
	setFile(&f.Root, name)
	return f
}

// Embedded returns the file that an installer writes from a map in its own input. The map's
// Source says where it is. The installer adds apiVersion and kind, so the map may lack them.
func Embedded(root document.Node) File {
	f := File{Root: root.Placed(func(at kubeletargs.Source) kubeletargs.Source { return at }), embedded: true}
	if root.Kind == document.Null {
		f.Root.Kind = document.Map
	}
	var r report.Report
	if !f.Root.Is(&r, document.Map) {
		f.Unread = r.Err()
	}
	setFile(&f.Root, root.File)
	return f
}

// Empty returns the tree of a file that sets nothing.
func Empty() document.Node {
	return document.Object(document.String(APIVersion).Named("apiVersion"), document.String(Kind).Named("kind"))
}

func parseJSON(data []byte) (document.Node, error) {
	root, err := document.ParseJSON(data)
	problems := kubeletargs.ProblemsOf(err)
	if len(problems) == 1 && problems[0].Code == kubeletargs.Syntax {
		p := problems[0]
		p.Text = "" // it may hold a secret
		p.Cause += `; kubelet reads a file that starts with "{" as JSON, and never as YAML`
		var syntax *json.SyntaxError
		if errors.As(json.Unmarshal(data, new(json.RawMessage)), &syntax) {
			p.Line = chars.LineAt(string(data), max(int(syntax.Offset)-1, 0))
		}
		err = report.Fail(p)
	}
	return root, err
}

// parseYAML parses the first document. For a fault in a block, the library names the line before that block,
// and for an unknown anchor none. The line at fault is the first with which the text fails in the same way.
func parseYAML(data []byte) (root document.Node, moreAt int, err error) {
	root, moreAt, err = document.ParseFirstYAML(data)
	problems := kubeletargs.ProblemsOf(err)
	if len(problems) != 1 || problems[0].Code != kubeletargs.Syntax || len(data) > longestSearched {
		return root, moreAt, err
	}
	p := problems[0]
	ends := []int{0}
	for line := range bytes.Lines(data) {
		ends = append(ends, ends[len(ends)-1]+len(line))
	}
	line := sort.Search(len(ends), func(lines int) bool {
		_, _, err := document.ParseFirstYAML(data[:ends[lines]])
		return slices.Equal(kubeletargs.ProblemsOf(err), problems)
	})
	p.Line = max(p.Line, line)
	return root, moreAt, report.Fail(p)
}

func notAMap(f File) error {
	p := kubeletargs.Problem{Code: kubeletargs.Syntax, Source: f.Root.Source}
	switch {
	case f.Root.Kind != document.Null:
		p.Cause = "expected a map with apiVersion and kind, found " + f.Root.Kind.String()
	case f.moreAt > 0:
		p.Cause = "the first YAML document is empty, and kubelet reads no other"
	default:
		p.Cause = "the file is empty; kubelet needs at least apiVersion and kind"
	}
	return report.Fail(p)
}

// IsEmbedded reports whether the file is a part of an installer's input, and not yet a file of its own.
func (f *File) IsEmbedded() bool { return f.embedded }

func setFile(n *document.Node, name string) {
	n.File = name
	for i := range n.Children {
		setFile(&n.Children[i], name)
	}
}

// checkHeader reports a file that does not say what it is, and returns whether kubelet reads on.
//
// For the main file, apimachinery's SimpleMetaFactory finds the two keys in any letter case. A drop-in
// is decoded as an unstructured object, which needs some kind; from 1.32 mergeKubeletConfigurations checks both.
func (d *decoder) checkHeader(f *File) bool {
	ok := true
	for _, want := range Empty().Children {
		var found *document.Node
		for i := range f.Root.Children {
			child := &f.Root.Children[i]
			if child.Key == want.Key || !d.dropIn && strings.EqualFold(child.Key, want.Key) {
				found = child
			}
		}
		if found == nil && (f.embedded || f.finished) || found != nil && (found.Text == want.Text || f.Mask.Hides(found.Text)) {
			continue
		}
		p := kubeletargs.Problem{Code: kubeletargs.InvalidValue, Source: f.Root.Source, Field: want.Key}
		p.Cause = "is missing; add " + report.Quote(want.Key+": "+want.Text)
		isText := found != nil && found.Kind == document.Scalar && !found.Bare
		if found != nil {
			p.Line, p.Cause = found.Line, "must be "+report.Quote(want.Text)
		}
		tolerated := isText && found.Text != "" || want.Key == "apiVersion" && (found == nil || found.Kind == document.Null)
		if d.dropIn && d.release < VersionedMerge && tolerated {
			p.Warning = true
			p.Cause += "; from 1.32 kubelet refuses such a drop-in"
			d.report.Add(p)
			continue
		}
		d.refuse(p)
		ok = false
	}
	return ok
}

// Edited returns f's text, changed so that it holds root. It keeps the comments, and the bytes of the other fields.
func (f *File) Edited(root document.Node) ([]byte, error) {
	data, err := document.Edit(f.Data, root)
	var r report.Report
	r.AddErr(err, kubeletargs.Source{File: f.Root.File})
	return data, r.Err()
}
