package scan_test

import (
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/scan"
)

// inEachDialect returns a case for each kind of template. The text has IF, ELSE, END and VALUE.
func inEachDialect(name, file string, places int, text string) []scanCase {
	dialects := map[string]*strings.Replacer{
		".tmpl":  strings.NewReplacer("IF", "{{- if .a }}{{/* }} */}}", "ELSE", "{{- else }}", "END", "{{- end }}", "VALUE", "{{ .b | quote }}"),
		".j2":    strings.NewReplacer("IF", "{% if a %}{# }} #}", "ELSE", "{% else %}", "END", "{% endif %}", "VALUE", "{{ b['c'] }}"),
		".tftpl": strings.NewReplacer("IF", "%{ if a ~}", "ELSE", "%{ else }", "END", "%{ endif }", "VALUE", `${join(",", b)}`),
	}
	var cases []scanCase
	for ending, dialect := range dialects {
		cases = append(cases, scanCase{name: name + ending, file: file + ending, places: places, text: dialect.Replace(text)})
	}
	return cases
}

func templateCases() []scanCase {
	cases := inEachDialect("each branch is judged", "config.yaml", 2, `
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
IF
maxPods: VALUE
ELSE
maxPods: -1 #!invalid-value
END
`)
	cases = append(cases, inEachDialect("branches do not clash", "config.yaml", 1, `
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
IF
imageGCHighThresholdPercent: 50
ELSE
imageGCLowThresholdPercent: 60
END
`)...)
	cases = append(cases, inEachDialect("a key with a placeholder is there", "config.yaml", 1, `
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
evictionSoft:
  memory.available: VALUE #!conflict
`)...)
	cases = append(cases, inEachDialect("a variable that a branch replaces is unknown", "a.sh", 1, `
IF
A=--max-pods=x
ELSE
A=--v=2
END
kubelet $A #?unresolved
`)...)
	cases = append(cases, inEachDialect("a variable that a branch adds to is judged", "a.sh", 1, `
A=--max-pods=x #!invalid-value
IF
A="$A --v=2"
END
kubelet $A
`)...)
	cases = append(cases, inEachDialect("a condition within a line", "kubelet.service", 1, `
[Service]
ExecStart=/bin/kubelet --node-ip=VALUE IF --v=2 END \ #?unresolved
  --max-pods=x #!invalid-value
`)...)
	cases = append(cases, scanCase{name: "definitions", file: "a.yaml.j2", places: 1, text: `
{% macro a() %}
{% if b %}
other: 1
{% endif %}
more: 1
{% endmacro %}
{% set c %}
other: 1
{% endset %}
apiVersion: kubelet.config.k8s.io/{{ version }}
kind: KubeletConfiguration
{% set d = 1 %}
maxPods: -1 #!invalid-value
{% set e %} #?unresolved
{% endset %}
port: 1
`})
	return append(cases, inEachDialect("a unit", "kubelet.service", 2, `
[Service]
IF
ExecStart=VALUE/kubelet --max-pods=x #!invalid-value
ELSE
ExecStart=VALUE/kubelet --planted=x #!unknown-flag
END
`)...)
}

func TestWhatAShellWouldMisreadInTheSavingIsNamed(t *testing.T) {
	const script = "#!/bin/sh\nkubelet --v=2\n"
	for cause, saved := range map[string]string{
		"CRLF":                  strings.ReplaceAll(script, "\n", "\r\n"),
		"carriage return alone": strings.ReplaceAll(script, "\n", "\r"),
		"byte-order mark":       "\uFEFF" + script,
	} {
		if problems := scan.CheckText("a.sh", []byte(saved), scan.Options{}).Problems(); !strings.Contains(problems.Error(), cause) {
			t.Errorf("%s: got %v", cause, problems)
		}
	}
}

func TestYAMLThatAVariableMayMendIsNoErrorInAFolder(t *testing.T) {
	const start = "kind: KubeletConfiguration\napiVersion: kubelet.config.k8s.io/v1beta1\n"
	for _, c := range []struct {
		input, fields string
		isRefused     bool
	}{
		{".", "clusterDNS:${dns}\nmaxPods: 10\n", false},
		{".", "# see ${HOME}\nclusterDNS:a\nmaxPods: 10\n", true},
		{"a.yaml", "clusterDNS:${dns}\nmaxPods: 10\n", true},
		{".", "clusterDNS:a\nmaxPods: 10\n\n\nclusterDomain: ${domain}\n", true},
	} {
		folder := fstest.MapFS{"a.yaml": {Data: []byte(start + c.fields)}}
		if err := scan.Check(folder, c.input, scan.Options{}).Err(); errors.Is(err, kubeletargs.Syntax) != c.isRefused {
			t.Errorf("%s with %q: got %v", c.input, c.fields, err)
		}
	}
}
