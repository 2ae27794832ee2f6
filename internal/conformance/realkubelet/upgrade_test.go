package realkubelet_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
	"github.com/kubeletargs/kubeletargs/internal/conformance/realkubelet"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/testcases"
)

// lastIn returns each flag and gate that a release is the last to have, with its default.
func lastIn(release int) []string {
	var argv, gates []string
	for s := range kubelet.WithFlags() {
		if s.FlagSpan().Until == release {
			argv = append(argv, "--"+s.FlagName()+"="+s.Flag(release).Default)
		}
	}
	for _, gate := range kubelet.Gates {
		if gate.Span().Until == release {
			gates = append(gates, fmt.Sprint(gate.Name, "=", gate.At(release).On()))
		}
	}
	return append(argv, "--feature-gates="+strings.Join(gates, ","))
}

// The earlier kubelet takes the flags, the later one takes them only once they are edited,
// and the fields that the two are seen to differ in are those that the plan lists.
func TestAnUpgradeGoesAsPlanned(t *testing.T) {
	command := filepath.Join(t.TempDir(), "kubeletargs")
	if out, err := exec.Command("go", "build", "-C", testcases.Root(), "-o", command, "./cmd/kubeletargs").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	releases := programs.Releases(kubelet.Oldest)
	for i, to := range releases[1:] {
		from := releases[i]
		t.Run(to.String(), func(t *testing.T) {
			t.Parallel()
			file := filepath.Join(t.TempDir(), "flags")
			before := append(lastIn(from.Minor), "--v=5")
			if err := os.WriteFile(file, []byte(strings.Join(before, " ")), 0o600); err != nil {
				t.Fatal(err)
			}
			out, err := exec.Command(command, "upgrade", "--write", "--json",
				"--from", from.Version, "--kubelet-version", to.Version, "shell:"+file).Output()
			var plan struct{ Changes []struct{ Field string } }
			if err != nil || json.Unmarshal(out, &plan) != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			after := strings.Fields(string(must[[]byte](t)(os.ReadFile(file))))

			run := func(r programs.Release, argv []string) realkubelet.Result {
				return must[realkubelet.Result](t)(realkubelet.Parse(r, nil, append(realkubelet.Host(r), argv...)...))
			}
			old, unedited, now := run(from, before), run(to, before), run(to, after)
			if !old.OK || unedited.OK || !now.OK {
				t.Fatalf("%q became %q:\n%s\n%s\n%s", before, after, old.Reason(), unedited.Reason(), now.Reason())
			}

			isListed := map[string]bool{}
			for _, change := range plan.Changes {
				isListed[change.Field] = true
			}
			oldFields, newFields := old.Configuration().Fields(from.Minor), now.Configuration().Fields(to.Minor)
			for s := range kubelet.WithFields("") {
				path, field := s.FieldPath(), s.Field(from.Minor)
				// The sandbox sets failCgroupV1, and a field that has a gate is listed as that gate.
				if field == nil || field.Gate != "" || s == kubelet.FeatureGates || path == "failCgroupV1" {
					continue
				}
				if differs := fmt.Sprint(oldFields[path]) != fmt.Sprint(newFields[path]); differs != isListed[path] {
					t.Errorf("%s goes from %v to %v, and listed is %v", path, oldFields[path], newFields[path], isListed[path])
				}
			}
			t.Logf("removed %d of %d words; %d changes", len(before)-len(after), len(before), len(plan.Changes))
		})
	}
}
