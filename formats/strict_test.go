package formats_test

import (
	"testing"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
)

func TestAWaiverGivesWhatSystemdPassesDespiteAFault(t *testing.T) {
	const never = "(systemd does not start kubelet)"
	lenient := flags.Target{Version: "1.34", Waive: []kubeletargs.Code{kubeletargs.Strictness}}
	for _, c := range []struct {
		format     formats.Format
		text, want string
	}{
		{"exec-start", `ExecStart=/bin/kubelet --v=2 --provider-id=a\.b`, `--provider-id=a\.b --v=2`},
		{"exec-start", `ExecStart=/bin/kubelet --v=2 "--provider-id=a`, never},
		{"drop-in=ARGS", "[Service]\nEnvironment=ARGS=--v=2 --max-pods=3", "--v=2"},
		{"env-file", `KUBELET_EXTRA_ARGS=--v=2 '--provider-id=a`, "--provider-id=a --v=2"},
		{"env-file", "KUBELET_EXTRA_ARGS=--v=2\x00", never},
	} {
		set, err := c.format.Decode("f", []byte(c.text))
		if err == nil {
			t.Errorf("%q is accepted", c.text)
		}
		got := never
		if set, err = set.Forgive(lenient); err == nil {
			got = ""
			for _, name := range set.Names() {
				value, _ := set.Get(name)
				got += " --" + name + "=" + value
			}
			got = got[min(1, len(got)):]
		}
		if got != c.want {
			t.Errorf("%q gives %s, and not %s: %v", c.text, got, c.want, err)
		}
	}
}
