package main

import (
	"encoding/json"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeletargs/kubeletargs/formats"
	tc "github.com/kubeletargs/kubeletargs/internal/testcases"
	"github.com/kubeletargs/kubeletargs/shellquote"
)

var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "kubeletargs")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "kubeletargs.exe")
	if out, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		log.Panicf("%v\n%s", err, out)
	}
	m.Run()
}

// A folder holds the files of some runs of the built command.
type folder struct {
	*testing.T
	dir string
}

func newFolder(t *testing.T, files map[string]string) folder {
	f := folder{t, t.TempDir()}
	for name, text := range files {
		f.write(name, text)
	}
	return f
}

func (f folder) write(name, text string) {
	path := filepath.Join(f.dir, name)
	_ = os.MkdirAll(filepath.Dir(path), 0o755) // WriteFile reports it
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		f.Fatal(err)
	}
}

func (f folder) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(f.dir, name))
	return string(data)
}

func (f folder) run(line, stdin string) (stdout, stderr string, code int) {
	args, err := shellquote.Split(line)
	if err != nil {
		f.Fatal(err)
	}
	return f.runArgs(args, stdin)
}

func (f folder) runArgs(args []string, stdin string) (stdout, stderr string, code int) {
	var out, errs strings.Builder
	cmd := exec.Command(binary, args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = f.dir, strings.NewReader(stdin), &out, &errs
	if err := cmd.Run(); cmd.ProcessState == nil {
		f.Fatal(err)
	}
	return out.String(), errs.String(), cmd.ProcessState.ExitCode()
}

var specs = map[string]string{
	"a.yaml":     "labels: {tier: web, v: 1.10}\ntaints: []\nflags: {max-pods: 60}\n",
	"b.yaml":     "labels: {tier: db}\n",
	"bad.yaml":   "labels: {foo: ' bar'}\n",
	"soft.yaml":  "kubelet-arg: [eviction-soft=pid.available<1]",
	"talos.yaml": "machine: {kubelet: {extraArgs: {max-pods: 5}}}",
	"pools.yaml": "nodeRegistration: {kubeletExtraArgs: {v: '1'}}\n---\nnodeRegistration: {kubeletExtraArgs: {v: '2'}}",
	"open.sh":    `/etc/eks/bootstrap.sh a --kubelet-extra-args "--max-pods=$N"`,
	"jinja.yaml": "labels: {id: '{{ id }}'}",
	"huge":       strings.Repeat("#", 1<<20+1),
}

func TestExitCodesAndStreams(t *testing.T) {
	f := newFolder(t, specs)
	for _, c := range []struct {
		line           string
		code           int
		stdout, stderr string // the whole of one, and a part of the other
	}{
		{"render a.yaml b.yaml -- --max-pods 7", 0, "--max-pods=7 --node-labels=tier=db,v=1.10 --register-with-taints=\n", ""},
		{"render --to nul - -- -v2", 0, "--node-labels=from=stdin\x00--v=2\x00", ""},
		{"render --to argv --", 0, "[]\n", ""},
		{"render --waive unknown-flag -- --fork", 0, "--fork\n", ""},
		{"render --kubelet-version 1.34 -- --pod-infra-container-image=p", 0, "--pod-infra-container-image=p\n", "warning[going-away]"},
		{"render a.yaml bad.yaml", 1, "", "bad.yaml:1"},
		{"render --to kubeadm -- '--root-dir=/a b'", 1, "", "cannot-carry"},
		{"render huge", 1, "", "1 MiB"},
		{"check --partial --windows -- --windows-service", 0, "ok\n", ""},
		{"diff a.yaml a.yaml", 0, "", ""},
		{"diff b.yaml -", 1, "+ --node-labels from=stdin\n- --node-labels tier=db\n", ""},
		{"diff a.yaml bad.yaml", 1, "", "bad.yaml:1"},
		{"", 2, "", "Usage"},
		{"rendre", 2, "", "not render"},
		{"render", 2, "", "give a spec"},
		{"render --max-pods=1", 2, "", "go after --"},
		{"render --to kubadm a.yaml", 2, "", `did you mean "kubeadm"?`},
		{"render --kubelet-version '' a.yaml", 2, "", "is empty"},
		{"render --kubelet-version latest a.yaml", 2, "", "not like 1.34"},
		{"render missing.yaml", 2, "", "missing.yaml"},
		{"render shel:a.yaml", 2, "", `did you mean "shell"?`},
		{"render - -", 2, "", "only once"},
		{"render node:.", 2, "", "kubelet.service"},
		{"render --config-out a.yaml a.yaml", 2, "", "overwrite"},
		{"render --config-out none/c.yaml a.yaml", 2, "", "none/c.yaml"},
		{"render --config-out none/ a.yaml", 2, "", "names a folder"},
		{"render --force a.yaml", 2, "", "needs --config-out"},
		{"render --to nodeadm --config-out c.yaml a.yaml", 2, "", "second --config"},
		{"render --to env-file --config-out c.yaml a.yaml", 2, "", "second --config"},
		{"render --to drop-in=KUBELET_EXTRA_ARGS --config-out c.yaml a.yaml", 2, "", "second --config"},
		{"render --to kubeadm=bogus a.yaml", 2, "", "v1beta4"},
		{"render --to kubeadm-env -- --register-node=false", 0, "KUBELET_KUBEADM_ARGS=\"--register-node=false\"\n", "waits for the Node"},
		{"render k3s:soft.yaml", 1, "", "error[conflict]"},
		{"check a.yaml b.yaml -- --v=2", 0, "ok\n", ""},
		{"render --to argv talos.yaml", 0, `["--max-pods=5"]` + "\n", ""},
		{"render pools.yaml", 1, "", "than pools.yaml:1; only check without --merge takes several"},
		{"render open.sh", 1, "", "filled in later"},
		{"render --placeholders jinja b.yaml jinja.yaml -- '--provider-id={{ id }}'", 0, "'--node-labels=id={{ id }},tier=db' '--provider-id={{ id }}'\n", ""},
		{"render --placeholders variables --to k3s -- '--provider-id=${ID}'", 1, "", "cannot-carry"},
		{"render --placeholders jinga a.yaml", 2, "", "not jinja or variables"},
		{"check --strict -- --v=2", 0, "ok\n", ""},
		{"diff a.yaml", 2, "", "two inputs"},
		{"check --kubelet-version=1.36 --kubelet-version 1.32 a.yaml", 2, "", "--kubelet-version is given more than once"},
		{"render --to shell --to argv a.yaml", 2, "", "--to is given more than once"},
		{"render --config-out c --config-out d a.yaml", 2, "", "--config-out is given more than once"},
		{"check --strict --strict --waive unused --waive dropped a.yaml", 0, "ok\n", ""},
	} {
		stdout, stderr, code := f.run(c.line, "labels: {from: stdin}")
		if code != c.code || stdout != c.stdout || !strings.Contains(stderr, c.stderr) || c.stderr == "" && stderr != "" {
			t.Errorf("%s: exit %d\nstdout %q\nstderr %s", c.line, code, stdout, stderr)
		}
	}
}

func TestEveryFormatReadsBack(t *testing.T) {
	f := newFolder(t, specs)
	for _, format := range formats.All() {
		to := format
		if format == formats.DropIn {
			to = format.With("KUBELET_EXTRA_ARGS")
		}
		text, _, _ := f.run("render a.yaml --to "+string(to), "")
		if stdout, stderr, code := f.run("diff a.yaml "+string(format)+":-", text); code != 0 || !strings.Contains(help, string(format)) {
			t.Errorf("%s: %s%s", format, stdout, stderr)
		}
	}
}

func TestConfigOutIsWrittenWholeOrNotAtAll(t *testing.T) {
	f := newFolder(t, specs)
	f.write("c.yaml", "old")
	f.run(`render --force --config-out c.yaml --to powershell a.yaml -- '--root-dir=/a"b'`, "")
	if got := f.read("c.yaml"); got != "old" {
		t.Errorf("a failed run wrote %q", got)
	}
	stdout, _, _ := f.run("render --force --config-out c.yaml --config-path /etc/k.yaml a.yaml", "")
	entries, _ := os.ReadDir(f.dir)
	if stdout != "--config=/etc/k.yaml --node-labels=tier=web,v=1.10\n" || !strings.Contains(f.read("c.yaml"), "maxPods: 60") || len(entries) != len(specs)+1 {
		t.Errorf("got %q and %q among %v", stdout, f.read("c.yaml"), entries)
	}
}

func TestANewConfigFileIsPrivate(t *testing.T) {
	f := newFolder(t, specs)
	f.run("render --config-out c.yaml a.yaml", "")
	if info, err := os.Stat(filepath.Join(f.dir, "c.yaml")); err != nil || info.Mode() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestANodeIsJudgedWhole(t *testing.T) {
	f := newFolder(t, map[string]string{"etc/systemd/system/kubelet.service": "[Service]\nExecStart=/kubelet\n",
		"env": "KUBELET_EXTRA_ARGS=--authorization-mode=Webhook"})
	_, _, alone := f.run("check env-file:env", "")
	if _, _, onNode := f.run("check --merge node:. env-file:env", ""); alone != 0 || onNode != 1 {
		t.Errorf("got the exit codes %d and %d", alone, onNode)
	}
}

func TestAFaultAfterTheDashesIsReportedOnce(t *testing.T) {
	stdout, _, code := newFolder(t, specs).run("check a.yaml b.yaml -- --max-pods=x", "")
	if code != problem || strings.Count(stdout, "error[") != 1 {
		t.Errorf("exit %d\n%s", code, stdout)
	}
}

func TestBlankStandardInputIsRefused(t *testing.T) {
	for _, line := range []string{"render -", "render shell:-", "check nul:-", "diff a.yaml k3s:-"} {
		for _, stdin := range []string{"", "\r\n"} {
			if stdout, stderr, code := newFolder(t, specs).run(line, stdin); code != misuse || stdout != "" {
				t.Errorf("%s, given %q: exit %d\n%s%s", line, stdin, code, stdout, stderr)
			}
		}
	}
}

func TestCheckNodes(t *testing.T) {
	for _, node := range tc.Nodes(t) {
		stdout, _, code := newFolder(t, node.Files).run("check --json node:.", "")
		var report struct {
			OK       bool
			Argv     []struct{ Text string }
			Problems []struct{ Message string }
		}
		if err := json.Unmarshal([]byte(stdout), &report); err != nil || report.OK != (node.Report == nil) || code != min(len(node.Report), 1) || len(report.Argv) != len(node.Argv) {
			t.Errorf("%s: exit %d, %v\n%s", node.Why, code, err, stdout)
		}
		for _, want := range node.Report {
			if !strings.Contains(stdout, want) {
				t.Errorf("%s: no %q in\n%s", node.Why, want, stdout)
			}
		}
	}
}

func TestLinksStayInsideTheNode(t *testing.T) {
	f := newFolder(t, map[string]string{
		"node/etc/systemd/system/kubelet.service": "[Service]\nEnvironmentFile=/etc/link\nExecStart=/kubelet $A\n",
		"node/env": "A=--v=1", "env": "A=--v=2"})
	if err := os.Symlink("../../env", filepath.Join(f.dir, "node/etc/link")); err != nil {
		t.Fatal(err)
	}
	if stdout, stderr, _ := f.run("render node:node", ""); stdout != "--v=1\n" {
		t.Errorf("got %q, %s", stdout, stderr)
	}
}

// In a console block of the docs, cat shows a file that later commands read.
func TestDocsShowRealOutput(t *testing.T) {
	for _, page := range []string{
		"README.md", "docs/command.md", "docs/config.md", "docs/fleet.md", "docs/formats.md", "docs/scan.md", "docs/templates.md",
	} {
		f, ran := newFolder(t, nil), 0
		for _, block := range regexp.MustCompile("(?s)```console\n(.*?)```").FindAllStringSubmatch(tc.File(t, page), -1) {
			for _, step := range regexp.MustCompile(`(?m)^\$ `).Split(block[1], -1)[1:] {
				line, want, _ := strings.Cut(step, "\n")
				if name, ok := strings.CutPrefix(line, "cat "); ok {
					f.write(name, want)
					continue
				}
				stdout, stderr, _ := f.run(strings.TrimPrefix(line, "kubeletargs "), "")
				if ran++; stderr+stdout != want {
					t.Errorf("%s: %s\n%s", page, line, cmp.Diff(want, stderr+stdout))
				}
			}
		}
		if ran == 0 {
			t.Errorf("%s shows no command", page)
		}
	}
}

// Importing the library only sets up the installers' values, which takes less than Kubernetes's own validation does.
func TestImportingDoesLittleWork(t *testing.T) {
	t.Setenv("GODEBUG", "inittrace=1")
	_, trace, _ := newFolder(t, nil).run("--version", "")
	ours, theirs := 0, 0
	for line := range strings.Lines(trace) {
		fields := strings.Fields(line)
		bytes, _ := strconv.Atoi(fields[len(fields)-4])
		switch name := fields[1]; {
		case name == "k8s.io/apimachinery/pkg/util/validation":
			theirs = bytes
		case strings.Contains(name, "kubeletargs/internal/installer/"):
			ours += bytes
		case strings.Contains(name, "kubeletargs") && bytes > 2<<10:
			t.Error(line)
		}
	}
	if ours == 0 || ours > theirs {
		t.Errorf("the installers allocate %d bytes, and Kubernetes's validation %d", ours, theirs)
	}
}

func TestVersionNamesTheReleases(t *testing.T) {
	if stdout, _, code := newFolder(t, nil).run("--version", ""); code != 0 || !strings.Contains(stdout, "kubelet 1.29, 1.30") {
		t.Errorf("got %q", stdout)
	}
}

func TestAFailedProducerIsAnError(t *testing.T) {
	f := newFolder(t, nil)
	for _, input := range []string{"-", "/dev/stdin", "shell:/dev/stdin"} {
		for _, left := range []string{"", "\n", "---\n"} {
			if stdout, stderr, code := f.run("render "+input, left); code != misuse || stdout != "" || !strings.Contains(stderr, "is empty") {
				t.Errorf("%s with %q: exit %d, %q, %s", input, left, code, stdout, stderr)
			}
		}
	}
}

func TestAnEmptySetForClusterAPIReadsBack(t *testing.T) {
	f := newFolder(t, nil)
	written, _, _ := f.run("render --to cluster-api -", "{}")
	f = newFolder(t, map[string]string{"written": written})
	if stdout, stderr, code := f.run("diff cluster-api:written -", "{}"); code != fine || strings.TrimSpace(written) != "" {
		t.Errorf("%q: exit code %d\n%s%s", written, code, stdout, stderr)
	}
}
