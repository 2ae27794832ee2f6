package programs

import (
	_ "embed"
	"fmt"
	"strings"
)

//go:embed releases.txt
var releases string

// A Release is a kubelet that the install script provides.
type Release struct {
	Version string // such as "1.34.3"
	Minor   int
}

// String returns the release without its patch number, which also names its folder.
func (r Release) String() string { return fmt.Sprintf("1.%d", r.Minor) }

// Releases returns the releases from 1.since on, oldest first.
func Releases(since int) []Release {
	var list []Release
	for line := range strings.Lines(releases) {
		var r Release
		if _, err := fmt.Sscanf(line, "1.%d.", &r.Minor); err == nil && r.Minor >= since {
			r.Version, _, _ = strings.Cut(line, " ")
			list = append(list, r)
		}
	}
	return list
}
