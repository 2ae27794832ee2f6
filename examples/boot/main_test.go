package main

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	ka "github.com/kubeletargs/kubeletargs"
	tc "github.com/kubeletargs/kubeletargs/internal/testcases"
)

func TestANodeThatRunsTodayStartsAgain(t *testing.T) {
	for _, c := range []struct {
		name, extra string
		labels, v   string
		warnings    int
	}{
		{name: "no extra arguments", labels: "example.com/role=worker", v: "1"},
		{name: "a flag replaces the default whole", extra: "--node-labels tier=web -v 4", labels: "tier=web", v: "4"},
		{name: "a label twice", extra: "--node-labels=tier=web,tier=db", labels: "tier=db", v: "1", warnings: 1},
		{name: "a removed flag", extra: "--register-schedulable", labels: "example.com/role=worker", v: "1", warnings: 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			argv, warnings, err := kubeletArgs("a", strings.Fields(c.extra))
			if err != nil || len(warnings) != c.warnings {
				t.Fatal(err, warnings)
			}
			want := []string{
				"--hostname-override=a",
				"--kubeconfig=/var/lib/example/kubelet.conf",
				"--node-labels=" + c.labels,
				"--pod-infra-container-image=example.com/pause:3",
				"--v=" + c.v,
			}
			if diff := cmp.Diff(want, argv); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestWhatStopsTheBoot(t *testing.T) {
	for _, c := range []struct {
		name, extra string
		want        tc.Finding
	}{
		{name: "what kubelet cannot parse", extra: "--max-pods=many", want: tc.Error(ka.InvalidValue, "max-pods")},
		{name: "what kubelet refuses", extra: "--node-labels=k8s.io/a=", want: tc.Error(ka.ReservedLabel, "node-labels", "k8s.io/a")},
		{name: "the distribution's own flag", extra: "--hostname_override=b", want: tc.Error(ka.Forbidden, "hostname-override")},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, _, err := kubeletArgs("a", strings.Fields(c.extra))
			tc.Finds(t, ka.ProblemsOf(err), c.want)
		})
	}
}
