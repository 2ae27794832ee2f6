package cloudinit

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// Files reads a list of files for a node, as cloud-init and Cluster API have them.
func Files(o installer.Object, list document.Node) installer.Findings {
	return Hand(o, FilesIn(o, list))
}

// Hand hands on files to be read, each alone.
func Hand(o installer.Object, files []installer.NodeFile) installer.Findings {
	var found installer.Findings
	for _, file := range files {
		site := o.Called(o.Quoted(file.Text.Name))
		site.Loss = cmp.Or(file.Loss, site.Loss)
		site.IsWritten = true
		found.Texts = append(found.Texts, installer.Inner{Site: site, Text: file.Text})
		found.Passed = append(found.Passed, file.Node)
	}
	return found
}

// FilesIn returns the files of such a list, as write_files of cc_write_files leaves them.
func FilesIn(o installer.Object, list document.Node) []installer.NodeFile {
	var files []installer.NodeFile
	for _, n := range source.Items(list) {
		if installer.Has(n, "path") {
			files = append(files, fileOf(o, n))
		}
	}

	// The deferred files are written after all others.
	replacer := map[string]document.Node{}
	for _, isDeferred := range []bool{true, false} {
		for i, file := range slices.Backward(files) {
			if isTrue(file.Node.Peek("defer")) != isDeferred {
				continue
			}
			name := path.Clean(o.Text.Show(file.Text.Name))
			if later, isReplaced := replacer[name]; isReplaced && !isSame(later, file.Node) {
				cause := "the file on line " + lineOf(later) + " has the same path, and replaces this one"
				files[i].Loss = lostTo(o.Text, file.At(), cause)
			} else if appends := file.Node.Peek("append"); !isTrue(appends) && !appends.Open {
				replacer[name] = file.Node
			}
		}
	}
	return files
}

// isTrue mirrors is_true.
func isTrue(n document.Node) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(n.Text))
}

func isSame(a, b document.Node) bool { return a.Peek("content").Equal(b.Peek("content")) }

func lineOf(n document.Node) string { return strconv.Itoa(n.Line) }

// lostTo returns the problem of something that a later entry of a text replaces. A template may write
// only one of the two.
func lostTo(t source.Text, at kubeletargs.Source, cause string) *kubeletargs.Problem {
	if slices.ContainsFunc(t.Guesses(), func(g source.Guess) bool { return g.Kind == source.Directive }) {
		return nil
	}
	return lost(at, cause)
}

// fileOf returns one file, with the content that was meant even if its encoding is wrong.
func fileOf(o installer.Object, n document.Node) installer.NodeFile {
	file := installer.NodeFile{Node: n}
	content, encoding := n.Peek("content"), n.Get("encoding")
	t, isKnown := o.Text.In(content), content.Kind == document.Scalar && !content.Open
	if isKnown && strings.Contains(encoding.Text, "64") {
		if !o.Text.Mask().Hides(encoding.Text) {
			file.Loss = wrongEncoding(encoding, t.IsGzipped())
		}
		t, isKnown = t.Unpacked()
	}
	if !isKnown {
		t = o.Text.In(document.Node{Source: n.Source})
		t.Unseen = "has its content from elsewhere"
	}
	file.Text = t.Named(n.Peek("path").Text)
	return file
}

// wrongEncoding returns why a content in base64 is not decoded whole under an encoding, as in
// canonicalize_extraction, or nil.
func wrongEncoding(encoding document.Node, isGzipped bool) *kubeletargs.Problem {
	name := strings.ToLower(strings.TrimSpace(encoding.Text))
	plain := strings.TrimPrefix(strings.TrimPrefix(name, "gzip+"), "gz+")
	switch gunzips := plain != name; {
	case plain != "b64" && plain != "base64":
		return lost(encoding.Source, "cloud-init does not know this encoding, and writes the content as it stands; "+
			"write base64 or gzip+base64")
	case isGzipped && !gunzips:
		return lost(encoding.Source, "the content is gzipped, and cloud-init would leave it so; write gzip+base64")
	case gunzips && !isGzipped:
		return lost(encoding.Source, "the content is not gzipped, "+
			"so cloud-init writes neither this file nor any after it; write base64")
	}
	return nil
}
