// Package routes_test follows each format of package formats through the real
// programs on its way to kubelet.
package routes_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/flags/flagstest"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
	"github.com/kubeletargs/kubeletargs/internal/conformance/realkubelet"
	"github.com/kubeletargs/kubeletargs/internal/conformance/realsystemd"
	"github.com/kubeletargs/kubeletargs/shellquote"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// carried returns a set without the flags that a format refuses, with its text and its argv.
func carried(t *testing.T, set flags.Set, format formats.Format, target flags.Target) (flags.Set, string, []string) {
	t.Helper()
	text, err := format.Encode(set, target)
	for err != nil {
		refused := kubeletargs.ProblemsOf(err)[0].Flag
		if !slices.Contains(set.Names(), refused) {
			t.Fatal(err)
		}
		set = set.Without(refused)
		text, err = format.Encode(set, target)
	}
	argv, err := set.Argv(target)
	check(t, err)
	return set, text, argv
}

// shell runs a script that a parser has found to be plain words, or that we wrote, with no programs in reach.
func shell(t *testing.T, script string, env ...string) string {
	cmd := exec.Command(programs.Path(t, "bash"), "-c", script)
	cmd.Dir, cmd.Env = t.TempDir(), slices.Concat(env, []string{"PATH="})
	out, err := cmd.Output()
	check(t, err)
	return string(out)
}

func TestSystemdPassesEachFormatUnchanged(t *testing.T) {
	const expands = "[Service]\nExecStart=/usr/bin/kubelet $KUBELET_EXTRA_ARGS $KUBELET_KUBEADM_ARGS $NODEADM_KUBELET_ARGS\n"
	// Nodeadm's own flags come first. That matters, since a quote means more at the start of a value.
	const nodeadmsOwn = "--config=/etc/kubernetes/kubelet/config.json"
	// Each route does with our text what its installer does, and gives a unit and an environment file.
	routes := map[formats.Format]func(text string) (unit, env string){
		formats.ExecStart:                         func(text string) (string, string) { return "[Service]\n" + text + "\n", "" },
		formats.DropIn.With("KUBELET_EXTRA_ARGS"): func(text string) (string, string) { return expands + text, "" },
		formats.EnvFile:                           func(text string) (string, string) { return expands, text },
		formats.KubeadmEnv:                        func(text string) (string, string) { return expands, text },
		formats.EKSBootstrap: func(text string) (string, string) {
			_, err := shellquote.Split(text)
			check(t, err)
			return expands + "Environment='KUBELET_EXTRA_ARGS=" + shell(t, "printf %s "+text) + "'\n", ""
		},
		formats.Nodeadm: func(text string) (string, string) {
			var kubelet struct{ Flags []string }
			check(t, yaml.Unmarshal([]byte(text), &kubelet))
			return expands, "NODEADM_KUBELET_ARGS=" + nodeadmsOwn + " " + strings.Join(kubelet.Flags, " ")
		},
	}
	for format, install := range routes {
		node := realsystemd.Node{Files: map[string]string{}}
		var units []string
		var want [][][]string
		for i, seed := range flagstest.Seeds() {
			_, text, argv := carried(t, flagstest.Set(seed, flags.Target{}), format, flags.Target{})
			if format == formats.Nodeadm {
				argv = append([]string{nodeadmsOwn}, argv...)
			}
			name := "k" + strconv.Itoa(i)
			unit, env := install(text)
			node.Files["etc/systemd/system/"+name+".service"] = unit + "EnvironmentFile=/etc/" + name + "\n"
			node.Files["etc/"+name] = env
			units, want = append(units, name+".service"), append(want, [][]string{argv})
		}
		if got, log := realsystemd.Run(t, node, units...); !cmp.Equal(want, got) {
			t.Errorf("%s:\n%s\n%s", format, cmp.Diff(want, got), log)
		}
	}
}

func TestVariablesAreFilledInOnlyWhereAskedFor(t *testing.T) {
	template, err := formats.NewTemplate([]flags.Pair{{Name: "provider-id", Value: "it's://${ID}/$ID/${ID}"}, {Name: "max-pods", Value: "${N}"}}, formats.Variables)
	check(t, err)
	want := []string{"--max-pods=7", "--provider-id=it's://i-1/$ID/i-1"}
	encode := func(f formats.Format) string {
		text, err := template.Encode(f, flags.Target{})
		check(t, err)
		return text
	}
	unit := func(lines string) []string {
		return realsystemd.Argv(t, map[string]string{"etc/systemd/system/kubelet.service": "[Service]\n" + lines + "\n"})
	}
	word := shell(t, "printf %s "+encode(formats.EKSBootstrap), "ID=i-1", "N=7")
	for route, got := range map[string][]string{
		"shell":         strings.Fields(shell(t, `printf '%s\n' `+encode(formats.Shell), "ID=i-1", "N=7")),
		"exec-start":    unit("Environment=ID=i-1 N=7\n" + encode(formats.ExecStart)),
		"eks-bootstrap": unit("Environment='A=" + word + "'\nExecStart=/usr/bin/kubelet $A"),
	} {
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s:\n%s", route, diff)
		}
	}
}

// kubeadm returns the kubeadm-flags.env that a real kubeadm writes for a
// nodeRegistration, and its configuration with defaults filled in.
func kubeadm(t *testing.T, r programs.Release, registration string) (env, config string) {
	api := "apiVersion: kubeadm.k8s.io/v1beta4\n"
	if r.Minor < 31 {
		api = "apiVersion: kubeadm.k8s.io/v1beta3\n"
	}
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "in.yaml"), []byte(
		api+"kind: ClusterConfiguration\nkubernetesVersion: v"+r.Version+"\n---\n"+
			api+"kind: InitConfiguration\nlocalAPIEndpoint: {advertiseAddress: 192.0.2.1}\n"+registration+
			"  name: node-a\n  criSocket: unix:///run/cri.sock\n"), 0o600))
	const script = `for d in /run /var/lib; do mount -t tmpfs t $d; done
		"$0" config migrate --old-config in.yaml --new-config out.yaml
		KUBEADM_INIT_DRYRUN_DIR=$PWD "$0" init phase kubelet-start --dry-run --config in.yaml`
	cmd := exec.Command("unshare", "-Urnmpf", "--kill-child", "sh", "-ec", script, programs.Path(t, r.String()+"/bin/kubeadm"))
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("kubeadm: %v\n%s", err, out)
	}
	read := func(pattern string) string {
		paths, _ := filepath.Glob(filepath.Join(dir, pattern))
		deeper, _ := filepath.Glob(filepath.Join(dir, "tmp", "*", pattern)) // before 1.32
		if paths = append(paths, deeper...); len(paths) != 1 {
			t.Fatalf("kubeadm wrote %q for %s", paths, pattern)
		}
		data, err := os.ReadFile(paths[0])
		check(t, err)
		return string(data)
	}
	return read("kubeadm-flags.env"), read("out.yaml")
}

// leftOut holds the taints, which the test sets itself, the format of the log that it reads,
// and the flags whose verdict depends on the machine or on its files.
var leftOut = []string{
	"register-with-taints", "logging-format", "fail-cgroupv1", "authorization-mode", "authentication-token-webhook",
	"kubeconfig", "bootstrap-kubeconfig", "client-ca-file", "tls-cert-file", "tls-private-key-file",
}

func TestKubeadmFormatReachesKubelet(t *testing.T) {
	for _, r := range programs.Releases(29)[:6] { // those that come with kubeadm
		t.Run(r.String(), func(t *testing.T) {
			target := flags.Target{Version: r.Version}
			for i, taints := range []string{"", "a=b:NoSchedule", "unset"} {
				set := flagstest.Set(flagstest.Seeds()[3*r.Minor+i], target).Without(leftOut...)
				set, _, want := carried(t, set, formats.Kubeadm, target)
				if taints != "unset" {
					set, _ = set.With("register-with-taints", taints)
				}
				text, err := formats.Kubeadm.Encode(set, target)
				check(t, err)
				env, config := kubeadm(t, r, text)

				read, err := formats.Kubeadm.Decode("", []byte(config))
				check(t, err)
				if taints == "unset" {
					taints = "node-role.kubernetes.io/control-plane=:NoSchedule"
				}
				if got := read.Taints(); got.IsZero() || got.String() != taints {
					t.Errorf("kubeadm has the taints %q, want %q", got, taints)
				}

				argv := realsystemd.Argv(t, map[string]string{"etc/flags.env": env,
					"etc/systemd/system/kubelet.service": "[Service]\nEnvironmentFile=/etc/flags.env\nExecStart=/usr/bin/kubelet $KUBELET_KUBEADM_ARGS\n"})
				kubelet, err := realkubelet.Parse(r, nil, append(argv, "--v=1")...)
				check(t, err)
				wantID, _ := set.Get("provider-id")
				if missing := slices.ContainsFunc(want, func(arg string) bool { return !slices.Contains(argv, arg) }); missing || !kubelet.OK || kubelet.Flags()["provider-id"] != wantID {
					t.Errorf("systemd passed %q for %q; kubelet: %s", argv, want, kubelet.Reason())
				}
			}
		})
	}
}
