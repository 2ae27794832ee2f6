package scan_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeletargs/kubeletargs/scan"
)

const (
	secret      = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\n"
	badUserData = "#!/bin/sh\n" + call + "--kubelet-extra-args --max-pods=many\n"
	badConfig   = kubeletConfig + "maxPods: -1\n"
)

func gzipped(s string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = w.Write([]byte(s)) // a buffer takes all
	_ = w.Close()
	return b.String()
}

var secretCases = []scanCase{
	{name: "user data and a config file", places: 2, text: secret + `data:
  password: aHVudGVyMg==
  value: ` + inBase64(badUserData) + ` #!invalid-value
  config: ` + inBase64(badConfig) + " #!invalid-value\n"},
	{name: "stringData", places: 1, text: secret + `stringData:
  value: |
    #cloud-config
    write_files:
    - path: /etc/default/kubelet
      content: KUBELET_EXTRA_ARGS=--max-pods=many #!invalid-value
`},
	{name: "beside a certificate", places: 1, text: secret + "data: {a: " + inBase64("-----BEGIN CERTIFICATE-----") +
		", b: " + inBase64(badConfig) + "} #!invalid-value\n"},
	{name: "gzip", places: 1, text: secret + "data:\n  a: " + inBase64(gzipped(badUserData)) + " #!invalid-value\n"},
	{name: "base64 on two lines", places: 1, text: secret + "data:\n  a: |\n    " +
		inBase64(badConfig)[:30] + " #!invalid-value\n    " + inBase64(badConfig)[30:] + "\n"},
	{name: "base64 within base64", places: 1, text: secret + "data:\n  a: " + inBase64(mimeHead+
		"--//\nContent-Type: text/x-shellscript\nContent-Transfer-Encoding: base64\n\n"+inBase64(badUserData)+"\n--//--\n") +
		" #!invalid-value\n"},
	{name: "JSON", file: "a.json", places: 1, text: `{"apiVersion": "v1", "kind": "Secret",
"data": {"a": "` + inBase64(badConfig) + `"}} #!invalid-value`},
	{name: "a list", places: 1, text: `
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Secret
  data: {a: ` + inBase64(badConfig) + "} #!invalid-value\n"},
	{name: "binaryData", places: 1, text: "apiVersion: v1\nkind: ConfigMap\nbinaryData:\n  a: " +
		inBase64(badConfig) + " #!invalid-value\n"},
	{name: "settings in a form that is not read", text: secret + "data:\n  a: " +
		inBase64("apiclient set settings.kubernetes.max-pods=5\n") + " #?unresolved\n"},
	{name: "too much to unpack", text: secret + "data:\n  a: " +
		inBase64(gzipped(badUserData+strings.Repeat("\n", 2<<20))) + " #?unresolved\n"},
	{name: "values that are not about kubelet", text: secret + `data:
  tls.crt: ` + inBase64("-----BEGIN CERTIFICATE-----\nMIIB\n") + `
  binary: ` + inBase64("\x00\xff\xfe") + `
  script: ` + inBase64("#!/bin/sh\nsystemctl restart kubelet\n") + `
  sops: ENC[AES256_GCM,data:AAAA,iv:AAAA,tag:AAAA,type:str]
  variable: ${CREDENTIALS}
  empty:
`},
	{name: "a Secret that is not valid YAML", text: secret + "data: {a: ${B}}\n"},
}

func TestOfASecretOnlyKubeletsSettingsAreShown(t *testing.T) {
	const files = "#cloud-config\nwrite_files:\n- path: "
	for name, c := range map[string]struct{ value, want string }{
		"a flag's name":  {value: "KUBELET_EXTRA_ARGS=--v=2 --hunter2", want: "unknown-flag"},
		"a secret flag":  {value: "#!/bin/sh\nKUBELET_ARGS=\nkubelet --manifest-url-header=hunter2", want: "syntax"},
		"a field's name": {value: kubeletConfig + "hunter2: 1\n", want: "unknown-field"},
		"a file's name":  {value: files + "/hunter2\n  content: KUBELET_EXTRA_ARGS=--v=x\n", want: "invalid-value"},
		"an object":      {value: "kind: hunter2\nkubeletExtraArgs: {a: b}\n", want: "unresolved"},
		"a variable":     {value: "KUBELET_hunter2=--v=x\nKUBELET_EXTRA_ARGS=\n", want: "invalid-value"},
		"a path":         {value: "machine:\n  kubelet:\n    extraArgs: {hunter2: x}\n", want: "unknown-flag"},
		"an anchor":      {value: kubeletConfig + "maxPods: *hunter2\n", want: "syntax"},
		"a map's key":    {value: kubeletConfig + "kubeReserved: {hunter2: x}\n", want: "invalid-value"},
		"a k3s key":      {value: "kubelet-arg: [v=2]\nkubelet-hunter2: x\n", want: "dropped"},
	} {
		for key, value := range map[string]string{"data": inBase64(c.value), "stringData": c.value} {
			t.Run(name+" in "+key, func(t *testing.T) {
				text := fmt.Sprintf("%s%s: {a: %q}\n", secret, key, value)
				result := scan.CheckText("a", []byte(text), scan.Options{})
				shown := fmt.Sprintf("%#v", result)
				if !strings.Contains(shown, `"`+c.want+`"`) || strings.Contains(shown, "hunter2") {
					t.Errorf("want %s, and no hunter2, in %s", c.want, shown)
				}
			})
		}
	}
}

func TestWhatIsShownOfASecret(t *testing.T) {
	value := inBase64("KUBELET_EXTRA_ARGS=--max-pods=many --node-lables=a=b")
	result := scan.CheckText("a", []byte(secret+"data: {env: "+value+"}"), scan.Options{})
	got := []string{result.Places[0].Name}
	for _, p := range result.Problems() {
		got = append(got, p.Error())
	}
	want := []string{
		"Secret a, env",
		`a:4: --max-pods: value "many" is not a whole number`,
		`a:4: no known kubelet release has this flag; did you mean "--node-labels"?`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
