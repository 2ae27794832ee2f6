package formats_test

import (
	"strings"
	"testing"

	ka "github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
	tc "github.com/kubeletargs/kubeletargs/internal/testcases"
)

const bothKinds = formats.Jinja | formats.Variables

// marshalledRoutes returns the error of each call whose result is marshalled before Jinja runs.
func marshalledRoutes(line string) map[string]error {
	template, _ := formats.NewTemplate(pairs(line), bothKinds)
	errs := map[string]error{}
	_, errs["Encode"] = template.Encode(formats.ClusterAPI, flags.Target{})
	_, errs["Encode as a map"] = template.Encode(formats.ClusterAPI.With("v1beta1"), flags.Target{})
	_, _, errs["Render"] = template.Render(formats.ClusterAPI, flags.Target{})
	_, errs["Registration"] = template.Registration(formats.ClusterAPI, flags.Target{})
	if !strings.Contains(line, "${") { // nothing fills in a variable there
		_, errs["Registration for kubeadm"] = template.Registration(formats.Kubeadm, flags.Target{})
	}
	return errs
}

func TestJinjaThatMarshallingBreaks(t *testing.T) {
	long := strings.Repeat("a", 60)
	for line, fix := range map[string]string{
		`node-ip={{ ds.meta_data['local-ipv4'] }}`:       `{{ ds.meta_data["local-ipv4"] }}`,
		`provider-id={{ a }}/{{ b|replace('-', '') }}`:   `{{ a }}/{{ b|replace("-", '') }}`,
		`provider-id={{ "it's" }}`:                       "",
		`provider-id=*{{ a['b'] }}`:                      `*{{ a["b"] }}`,
		`provider-id=a{{ a['b'] }}:`:                     `a{{ a["b"] }}:`,
		`provider-id=a{{ {'a': 1}.a }}`:                  `a{{ {"a": 1}.a }}`,
		`provider-id=${A}/{{ a['b'] }}`:                  `${A}/{{ a["b"] }}`,
		`provider-id=😀{{ a["b"] }}`:                      `😀{{ a['b'] }}`,
		`healthz-port=102{{ x }}`:                        `{{ "" }}102{{ x }}`,
		`healthz-port=102{{ x['y'] }}`:                   `{{ "" }}102{{ x["y"] }}`,
		`healthz-port=${A}{{ x }}`:                       `{{ "" }}${A}{{ x }}`,
		`oom-score-adj=-{{ x }}`:                         `{{ "" }}-{{ x }}`,
		`fail-swap-on=t{{ x }}`:                          `{{ "" }}t{{ x }}`,
		`provider-id=nu{{ x }}`:                          `{{ "" }}nu{{ x }}`,
		`provider-id=` + long + `{{ x|join(" ") }}`:      "",
		`provider-id=a${A}{{ x|join(" ") }}`:             "",
		`register-with-taints=a=1{{ x }}:NoSchedule`:     `{{ "" }}1{{ x }}`,
		`register-with-taints={{ x['k'] }}=a:NoSchedule`: `{{ x["k"] }}`,
		`register-with-taints=a:{{ x['effect'] }}`:       `{{ x["effect"] }}`,
	} {
		flag, _, _ := strings.Cut(line, "=")
		for call, err := range marshalledRoutes(line) {
			problems := ka.ProblemsOf(err)
			if len(problems) != 1 || problems[0].Code != ka.CannotCarry || problems[0].Flag != flag || problems[0].Fix != fix {
				t.Errorf("%s of %s: got %v; want the fix %s", call, line, err, fix)
			}
		}
		if _, err := encode(line, formats.Jinja, formats.Kubeadm); err != nil && !strings.Contains(line, "${") {
			t.Errorf("%s: Jinja fills in kubeadm's own file as we wrote it: %v", line, err)
		}
	}
}

func TestJinjaThatSurvivesMarshalling(t *testing.T) {
	for _, line := range []string{
		`node-ip={{ ds.meta_data["local-ipv4"] }}`,
		`node-ip=10.0.0.{{ x }}`,
		`provider-id=aws:///{{ ds.meta_data['instance-id'] }}`,
		`provider-id={{ x|default('') }}`,
		`provider-id={{ x|join(" ") }}`,
		`provider-id=` + strings.Repeat("a", 90) + `{{ x|join(" ") }}`,
		`provider-id=a{{ x["${KEY}"] }}`,
		`healthz-port={{ x }}`,
		`healthz-port=102${X}`,
		`hostname-override=node-{{ x }}`,
		`cpu-cfs-quota-period=1{{ x }}ms`,
		`register-with-taints={{ k }}=v{{ x['v'] }}:NoSchedule`,
	} {
		for call, err := range marshalledRoutes(line) {
			if err != nil {
				t.Errorf("%s of %s: %v", call, line, err)
			}
		}
	}
}

func TestClusterctlActsInAndBesideAPlaceholder(t *testing.T) {
	for line, kinds := range map[string]formats.Placeholders{
		`provider-id=a${{ x }}`:                          bothKinds,
		`provider-id=a$${X}`:                             bothKinds,
		`provider-id=a{{ "$$" }}`:                        bothKinds,
		`provider-id=a{{ "${X}" }}`:                      formats.Jinja,
		`register-with-taints=a={{ x["$$"] }}:NoExecute`: formats.Jinja,
	} {
		_, err := encode(line, kinds, formats.ClusterAPI)
		tc.Mentions(t, err, "clusterctl")
	}
}

func TestAPlaceholderThatIsNoJinja(t *testing.T) {
	for placeholder, fix := range map[string]string{
		`{{ .a.b }}`:         `{{ a.b }}`,
		`{{ index .a "b" }}`: "",
		`{{ $a }}`:           "",
		`{{ a b }}`:          "",
		`{{ a["b" }}`:        "",
		`{{ a["b] }}`:        "",
		`{{ a| }}`:           "",
		`{{ a || b }}`:       "",
	} {
		for _, f := range formats.All() {
			_, err := encode("provider-id="+placeholder, formats.Jinja, writable(f))
			problems := ka.ProblemsOf(err)
			if len(problems) != 1 || problems[0].Code != ka.Syntax || problems[0].Fix != fix {
				t.Errorf("%s as %s: got %v; want the fix %s", placeholder, f, err, fix)
			}
		}
	}
}

func TestAJinjaProblemShowsNoSecret(t *testing.T) {
	for _, line := range []string{`manifest-url-header=A:hunter2{{ .a }}`, `manifest-url-header={{ a['b'] }}:hunter2`} {
		_, err := encode(line, formats.Jinja, formats.ClusterAPI)
		problems := ka.ProblemsOf(err)
		if len(problems) != 1 || problems[0].Text != "" || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %#v", line, problems)
		}
	}
}
