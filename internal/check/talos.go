package check

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
)

// Talos is the [configfile.File.Installer] of the fields in a Talos machine config.
const Talos = "talos"

// unknownToTalos restates an unknown field as Talos's prepareExtraConfig meets it, before any
// kubelet does. That decodes strictly, into the types of whichever release Talos was built with.
func (c *checker) unknownToTalos(p kubeletargs.Problem) kubeletargs.Problem {
	isOfSomeRelease, isOfThisRelease := false, false
	for s := range kubelet.WithFields(p.Field) {
		if rest := s.FieldPath()[len(p.Field):]; rest == "" || rest[0] == '.' {
			isOfSomeRelease = true
			isOfThisRelease = isOfThisRelease || s.Field(c.release) != nil
		}
	}
	if isOfSomeRelease && !isOfThisRelease {
		return p // Talos may know it, and kubelet then ignores it
	}
	_, advice, _ := strings.Cut(p.Cause, "; ")
	p.Cause = strings.TrimSuffix("Talos knows no such key here, and starts no kubelet; "+advice, "; ")
	p.Strict, p.Warning = false, false
	return p
}
