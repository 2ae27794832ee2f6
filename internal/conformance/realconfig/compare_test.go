package realconfig

import (
	"slices"
	"testing"

	"github.com/kubeletargs/kubeletargs/internal/conformance/realkubelet"
)

// logConfig makes kubelet log its configuration, and leaves the field logging.verbosity alone.
const logConfig = "--vmodule=server=5"

// line returns all the flags that kubelet gets for the node.
func (n node) line() []string {
	return slices.Concat([]string{"--kubeconfig=/run/absent"}, realkubelet.Host(n.release), n.argv, []string{logConfig})
}

func (n node) run(t *testing.T) realkubelet.Result {
	t.Helper()
	result, err := realkubelet.Parse(n.release, n.files, n.line()...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}
