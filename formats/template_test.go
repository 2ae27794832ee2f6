package formats_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	ka "github.com/kubeletargs/kubeletargs"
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
	"cpu-cfs-quota-period={{ x }}ms | healthz-port=102{{ x }}",
	"cluster-dns={{ x }},10.0.0.1,10.0.0.1 | provider-id=a, {{ x }}",
	"node-labels=a=1 | node-labels={{ k }}=2",
	"node-labels=b=1,{{ k }}=2",
	"register-with-taints=a:{{ effect }}",
	"node-labels={{ more }} b=2,a=1",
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

func TestAFaultThatNoFillingCouldMend(t *testing.T) {
	for _, c := range []struct {
		name, line string
		want       tc.Finding
	}{
		{name: "a space in a value", line: "node-labels=a=b {{ x }}", want: tc.Error(ka.InvalidValue, "node-labels")},
		{name: "a bad key", line: "node-labels=_={{ x }}", want: tc.Error(ka.InvalidKey, "node-labels")},
		{name: "a value too long", line: "node-labels=a=" + strings.Repeat("b", 64) + "{{ x }}", want: tc.Error(ka.InvalidValue, "node-labels")},
		{name: "a key twice", line: "node-labels=a=1,{{ x }},a=2", want: tc.Error(ka.Duplicate, "node-labels", "a")},
		{
			name: "a reserved prefix", line: "node-labels=node-role.kubernetes.io/{{ x }}=",
			want: tc.Error(ka.ReservedLabel, "node-labels", "node-role.kubernetes.io/{{ x }}"),
		},
		{name: "a reserved label beside a hole", line: "node-labels={{ all }},k8s.io/a=", want: tc.Error(ka.ReservedLabel, "node-labels", "k8s.io/a")},
		{name: "a signal", line: "eviction-hard=memory.free<{{ x }}", want: tc.Error(ka.InvalidKey, "eviction-hard", "memory.free")},
		{name: "a part of a signal", line: "eviction-hard=disk.{{ x }}<1", want: tc.Error(ka.InvalidKey, "eviction-hard", "disk.{{ x }}")},
		{name: "a unit", line: "kube-reserved=memory={{ x }}GB", want: tc.Error(ka.InvalidValue, "kube-reserved")},
		{name: "a sysctl", line: "allowed-unsafe-sysctls=vm.{{ x }}", want: tc.Error(ka.NotNamespaced, "allowed-unsafe-sysctls", "vm.{{ x }}")},
		{name: "a gate", line: "feature-gates=NoSuch={{ x }}", want: tc.Error(ka.UnknownGate, "feature-gates", "NoSuch")},
		{name: "a flag's name", line: "max-pod={{ x }}", want: tc.Error(ka.UnknownFlag, "max-pod")},
		{name: "a removed flag", line: "register-schedulable={{ x }}", want: tc.Error(ka.RemovedFlag, "register-schedulable")},
		{name: "an address", line: "node-ip=x{{ x }}", want: tc.Error(ka.InvalidValue, "node-ip")},
		{name: "a port past its range", line: "healthz-port=70000{{ x }}", want: tc.Error(ka.InvalidValue, "healthz-port")},
		{name: "a choice", line: "cgroup-driver=x{{ x }}", want: tc.Error(ka.InvalidValue, "cgroup-driver")},
		{name: "an effect", line: "register-with-taints=a:x{{ e }}", want: tc.Error(ka.InvalidValue, "register-with-taints")},
		{name: "another kind of placeholder", line: "node-labels=a=${X}", want: tc.Error(ka.InvalidValue, "node-labels", "a")},
		{name: "too many", line: "provider-id=" + strings.Repeat("{{ x }}", 101), want: tc.Error(ka.Limit, "provider-id")},
		{name: "Jinja with no end", line: "provider-id={{ x", want: tc.Error(ka.Syntax, "provider-id")},
		{name: "a Jinja statement", line: "provider-id={% if x %}", want: tc.Error(ka.Syntax, "provider-id")},
		{
			name: "a threshold beside a hole", line: "eviction-soft={{ a }},memory.available<1Gi",
			want: tc.Error(ka.Conflict, "eviction-soft", "memory.available"),
		},
		{
			name: "a rule between other flags", line: "kube-reserved={{ x }} | enforce-node-allocatable=pods,kube-reserved",
			want: tc.Error(ka.Conflict, "enforce-node-allocatable"),
		},
		{name: "half of a pair", line: "tls-cert-file=/pki/{{ x }}", want: tc.Error(ka.Conflict, "tls-cert-file")},
		{
			name: "a taint that a repeat drops", line: "register-with-taints=a:NoExecute,{{ x }} | register-with-taints=b:NoExecute",
			want: tc.Error(ka.Dropped, "register-with-taints", "a"),
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := encode(c.line, formats.Jinja, formats.Shell)
			tc.Finds(t, ka.ProblemsOf(err), c.want)
		})
	}
}

func TestWhatARouteCannotHoldOfATemplate(t *testing.T) {
	_, err := encode("provider-id=${X:-y}", formats.Variables, formats.Shell)
	tc.Mentions(t, err, "plain ${NAME}")
	_, err = encode("register-with-taints={{ all }}", formats.Jinja, formats.Kubeadm)
	tc.Mentions(t, err, "not for a whole taint")
	_, err = encode("register-with-taints=a:NoSchedule{{ more }}", formats.Jinja, formats.Kubeadm)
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

func TestATemplateIsNeverStoredAsNothing(t *testing.T) {
	var template formats.Template
	_, err := json.Marshal(template)
	tc.Mentions(t, err, "no stored form")
	tc.Mentions(t, json.Unmarshal([]byte("{}"), &template), "no stored form")
	_, err = template.Encode(formats.Shell, flags.Target{})
	tc.Mentions(t, err, "no stored form")
}
