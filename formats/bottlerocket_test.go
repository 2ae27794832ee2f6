package formats_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
	tc "github.com/kubeletargs/kubeletargs/internal/testcases"
)

// onBottlerocket has every flag for which Bottlerocket has a setting.
var onBottlerocket = strings.Fields(`
	--allowed-unsafe-sysctls=net.*,kernel.shm* --cloud-provider=external --cluster-dns=10.0.0.10,fd00::a
	--cluster-domain=k8s.example --container-log-max-files=3 --container-log-max-size=20Mi --cpu-cfs-quota=false
	--cpu-manager-policy=static --cpu-manager-policy-options=full-pcpus-only=true --cpu-manager-reconcile-period=1m1.5s
	--cpu-manager-policy-options=strict-cpu-reservation=true --event-burst=11 --event-qps=0
	--eviction-hard=memory.available<100Mi,nodefs.available<10% --eviction-max-pod-grace-period=12
	--eviction-soft=pid.available<1k --eviction-soft-grace-period=pid.available=90s --hostname-override=a-1.example
	--image-gc-high-threshold=70 --image-gc-low-threshold=60 --kube-api-burst=13 --kube-api-qps=14
	--kube-reserved=cpu=1,memory=1Gi --max-pods=60 --memory-manager-policy=Static --minimum-image-ttl-duration=5m
	--node-ip=10.0.0.1 --node-labels=tier=web,example.com/gpu,v=1.10 --pod-max-pids=-1 --provider-id=aws:///a/i-1
	--register-with-taints=gpu:NoSchedule,gpu=a:NoExecute,example.com/b=010:NoSchedule --registry-burst=15
	--registry-qps=16 --reserved-cpus=0-1,4 --reserved-memory=0:memory=1Gi;1:memory=200Mi --rotate-server-certificates
	--seccomp-default --system-reserved=memory=100Mi,pid=1000 --topology-manager-policy=restricted
	--topology-manager-scope=pod --v=4`)

// checkRoundTrip writes a set for Bottlerocket, and reads it back with our reader and with go-toml's own.
func checkRoundTrip(t *testing.T, set flags.Set, target flags.Target) (string, error) {
	t.Helper()
	text, err := formats.Bottlerocket.Encode(set, target)
	if err != nil {
		tc.WellFormed(t, err)
		return "", err
	}
	if back, err := formats.Bottlerocket.Decode("", []byte(text)); err != nil || !back.Equal(set) {
		t.Errorf("%q reads back as %q, %v", text, flat(back), err)
	}
	if err := toml.Unmarshal([]byte(text), &struct{}{}); err != nil {
		t.Errorf("%q is not TOML: %v", text, err)
	}
	return text, nil
}

// The reader gives kubelet a flag where Bottlerocket gives it a field, so the newest kubelet must have each flag.
func TestBottlerocketCarriesEachOfItsSettings(t *testing.T) {
	for _, version := range []string{"1.34", "1.37"} {
		text, err := checkRoundTrip(t, mustParse(t, onBottlerocket...), flags.Target{Version: version})
		if err != nil {
			t.Fatal(err)
		}
		tc.Golden(t, "testdata/all-of-bottlerocket.toml", text)
	}
}

func TestBottlerocketRefusesWhatItWouldChange(t *testing.T) {
	for arg, want := range map[string]string{
		"--fail-swap-on=false":                    "no setting",
		"--fork=a":                                "no setting",
		"--max-pods=0x20":                         `"32"`,
		"--max-pods=0":                            "zero",
		"--v=256":                                 "255",
		"--eviction-hard=":                        "default thresholds",
		"--eviction-hard=nodefs.available<100%":   "below 100%",
		"--eviction-max-pod-grace-period=-1":      "negative",
		"--system-reserved=memory=1E3":            "exponent",
		"--cpu-manager-reconcile-period=1s1m":     "in that order",
		"--cpu-manager-reconcile-period=900000us": "in that order",
		"--reserved-cpus=3":                       "as a string",
		"--provider-id=a #b":                      "no quotes",
		"--provider-id=a://b?c=d":                 "HTML",
		"--provider-id=":                          "empty",
		"--hostname-override=Node":                "lower-case",
		"--node-ip=10.0.0.1,fd00::1":              "one IP address",
		"--cluster-dns=fd00::0":                   "no quotes",
		"--cluster-domain=.local":                 "starts with a dot",
		"--cluster-domain=10.0.0.1":               "ends in a number",
		"--cluster-domain=a.0xF.":                 "ends in a number",
		"--cluster-domain=a/b":                    "a blank or one of",
		"--cluster-domain=xn--a":                  "may refuse",
		"--container-log-max-size=Mi":             "starts with a number",
		"--eviction-hard=memory.available<1_0%":   "in decimal",
		"--eviction-hard=memory.available<0x1p2%": "in decimal",
		"--kube-reserved=memory=Gi":               "starts with a number",
		"--provider-id=a b":                       "only a URL",
		"--provider-id=i-123":                     "rewrite",
		"--provider-id=AWS:///a":                  "rewrite",
		"--provider-id=aws:///a b":                "rewrite",
		"--provider-id=aws:///a/../b":             "rewrite",
		"--provider-id=aws://a:b/c":               "rewrite",
		"--provider-id=https://A":                 "rewrite",
		"--reserved-cpus=+0-1":                    "ranges",
		"--reserved-memory=0:memory=010":          "octal",

		"--node-labels=" + strings.Repeat("a", 220) + "/name=b":                    "key this long",
		"--register-with-taints=" + strings.Repeat("a.", 70) + "a/name:NoSchedule": "key this long",

		"--cpu-manager-policy-options=align-by-socket=true":  "only the options",
		"--cpu-manager-policy-options=full-pcpus-only=false": `only the value "true"`,
	} {
		_, err := formats.Bottlerocket.Encode(mustParse(t, arg, "--cpu-manager-policy=static"), waiveUnknown)
		flag, _, _ := strings.Cut(arg, "=")
		if tc.Mentions(t, err, flag, want); !errors.Is(err, kubeletargs.CannotCarry) {
			t.Errorf("%s: %v", arg, err)
		}
	}
}

func TestBottlerocketCarriesWhatItKeeps(t *testing.T) {
	for _, arg := range []string{
		"--node-ip=::", "--cloud-provider=", "--cluster-domain=cluster.local.", "--kube-reserved=pid=1000",
		"--provider-id=azure:///subscriptions/1/resourceGroups/MC_a(b)", "--provider-id=gce://Project/zone/name",
		"--provider-id=eks-hybrid:///region/cluster/mi-1", "--provider-id=a:b", "--reserved-memory=0:memory=1000",
	} {
		if _, err := checkRoundTrip(t, mustParse(t, arg), flags.Target{}); err != nil {
			t.Errorf("%s: %v", arg, err)
		}
	}
}

func TestBottlerocketHasPlaceholdersOnlyInValues(t *testing.T) {
	got, err := encode("max-pods={{ n }} | kube-reserved=cpu={{ n }}m", formats.Jinja, formats.Bottlerocket)
	want := "[settings.kubernetes]\nmax-pods = {{ n }}\n\n[settings.kubernetes.kube-reserved]\ncpu = \"{{ n }}m\"\n"
	if got != want {
		t.Errorf("got %q, %v", got, err)
	}
	for _, line := range []string{"node-labels={{ all }}", "reserved-memory=0:memory={{ n }}"} {
		_, err = encode(line, formats.Jinja, formats.Bottlerocket)
		tc.Mentions(t, err, "Bottlerocket takes a table")
	}
}

// FuzzBottlerocket varies one flag's value, since most sets have a flag that Bottlerocket lacks.
func FuzzBottlerocket(f *testing.F) {
	for i, arg := range onBottlerocket {
		_, value, _ := strings.Cut(arg, "=")
		f.Add(uint8(i), value)
		f.Add(uint8(i), "")
	}
	f.Fuzz(func(t *testing.T, index uint8, value string) {
		argv := slices.Clone(onBottlerocket)
		i := int(index) % len(argv)
		name, _, _ := strings.Cut(argv[i], "=")
		argv[i] = name + "=" + value
		for _, argv := range [][]string{argv, argv[i : i+1]} {
			if set, err := flags.Parse(argv); err == nil {
				_, _ = checkRoundTrip(t, set, flags.Target{})
			}
		}
	})
}
