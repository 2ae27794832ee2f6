package realconfig

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

func (n node) root() fstest.MapFS {
	root := fstest.MapFS{}
	for name, text := range n.files {
		root["run/"+name] = &fstest.MapFile{Data: []byte(text)}
	}
	return root
}

func TestFilesAreReadAsKubeletReadsThem(t *testing.T) {
	for _, r := range programs.Releases(kubelet.Oldest) {
		for seed := *firstSeed; seed < *firstSeed+*perRelease; seed++ {
			t.Run(fmt.Sprint(r, "/", seed), func(t *testing.T) {
				t.Parallel()
				n := newGenerator(r, seed).files(r)
				var problems report.Report
				set, _ := flags.Parse(n.argv)
				files := setting.Set(set).WithFilesFrom(n.root()).Files()
				config := configfile.Load(configfile.Input{Release: r.Minor, Files: files}, &problems)

				result := n.run(t)
				refused := strings.Contains(result.Log, "failed to load kubelet config file") ||
					strings.Contains(result.Log, "failed to merge kubelet configs")
				if refused != config.Refused && !strings.Contains(result.Log, "panic: failed to merge global") {
					t.Fatalf("%v\nkubelet: %s\nwe: %v", n, result.Reason(), problems.Err())
				}
				logged := result.Configuration()
				if logged == nil {
					return
				}
				ours := document.Object()
				for s := range kubelet.WithFields("") {
					ours = ours.With(strings.Split(s.FieldPath(), "."), config.Node(s))
				}
				want, got := fieldsOf(logged, r.Minor), fieldsOf(decodeConfiguration(t, ours.JSON()), r.Minor)
				for _, byFlag := range []string{"logging.vmodule", "failCgroupV1"} {
					delete(want, byFlag)
					delete(got, byFlag)
				}
				if diff := cmp.Diff(want, got); diff != "" {
					t.Errorf("%v\n-kubelet +we:\n%s", n, diff)
				}
			})
		}
	}
}
