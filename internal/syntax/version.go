package syntax

import (
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs"
)

// Minor returns the 34 of "v1.34.3-eks-1".
func Minor(version string) (int, error) {
	rest, ok := strings.CutPrefix(strings.TrimPrefix(version, "v"), "1.")
	if end := strings.IndexAny(rest, ".-+"); end >= 0 {
		rest = rest[:end]
	}
	minor, err := strconv.ParseUint(rest, 10, 16)
	p := kubeletargs.Problem{Code: kubeletargs.InvalidTarget, Cause: "kubelet version " + Quote(version)}
	switch {
	case !ok || err != nil:
		p.Cause += " is not like 1.34 or v1.34.3"
	case minor < 10:
		p.Cause += " is too old; YAML turns an unquoted 1.30 into 1.3"
	default:
		return int(minor), nil
	}
	return 0, Fail(p)
}
