package formats_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
	tc "github.com/kubeletargs/kubeletargs/internal/testcases"
)

// pairs reads name=value texts that are separated by " | ".
func pairs(line string) []flags.Pair {
	var list []flags.Pair
	for arg := range strings.SplitSeq(line, " | ") {
		name, value, _ := strings.Cut(arg, "=")
		list = append(list, flags.Pair{Name: name, Value: value})
	}
	return list
}

func encode(line string, kinds formats.Placeholders, f formats.Format) (string, error) {
	template, _ := formats.NewTemplate(pairs(line), kinds)
	return template.Encode(f, flags.Target{Version: "1.34"})
}

var keptAsWritten = []string{
	"provider-id=aws:///{{ ds.meta_data['instance-id']|replace(',', '-') }}",
	"node-ip={{ a }},{{ b }}",
	"cluster-dns=10.96.0.{{ n }},10.96.0.10,{{ a }}",
	"node-labels=example.com/{{ a }}=x-{{ b }}-{{ c }}",
	"node-labels={{ all }},a=b",
	"node-labels=z=1,{{ later }},b=1,a=1",
	"register-with-taints={{ all }},a={{ b }}:NoSchedule",
	`provider-id=oci://{{ ds["id"] }}`,
	"cluster-dns=10.0.0.1,{{ a }},10.0.0.1",
	"allowed-unsafe-sysctls={{ all }},net.{{ a }}",
	"eviction-hard={{ all }},memory.available<{{ a }}Mi,nodefs.available<{{ b }}%",
	"feature-gates={{ all }},RotateKubeletServerCertificate={{ on }}",
	"reserved-memory=0:hugepages-2Mi={{ a }},memory={{ b }}",
	"cgroup-driver={{ a }} | fail-swap-on={{ b }} | image-gc-low-threshold={{ c }} | port={{ d }} | sync-frequency={{ e }}",
	"cpu-manager-policy={{ a }} | cpu-manager-policy-options=full-pcpus-only={{ b }}",
	"hostname-override={{ a }}.example.com | provider-id=739100100{{ b }}",
}

func TestTemplateKeepsEachPlaceholder(t *testing.T) {
	for _, line := range keptAsWritten {
		got, err := encode(line, formats.Jinja, formats.NUL)
		if want := "--" + strings.ReplaceAll(line, " | ", "\x00--") + "\x00"; err != nil || got != want {
			t.Errorf("%s:\ngot %q, %v", line, got, err)
		}
	}
}

func TestEachFormatWritesPlaceholdersItsOwnWay(t *testing.T) {
	const line = "node-labels=z=${ID},a={{ id }}"
	for f, want := range map[formats.Format]string{
		formats.Shell:        `'--node-labels=a={{ id }},z='"${ID}"`,
		formats.EKSBootstrap: `'--node-labels=a={{ id }},z='"${ID}"`,
		formats.ExecStart:    `ExecStart=/usr/bin/kubelet --node-labels=a={{ id }},z=${ID}`,
	} {
		if got, err := encode(line, formats.Jinja|formats.Variables, f); err != nil || got != want {
			t.Errorf("%s: got %s, %v", f, got, err)
		}
	}
	for _, f := range formats.All() {
		if got, err := encode("node-labels=a={{ id }} | register-with-taints=b={{ id }}:NoSchedule", formats.Jinja, writable(f)); err != nil || strings.Count(got, "{{ id }}") != 2 {
			t.Errorf("%s: got %s, %v", f, got, err)
		}
		if f != formats.Shell && f != formats.EKSBootstrap && f != formats.ExecStart && f != formats.ClusterAPI {
			_, err := encode("provider-id=${ID}", formats.Variables, f)
			tc.Mentions(t, err, "--provider-id", "would fill in ${ID}")
		}
	}
}

func TestTemplateValidatesAroundPlaceholders(t *testing.T) {
	for line, want := range map[string]string{
		"node-labels=a=b {{ x }}":                      `value "b {{ x }}" contains a space`,
		"node-labels=node-role.kubernetes.io/{{ x }}=": `"node-role.kubernetes.io/{{ x }}"`,
		"node-labels={{ all }},k8s.io/a=":              "k8s.io/a",
		"eviction-hard=memory.free<{{ x }}":            "memory.free",
		"allowed-unsafe-sysctls=vm.{{ x }}":            "namespaced",
		"max-pod={{ x }}":                              "--max-pod",
		"register-schedulable={{ x }}":                 "removed",
		"node-ip=x{{ x }}":                             "IP address",
		"node-labels=a=${X}":                           `"$"`,
		"provider-id={{ x":                             "not a plain",
		"provider-id={% if x %}":                       "not a plain",
		"register-with-taints=a:x{{ e }}":              "no filling makes it a taint",
		"eviction-soft={{ a }},memory.available<1Gi":   "needs a period",
	} {
		_, err := encode(line, formats.Jinja, formats.Shell)
		tc.Mentions(t, err, want)
	}
	_, err := encode("provider-id=${X:-y}", formats.Variables, formats.Shell)
	tc.Mentions(t, err, "plain ${NAME}")
	_, err = encode("register-with-taints={{ all }}", formats.Jinja, formats.Kubeadm)
	tc.Mentions(t, err, "not for a whole taint")
	_, err = encode("provider-id={{ "+strings.Repeat("x", 1024)+" }}", formats.Jinja, formats.ClusterAPI)
	tc.Mentions(t, err, "1024 characters")
}

func TestTemplateOverASet(t *testing.T) {
	template, _ := formats.NewTemplate(pairs("node-labels=id={{ id }}"), formats.Jinja)
	if got, err := template.Over(mustParse(t, "--node-labels=id=0,a=1")).Encode(formats.NUL, flags.Target{}); err != nil || got != "--node-labels=a=1,id={{ id }}\x00" {
		t.Errorf("got %q, %v", got, err)
	}
	whole, _ := formats.NewTemplate(pairs("node-labels={{ all }} | manifest-url-header=A:secret"), formats.Jinja)
	want := "--manifest-url-header=(hidden)\n--node-labels=z=1,{{ all }}\n--provider-id=739100100"
	if got := whole.Over(mustParse(t, "--node-labels=z=1", "--provider-id=739100100")).String(); got != want {
		t.Errorf("got %q", got)
	}
	_, err := template.Over(mustParse(t, "--provider-id={{ text }}")).Encode(formats.Shell, flags.Target{})
	tc.Mentions(t, err, "--provider-id: Jinja would act")
}

func TestRegistrationRoundTrips(t *testing.T) {
	for _, taints := range []*[]corev1.Taint{nil, {}, {{Key: "a", Value: "{{ v }}", Effect: "NoSchedule"}}} {
		want := formats.NodeRegistration{KubeletExtraArgs: pairs("node-ip={{ ip }} | v=2"), Taints: taints}
		template, _ := want.Template()
		if got, err := template.Registration(formats.ClusterAPI, flags.Target{}); err != nil || !cmp.Equal(want, got) {
			t.Error(err, cmp.Diff(want, got))
		}
		_, err := want.Flags()
		tc.Mentions(t, err, "kubeletExtraArgs[0]", "Jinja")
	}
}

func TestTaintsInAnExtraArgumentStayThere(t *testing.T) {
	want := formats.NodeRegistration{KubeletExtraArgs: pairs("register-with-taints=a=b:NoExecute")}
	template, _ := want.Template()
	if got, err := template.Registration(formats.ClusterAPI, flags.Target{}); err != nil || !cmp.Equal(want, got) {
		t.Error(err, cmp.Diff(want, got))
	}
}

func TestQuotesInAndAroundJinja(t *testing.T) {
	if got, err := encode(`provider-id=oci://{{ ds["id"] }}`, formats.Jinja, formats.ClusterAPI); !strings.Contains(got, `"oci://{{ ds[\"id\"] }}"`) {
		t.Errorf("got %s, %v", got, err)
	}
	_, err := formats.NodeRegistration{KubeletExtraArgs: pairs("provider-id=openstack:///'{{ id }}'")}.Template()
	tc.Mentions(t, err, `did you mean "openstack:///{{ id }}"?`)
}

// FuzzTemplate checks that no stand-in is ever written, and that filling in a
// placeholder gives what the filled text would have given.
func FuzzTemplate(f *testing.F) {
	for _, line := range keptAsWritten {
		f.Add(line)
	}
	f.Add("\x95={{")
	f.Add("node-labels=b={{x}},a=1 | root-dir=/{{x}} {{x}}")
	f.Fuzz(func(t *testing.T, line string) {
		text, err := encode(line, formats.Jinja, formats.NUL)
		if err != nil {
			tc.WellFormed(t, err)
			return
		}
		for _, standIn := range []string{"7391001", "198.18.73"} {
			if strings.Contains(text, standIn) && !strings.Contains(line, standIn) {
				t.Fatalf("%q gives %q", line, text)
			}
		}
		want, err := flags.FromPairs(pairs(strings.ReplaceAll(line, "{{x}}", "5")))
		if err != nil || strings.Count(line, "{{") != strings.Count(line, "{{x}}") || len(want.Names()) != len(pairs(line)) {
			return
		}
		if got, err := formats.NUL.Decode("", []byte(strings.ReplaceAll(text, "{{x}}", "5"))); err == nil && !got.Equal(want) {
			t.Errorf("%q gives %q", line, text)
		}
	})
}
