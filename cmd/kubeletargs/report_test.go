//go:build unix

package main

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestForeignTextForgesNoLine(t *testing.T) {
	for _, foreign := range []string{"a\nFORGED\r\x1b[2J\u009b\u202e\u2028\U000e0041\x7f", "a\nFORGED\x9b"} {
		quoted := strconv.QuoteToASCII(foreign) // which YAML reads too
		f := newFolder(t, map[string]string{
			"repo/" + foreign + ".yaml": kubeletConfig + "maxPods: x\n",
			"repo/object.yaml": "apiVersion: controlplane.cluster.x-k8s.io/v1beta1\nkind: KubeadmControlPlane\nmetadata: {name: " + quoted +
				"}\nspec: {version: " + quoted + ", kubeadmConfigSpec: {joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {v: '1'}}}}}\n",
			foreign: kubeletConfig + "maxPods: 1 # c\nproviderID: " + quoted + "\nqosReserved: {" + quoted + ": a}\n" + quoted + ": 1\n",
			"spec":  "flags: {" + quoted + ": 1}\nlabels: {" + quoted + ": a}\n",
			"empty": kubeletConfig,

			"n/etc/systemd/system/kubelet.service.d/" + foreign + ".conf": "[Service]\nExecStart=/kubelet --v=1 --config=/c\n",
			"n/etc/systemd/system/kubelet.service":                        "[Service]\n",
			"n/c":                                                         kubeletConfig + "logging: {verbosity: 2}\n",
		})
		lines := [][]string{
			{foreign}, {"check", "--" + foreign}, {"check", "-" + foreign}, {"check", "--strict=" + foreign, "spec"},
			{"check", "--waive", foreign, "spec"}, {"check", "--kubelet-version", foreign, "spec"}, {"render", "--to", foreign, "spec"},
			{"render", "--config-out", foreign, "--"}, {"render", "--config-out", "none" + foreign + "/c", "--"},
			{"check", "--strict", "--", "--" + foreign, foreign},
		}
		for _, input := range []string{"repo", foreign, "config:" + foreign, "spec", "node:n", "none" + foreign, "node:" + foreign} {
			lines = append(lines, []string{"render", input})
			for _, command := range [][]string{{"check", "--strict"}, {"explain"}, {"diff", "config:empty"}} {
				lines = append(lines, append(slices.Clone(command), input), append(command, input, "--json"))
			}
		}
		shown := 0
		for _, args := range lines {
			stdout, stderr, _ := f.runArgs(args, "")
			output := stdout + stderr
			isUnsafe := func(r rune) bool { return r != '\n' && !strconv.IsPrint(r) }
			if strings.Contains(output, "\nFORGED") || strings.ContainsFunc(output, isUnsafe) || !utf8.ValidString(output) {
				t.Errorf("%q prints %q", args, output)
			}
			if slices.Contains(args, "--json") && stdout != "" && !json.Valid([]byte(stdout)) {
				t.Errorf("%q prints %s", args, stdout)
			}
			if strings.Contains(output, `\nFORGED`) {
				shown++
			}
		}
		if shown < len(lines)/2 {
			t.Errorf("only %d of %d runs show the text at all", shown, len(lines))
		}
	}
}

func TestEscapedJSONHoldsTheSameText(t *testing.T) {
	const text = "é\u009b\u202e\U000e0041\x7f"
	var got string
	if err := json.Unmarshal([]byte(escapeJSON(`"`+text+`"`)), &got); err != nil || got != text {
		t.Errorf("got %q, %v", got, err)
	}
}
