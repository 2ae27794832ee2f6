package check_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// judge returns the code, line and key of each problem of flags over a file's fields, which start
// on line 3. In both, "@" is a placeholder.
func judge(flags, fields string, conditional bool) string {
	mask := hole.NewMask("", "")
	hide := strings.NewReplacer("@", mask.Token("${X}")).Replace
	b := setting.Masked(mask)
	b.AddArgv(strings.Fields(hide(flags)))
	set := b.Finish()
	if fields != "" {
		const header = "apiVersion: " + configfile.APIVersion + "\nkind: " + configfile.Kind + "\n"
		file := configfile.Parse("f", []byte(header+hide(fields)))
		file.Mask = mask
		set = set.WithFiles(configfile.Files{Main: &file})
	}
	var found []string
	in := check.Input{Flags: set, Target: check.Target{Version: "1.34"}, Conditional: conditional}
	for _, p := range check.Run(in) {
		found = append(found, fmt.Sprintf("%s:%d:%s", p.Code, p.Line, p.Key))
	}
	return strings.Join(found, " ")
}

func TestAKeyCountsThoughItsValueIsAPlaceholder(t *testing.T) {
	const soft, period = "--eviction-soft=pid.available<", " --eviction-soft-grace-period=pid.available="
	for _, c := range []struct{ name, flags, fields, want string }{
		{name: "a threshold flag", flags: soft + "@", want: "conflict:0:pid.available"},
		{name: "with its period", flags: soft + "@" + period + "1m"},
		{name: "a period flag", flags: soft + "1" + period + "@"},
		{name: "switched off later", flags: soft + "@ " + soft + "0%"},
		{name: "a threshold field", fields: "evictionSoft:\n  pid.available: @", want: "conflict:4:pid.available"},
		{
			name:   "a period field",
			fields: "evictionSoft: {pid.available: @}\nevictionSoftGracePeriod: {pid.available: @}",
		},
		{name: "a key that is a placeholder", fields: "evictionSoft: {@: 1Gi}"},
		{name: "a wrong key", fields: "kubeReserved:\n  cpus: @", want: "invalid-key:4:cpus"},
		{name: "a wrong gate", fields: "featureGates:\n  Nope: @", want: "unknown-gate:4:Nope"},
		{
			name: "a wrong gate under a flag", flags: "--feature-gates=AllAlpha=false",
			fields: "featureGates:\n  Nope: @", want: "unknown-gate:4:Nope",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := judge(c.flags, c.fields, false); got != c.want {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestUnderConditionsEachSettingIsJudgedForItself(t *testing.T) {
	for _, c := range []struct {
		name, flags, fields string
		stays               bool
	}{
		{name: "a bad value", flags: "--port=0", stays: true},
		{name: "a removed flag", flags: "--network-plugin=cni", stays: true},
		{name: "an unknown field", fields: "maxPod: 1", stays: true},
		{name: "an unknown gate", fields: "featureGates: {Nope: true}", stays: true},

		{name: "an absent flag", flags: "--tls-cert-file=/c"},
		{name: "an absent field", fields: "evictionSoft: {memory.available: 1Gi}"},
		{name: "an absent gate", flags: "--cpu-cfs-quota-period=5ms"},
		{name: "an absent key", fields: "evictionHard: {memory.available: 1Gi}"},
		{name: "a default", flags: "--topology-manager-policy-options=prefer-closest-numa-nodes=true"},
		{name: "settings of two branches", fields: "reservedSystemCPUs: '0'\nkubeReservedCgroup: /k"},
		{name: "a repeated field", fields: "maxPods: 1\nmaxPods: 2"},
		{name: "a flag over a field", flags: "--max-pods=2", fields: "maxPods: 1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			plain, conditional := judge(c.flags, c.fields, false), judge(c.flags, c.fields, true)
			if plain == "" || c.stays && conditional != plain || !c.stays && conditional != "" {
				t.Errorf("got %q, and with no conditions %q", conditional, plain)
			}
		})
	}
}
