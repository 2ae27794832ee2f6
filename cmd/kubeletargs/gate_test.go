package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
)

const badPods = "KUBELET_EXTRA_ARGS=--max-pod=5\n"

func TestTheOptionsFile(t *testing.T) {
	f := newFolder(t, map[string]string{
		optionsFileName: "\uFEFFkubeletVersion: 1.30\r\nexclude: [./test/, '**/*.bak', prod/**]\r\nwaive:\r\n" +
			"- {code: unknown-flag, name: max-pod, path: 'old/**'}\r\n" +
			"- {code: unknown-flag, path: k3s/config.yaml}\r\n" +
			"- {code: conflict, path: idle}\r\n" +
			"- {code: conflict, path: test/a}\r\n",
		"old/a/kubelet":            badPods,
		"new/kubelet":              badPods,
		"new/kubelet.bak":          badPods,
		"test/kubelet":             badPods,
		"prod/kubelet":             badPods,
		"other/.kubeletargs.yml":   "",
		"vendor/a/kubelet":         badPods,
		"idle/kubelet":             "KUBELET_EXTRA_ARGS=--v=2\n",
		"idle/README.md":           badPods,
		"idle/web.yaml":            "labels: {app: my web}\nreplicas: 2\n",
		"k3s/config.yaml":          "kubelet-arg: [a=1]\n",
		"k3s/config.yaml.d/b.yaml": "kubelet-arg+: [b=1]\n",
	})
	for _, row := range []struct {
		in, line    string
		code        int
		says, never string
	}{
		{".", "check .", 1, "2 errors, 1 warning; left out 4 paths", "error[unknown-flag]: old"},
		{".", "check old", 0, "for 1.30", "unused"},
		{".", "check --kubelet-version 1.34 old", 0, "for 1.34", "1.30"},
		{"old/a", "check .", 0, "for 1.30", "unused"},
		{"old/a", "check kubelet", 0, "ok", "unused"},
		{"old/a", "check env-file:kubelet --merge", 0, "ok", "unused"},
		{"old", "check ../new", 1, "../new/kubelet:1", "kubelet.bak:"},
		{"old", "check " + filepath.ToSlash(filepath.Join(f.dir, "old")), 0, "ok", "unused"},
		{"idle", "check --strict .", 1, "../.kubeletargs.yaml:6", ":7"},
		{".", "check idle/kubelet", 0, "ok", "unused"},
		{".", "check k3s", 1, "config.yaml.d/b.yaml:1", "error[unknown-flag]: k3s/config.yaml:"},
		{".", "check test", 1, "test/kubelet:1", "left out"},
		{".", "check prod", 1, "prod/kubelet:1", "left out"},
		{"other", "check .", 2, "rename it", "judged"},
		{".", "check test/kubelet", 1, "test/kubelet:1", "left out"},
		{".", "check vendor/a", 1, "vendor/a/kubelet:1", "left out"},
		{".", "check --skip-unrelated test/kubelet vendor/a/kubelet idle/README.md idle/web.yaml", 0, "left out 2 paths", "error["},
		{".", "check --skip-unrelated idle/web.yaml new/kubelet", 1, "1 error", "web.yaml"},
		{".", "check --skip-unrelated missing", 2, "missing", "ok"},
		{".", "render old/a/kubelet", 1, "unknown-flag", "1.30"},
	} {
		stdout, stderr, code := folder{t, filepath.Join(f.dir, row.in)}.run(row.line, "")
		if out := stdout + stderr; code != row.code || !strings.Contains(out, row.says) || strings.Contains(out, row.never) {
			t.Errorf("in %s, %s: exit code %d\n%s", row.in, row.line, code, out)
		}
	}
}

func TestAFaultInTheOptionsFileHasItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"excludes: [a]":                                `did you mean "exclude"`,
		"exclude: a":                                   "expected a list",
		"exclude: ['[']":                               "no pattern",
		"exclude: [/a]":                                "no pattern",
		"kubeletVersion: new":                          `"new"`,
		"placeholders: [helm]":                         `"helm"`,
		"waive: [{path: a}]":                           "needs a code",
		"waive: [{code: droped}]":                      "no code",
		"waive: [{code: dropped, file: a}]":            `"file"`,
		"waive: [{code: dropped, name: ''}]":           "follows",
		"waive: [dropped]":                             "expected a map",
		"waive: [{code: removed-flag, name: max-pod}]": "waives nothing",
		"a: b: c":                                      "syntax",
	} {
		f := newFolder(t, map[string]string{optionsFileName: "\n" + text, "kubelet": "KUBELET_EXTRA_ARGS=--v=2"})
		stdout, stderr, code := f.run("check .", "")
		if code != misuse || stdout != "" || !strings.Contains(stderr, optionsFileName+":2") || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit code %d\n%s%s", text, code, stdout, stderr)
		}
	}
}

func TestOutputsEscapeNamesAndText(t *testing.T) {
	f := newFolder(t, map[string]string{"a,b:%\n::error [x]/kubelet": "KUBELET_EXTRA_ARGS=--v={0}%\n"})
	stdout, _, code := f.run("check --output github .", "")
	const annotation = "::error file=a%2Cb%3A%25%0A%3A%3Aerror [x]/kubelet,line=1,title=invalid-value::"
	if code != problem || !strings.HasPrefix(stdout, annotation) || !strings.Contains(stdout, "{0}%25") || strings.Count(stdout, "\n") != 2 {
		t.Errorf("exit code %d\n%s", code, stdout)
	}

	stdout, _, code = f.run("check --output sarif .", "")
	var log sarifLog
	if err := json.Unmarshal([]byte(stdout), &log); err != nil || code != problem {
		t.Fatalf("exit code %d, %v\n%s", code, err, stdout)
	}
	result := log.Runs[0].Results[0]
	if uri := result.Locations[0].Physical.Artifact.URI; uri != "./a,b:%25%0A::error%20%5Bx%5D/kubelet" {
		t.Errorf("got the URI %s", uri)
	}
	if text := result.Message.Text; !strings.Contains(text, `\[x\]`) || !strings.Contains(text, "{{0}}") {
		t.Errorf("got the message %s", text)
	}
	for _, rule := range log.Runs[0].Tool.Driver.Rules {
		if rule.ShortDescription.Text == "" {
			t.Errorf("%s has no description", rule.ID)
		}
	}
}
