package scan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/scan"
)

// checkAnyText scans a text, and checks what holds of every result.
func checkAnyText(t *testing.T, file, text string, options scan.Options) scan.Result {
	t.Helper()
	result := scan.CheckText(file, []byte(text), options)
	if len(result.Places) == 0 && result.Err() == nil {
		t.Error("nothing was judged, and that is no error")
	}
	lines := 2
	for _, lineEnd := range []string{"\n", "\r", "\x85", "\u2028", "\u2029"} {
		lines += strings.Count(text, lineEnd)
	}
	for _, p := range result.Problems() {
		isPastTheEnd := p.Line > lines && !strings.Contains(text, `\`) // an escape may stand for a line end
		if p.Code == "" || p.Cause == "" || p.Line < 0 || isPastTheEnd {
			t.Errorf("a malformed problem: %#v", p)
		}
	}
	if shown := fmt.Sprint(result.Problems()); token.MatchString(shown) && !token.MatchString(text) {
		t.Errorf("a token is shown: %s", shown)
	}
	return result
}

// addTexts seeds a target with the text of each case.
func addTexts(f *testing.F, cases []scanCase) {
	for _, c := range cases {
		text, _ := unmark("", c.text)
		f.Add(text)
	}
}

// FuzzCheckText reaches every reader, since a text's first line chooses among them.
func FuzzCheckText(f *testing.F) {
	for _, cases := range allCases() {
		for _, c := range cases {
			text, _ := unmark("", c.text)
			f.Add(c.file, string(c.format), text)
		}
	}
	f.Add("a", "", "Content-Type: application/node.eks.aws") // which has no body, and so no line for one
	f.Fuzz(func(t *testing.T, file, format, text string) {
		checkAnyText(t, file, text, scan.Options{Format: formats.Format(format)})
	})
}

func FuzzScript(f *testing.F) {
	addTexts(f, scriptCases)
	addTexts(f, variableCases)
	f.Fuzz(func(t *testing.T, script string) {
		checkAnyText(t, "a", "#!/bin/bash\n# kubelet\n"+script, scan.Options{})
	})
}

func FuzzTerraform(f *testing.F) {
	addTexts(f, terraformCases)
	f.Fuzz(func(t *testing.T, text string) { checkAnyText(t, "a.tf", text, scan.Options{}) })
}

func FuzzPowerShell(f *testing.F) {
	for _, seed := range []string{`'--v=2 ''a'''`, `"--node-labels=a=$env:B"`, "\"`\"$([char]34)\"", "--v=2 3>&1", "$A"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, argument string) {
		checkAnyText(t, "a.ps1", "& $Script -KubeletExtraArgs "+argument, scan.Options{})
	})
}

// FuzzMIME also checks that a part hides none that comes before it.
func FuzzMIME(f *testing.F) {
	f.Add("Content-Type: text/x-shellscript", "#!/bin/sh\n"+call)
	f.Add("Content-Type: application/node.eks.aws", inBase64(nodeConfig+"    flags: [--v=2]"))
	f.Add("Content-Transfer-Encoding: base64", inBase64("#!/bin/sh\n"+call))
	f.Add("Content-Transfer-Encoding: quoted-printable", "KUBELET_EXTRA_ARGS=3D--v=\n=3D2")
	f.Add("Content-Type: multipart/mixed; boundary=a", "--a\n\nkubelet\n--a--")
	const first = mimeHead + "--//\n\n#!/bin/sh\n" + call + "--kubelet-extra-args --planted=x\n"
	f.Fuzz(func(t *testing.T, headers, body string) {
		text := first + "--//\n" + headers + "\n\n" + body + "\n--//--\n"
		result := checkAnyText(t, "a", text, scan.Options{})
		if found := marks(result.Problems()); !strings.Contains(fmt.Sprint(found), "a:7 #!unknown-flag") {
			t.Errorf("the first part's flag is not among %v", found)
		}
	})
}

func FuzzPatch(f *testing.F) {
	f.Add(joinArgs+"/-", `value: {name: v, value: "2"}`)
	f.Add(joinArgs+"/0/value", "valueFrom: {variable: a}")
	f.Add(joinArgs, `valueFrom: {template: "{{ if .a }}\n- name: {{ .a }}\n{{ end }}"}`)
	f.Add("/spec/template/spec/files/-", "value: {path: /etc/default/kubelet, content: KUBELET_EXTRA_ARGS=--v=2}")
	f.Add("/machine/kubelet/extraArgs/a~1b", "value: a")
	f.Fuzz(func(t *testing.T, path, value string) {
		checkAnyText(t, "a.yaml", fmt.Sprintf("%s        path: %q\n        %s\n", class, path, value), scan.Options{})
		checkAnyText(t, "a.yaml", fmt.Sprintf("- op: add\n  path: %q\n  %s\n", path, value), scan.Options{})
	})
}

func FuzzPlaceholders(f *testing.F) {
	for _, seed := range []string{
		"${A}", "$${A}", "${A:=${B:-c}}", "a{{ ds['}}'] }}b", "{% if a %}b{% endif %}", "{{ ${A} }}", "\n%{ if a ~}\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		text := worker + "        node-labels: a=" + value + "\n"
		checkAnyText(t, "a.yaml", text, scan.Options{})
		checkAnyText(t, "a.yaml.j2", text, scan.Options{})
	})
}
