package scan

import (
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

// isKubeletsFile reports whether a path on a node is that of kubelet's config, unit or environment.
func isKubeletsFile(name string) bool {
	isDropIn := path.Dir(name) == "/etc/kubernetes/kubelet/config.json.d"
	return isDropIn || slices.Contains(configPaths[:], name) || languageAt(name) != unknown
}

// warnOfEdit warns of a command that was not judged and changes one of kubelet's files, as jq and sed do.
func (sh *script) warnOfEdit(words []kubeletargs.Word, statement *syntax.Stmt) {
	hasHeredoc := slices.ContainsFunc(statement.Redirs, func(r *syntax.Redirect) bool { return r.Hdoc != nil })
	if hasHeredoc {
		return
	}
	isTee := teeFile(statement) != nil // the command that feeds it has the same destination
	if !isTee && isKubeletsFile(sh.destination(statement)) || isKubeletsFile(editedFile(words)) {
		sh.warnOfLine(words[0].Line)
	}
}

// editedFile returns the file that a command changes in place or replaces, or "".
func editedFile(words []kubeletargs.Word) string {
	if words[0].Text == "sudo" && len(words) > 1 {
		words = words[1:]
	}
	isInPlace := func(w kubeletargs.Word) bool {
		return strings.HasPrefix(w.Text, "-i") || strings.HasPrefix(w.Text, "--in")
	}
	switch path.Base(words[0].Text) {
	case "sed", "yq":
		if !slices.ContainsFunc(words, isInPlace) {
			return ""
		}
	case "mv", "sponge":
	default:
		return ""
	}
	return words[len(words)-1].Text
}
