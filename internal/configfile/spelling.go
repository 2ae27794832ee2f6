package configfile

import (
	"cmp"
	"strconv"

	"github.com/kubeletargs/kubeletargs/internal/document"
)

// TextAsDecoded returns a scalar's text as a Go program has it that reads YAML as kubelet
// does, with sigs.k8s.io/yaml. With no quotes, yes is true and 0x10 is 16.
func TextAsDecoded(n document.Node) string {
	if !n.Bare {
		return n.Text
	}
	if b, isBool := ParseBool(n.Text); isBool {
		return strconv.FormatBool(b)
	}
	return cmp.Or(respell(n.Text), n.Text)
}
