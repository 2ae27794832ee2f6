package realsystemd_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/internal/conformance/realsystemd"
	"github.com/kubeletargs/kubeletargs/internal/testcases"
	"github.com/kubeletargs/kubeletargs/shellquote"
)

// packagedNode returns the files of a node with upstream's packages, after kubeadm
// has run. The deb and the rpm differ in the environment file that they ship.
func packagedNode(envFile string) map[string]string {
	files := map[string]string{envFile: "KUBELET_EXTRA_ARGS=\n"}
	for name, text := range healthyNodes["kubeadm"] {
		if name != "etc/sysconfig/kubelet" {
			files[name] = strings.ReplaceAll(text, "etc/sysconfig/kubelet", envFile)
		}
	}
	return files
}

// exampleSection returns what examples/installer prints under a heading.
func exampleSection(t *testing.T, heading string) string {
	t.Helper()
	_, rest, found := strings.Cut(testcases.File(t, "examples/installer/testdata/output.txt"), heading)
	if !found {
		t.Fatalf("the example prints no %q", heading)
	}
	_, rest, _ = strings.Cut(rest, "\n")
	section, _, _ := strings.Cut(rest, "\n\n")
	return section + "\n"
}

func TestTheInstallerExampleReachesAPackagedKubelet(t *testing.T) {
	line, err := shellquote.Split(exampleSection(t, "As one shell line"))
	if err != nil {
		t.Fatal(err)
	}
	const dropIn = "etc/systemd/system/kubelet.service.d/20-pool.conf"
	for _, envFile := range []string{"etc/default/kubelet", "etc/sysconfig/kubelet"} {
		t.Run(envFile, func(t *testing.T) {
			files := packagedNode(envFile)
			stock := realsystemd.Argv(t, files)

			// This is why the example, and the format by default, write no such drop-in.
			files[dropIn] = "[Service]\nEnvironment=KUBELET_EXTRA_ARGS=--v=9\n"
			if diff := cmp.Diff(stock, realsystemd.Argv(t, files)); diff != "" {
				t.Errorf("the package's file does not cancel a drop-in:\n%s", diff)
			}

			files[dropIn] = exampleSection(t, "without kubeadm")
			got := realsystemd.Argv(t, files)
			if !slices.Contains(got, "--root-dir=/mnt/fast disk/kubelet") || got[0] != "--config=/var/lib/kubelet/config.yaml" {
				t.Errorf("the drop-in gives %q", got)
			}

			delete(files, dropIn)
			files[envFile] = exampleSection(t, "with kubeadm")
			if diff := cmp.Diff(append(stock, line[1:]...), realsystemd.Argv(t, files)); diff != "" {
				t.Errorf("the environment file:\n%s", diff)
			}
			node, err := formats.ReadNode(os.DirFS(realsystemd.Node{Files: files}.Write(t)))
			if err != nil || len(node.Warnings) > 0 {
				t.Errorf("got %v, %v", err, node.Warnings)
			}
		})
	}
}
