package scan

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/kubeletargs/kubeletargs"
)

// configPaths are where kubeadm, EKS's bootstrap.sh and nodeadm keep kubelet's config file.
var configPaths = [...]string{
	"/var/lib/kubelet/config.yaml", "/etc/kubernetes/kubelet/kubelet-config.json", "/etc/kubernetes/kubelet/config.json",
}

// isConfigPath reports whether a path on a node is that of kubelet's config file or of a drop-in.
func isConfigPath(name string) bool {
	return slices.Contains(configPaths[:], name) || path.Dir(name) == "/etc/kubernetes/kubelet/config.json.d"
}

// warnOfEdit warns of a command in which nothing was judged, if it changes one of kubelet's files.
func (sh *script) warnOfEdit(words []kubeletargs.Word, statement *syntax.Stmt) {
	redirects := func(operators ...syntax.RedirOperator) bool {
		return slices.ContainsFunc(statement.Redirs, func(r *syntax.Redirect) bool { return slices.Contains(operators, r.Op) })
	}
	hasHeredoc := redirects(syntax.Hdoc, syntax.DashHdoc)
	isFed := teeFile(statement) != nil && !hasHeredoc && !redirects(syntax.RdrIn, syntax.WordHdoc)
	if len(words) == 0 || isFed { // the command that feeds tee has the same destination
		return
	}
	name := cmp.Or(editedFile(words), sh.destination(statement))
	// A unit or environment in a here-document was read, and may well have no flags.
	hasFlags := path.IsAbs(name) && languageAt(name) != unknown && !hasHeredoc
	if hasFlags || isConfigPath(name) {
		sh.warnOfLine(words[0].Line)
	}
}

// editedFile returns the file that a command changes in place or replaces, or "".
func editedFile(words []kubeletargs.Word) string {
	runs := func(programs ...string) bool {
		return slices.ContainsFunc(words, func(w kubeletargs.Word) bool { return slices.Contains(programs, path.Base(w.Text)) })
	}
	isInPlace := func(w kubeletargs.Word) bool {
		if long, isLong := strings.CutPrefix(w.Text, "--"); isLong {
			return long == "inplace" || strings.HasPrefix(long, "in-place")
		}
		return strings.HasPrefix(w.Text, "-") && strings.Contains(w.Text, "i")
	}
	if runs("cp", "mv", "sponge") || runs("sed", "yq") && slices.ContainsFunc(words, isInPlace) {
		return words[len(words)-1].Text
	}
	return ""
}
