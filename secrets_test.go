package kubeletargs_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
)

func TestNoVerbPrintsASecret(t *testing.T) {
	const arg = "--storage-driver-password=hunter2"
	set, _ := flags.Parse([]string{arg, "--fork=hunter2"})
	failed, err := flags.Parse([]string{arg + "\x00", "hunter2"})
	template, _ := formats.NewTemplate([]flags.Pair{{Name: "manifest-url", Value: "hunter2{{ x }}"}}, formats.Jinja)
	node, _ := formats.ReadNode(fstest.MapFS{"etc/systemd/system/kubelet.service": {Data: []byte("[Service]\nExecStart=/kubelet " + arg + " $A")}})
	var spec flags.Spec
	_ = spec.UnmarshalJSON([]byte(`{"flags": {"manifest-url": "hunter2"}}`)) // it never fails

	registration := formats.NodeRegistration{KubeletExtraArgs: []flags.Pair{{Name: "manifest-url", Value: "hunter2"}}}
	if text := fmt.Sprintf("%#v", registration); strings.Contains(text, "hunter2") {
		t.Error(text)
	}

	type holder struct{ Exported, unexported any }
	for _, v := range []any{set, &set, failed, err, failed.Labels(), template, node, spec, flags.Diff(flags.Set{}, set)} {
		for _, verb := range []string{"%v", "%+v", "%#v", "%q"} {
			if text := fmt.Sprintf(verb+verb, v, holder{v, v}); strings.Contains(text, "hunter2") {
				t.Errorf("%s of a %T: %s", verb, v, text)
			}
		}
	}
}
