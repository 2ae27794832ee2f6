package config_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
)

// A node has the main file m and the drop-in d/1.conf, whose texts follow the header, and so start on line 3.
type node struct {
	main, dropIn string
	flags        string // beside --config, --kubeconfig and, with a drop-in, --config-dir
}

func (n node) set() flags.Set {
	root := fstest.MapFS{"m": {Data: []byte(header + n.main)}, "k": {}}
	line := "--config=/m --kubeconfig=/k " + n.flags
	if n.dropIn != "" {
		root["d/1.conf"] = &fstest.MapFile{Data: []byte(header + n.dropIn)}
		line += " --config-dir=/d"
	}
	set, _ := flags.Parse(strings.Fields(line))
	return config.Read(root, set)
}

// brief returns each problem's code, with "?" for a warning, and its flag or else its file, line and field.
func brief(problems kubeletargs.Problems) string {
	var texts []string
	for _, p := range problems {
		text := string(p.Code)
		if p.Warning {
			text += "?"
		}
		if p.Flag != "" {
			texts = append(texts, text+" --"+p.Flag)
		} else {
			texts = append(texts, strings.TrimSpace(fmt.Sprintf("%s %s:%d %s", text, p.File, p.Line, p.Field)))
		}
	}
	return strings.Join(texts, "; ")
}

var checks = []struct {
	name    string
	version string // 1.34 if empty
	windows bool
	node
	want string
}{
	{name: "a field has its flag's range", node: node{main: "healthzPort: 70000"}, want: "invalid-value m:3 healthzPort"},
	{name: "an entry has its own line", node: node{main: "kubeReserved:\n  cpu: 1m\n  memory: 1GB"}, want: "invalid-value m:5 kubeReserved"},
	{name: "a key has its own line", node: node{main: "evictionMinimumReclaim:\n  pid.available: 1k\n  mem: 1k"}, want: "invalid-key m:5 evictionMinimumReclaim"},
	{name: "a bad value that a flag replaces", node: node{main: "healthzPort: 70000", flags: "--healthz-port=0"}, want: "unused? --healthz-port"},
	{name: "a flag against the file's default", node: node{flags: "--image-gc-high-threshold=70"}, want: "conflict --image-gc-high-threshold"},
	{name: "the file mends a flag", node: node{main: "imageGCLowThresholdPercent: 60", flags: "--image-gc-high-threshold=70"}},
	{name: "a drop-in breaks the file", node: node{main: "imageGCHighThresholdPercent: 82", dropIn: "imageGCLowThresholdPercent: 82"}, want: "conflict d/1.conf:3 imageGCLowThresholdPercent"},
	{name: "a wrong type silences other rules", node: node{main: "imageGCLowThresholdPercent: x", flags: "--image-gc-high-threshold=70"}, want: "invalid-value m:3 imageGCLowThresholdPercent"},
	{name: "default webhooks need a kubeconfig", node: node{flags: "--kubeconfig="}, want: "conflict --config; conflict --config"},
	{name: "a file that the node lacks", node: node{main: "authentication: {x509: {clientCAFile: ca.crt}}"}, want: "unreadable? m:3 authentication.x509.clientCAFile"},
	{name: "bootstrapping writes the kubeconfig", node: node{flags: "--kubeconfig=/new --bootstrap-kubeconfig=/k"}},
	{name: "a missing file", node: node{flags: "--config=/other --image-gc-high-threshold=70"}, want: "unreadable --config"},
	{name: "a drop-in folder on 1.29", version: "1.29", node: node{dropIn: "maxPods: 1"}, want: "conflict? --config-dir"},
	{name: "an unknown field of an unknown release", version: "1.99", node: node{main: "future: 1"}, want: "invalid-target? :0; unknown-field? m:3 future"},

	{name: "a flag says the same", node: node{main: "syncFrequency: 90s", flags: "--sync-frequency=1m30s"}},
	{name: "a flag hides what kubeadm writes unasked", node: node{main: "logging: {verbosity: 0}\nproviderID: ''", flags: "--v=2 --provider-id=a"}},
	{name: "a flag loses the rest of a map", node: node{main: "kubeReserved: {memory: 1Gi}", flags: "--kube-reserved=cpu=1"}, want: "unused? --kube-reserved"},
	{name: "a flag drops a taint", node: node{main: "registerWithTaints: [{key: a, effect: NoSchedule}]", flags: "--register-with-taints="}, want: "dropped --register-with-taints"},
	{name: "a flag repeats a taint", node: node{main: "registerWithTaints: [{key: a, effect: NoSchedule}]", flags: "--register-with-taints=b:NoExecute,a:NoSchedule"}},
	{name: "a flag cannot switch seccomp off", node: node{main: "seccompDefault: true", flags: "--seccomp-default=false"}, want: "unused? --seccomp-default"},

	{name: "gates merge, and each keeps its place", node: node{main: "featureGates:\n  Bogus: true", flags: "--feature-gates=Other=true"}, want: "unknown-gate m:4 featureGates; unknown-gate --feature-gates"},
	{name: "the file's gate serves a flag", node: node{main: "featureGates: {CustomCPUCFSQuotaPeriod: true}", flags: "--cpu-cfs-quota-period=5ms"}},
	{name: "a drop-in cannot take back a gate", node: node{main: "featureGates: {Bogus: true}", dropIn: "featureGates:"}, want: "unknown-gate m:3 featureGates"},
	{name: "a default behind a gate that a drop-in ends", version: "1.37", node: node{dropIn: "featureGates: {KubeletCrashLoopBackOffMax: false}"}, want: "conflict d/1.conf:3 featureGates"},

	{name: "a default that precedes the flag's gate", version: "1.35", node: node{dropIn: "maxPods: 3", flags: "--config= --feature-gates=KubeletCrashLoopBackOffMax=false"}, want: "conflict --feature-gates"},
	{name: "a default that follows the flag's gate", node: node{dropIn: "maxPods: 3", flags: "--config= --feature-gates=KubeletCrashLoopBackOffMax=true"}},

	{name: "critical pods", node: node{main: "shutdownGracePeriodCriticalPods: 5s"}, want: "conflict m:3 shutdownGracePeriodCriticalPods"},
	{name: "a short shutdown", node: node{main: "shutdownGracePeriod: 5ms"}, want: "invalid-value m:3 shutdownGracePeriod"},
	{name: "two ways to shut down", node: node{main: "shutdownGracePeriod: 5s\nshutdownGracePeriodByPodPriority: [{priority: 1}]"}, want: "conflict m:3 shutdownGracePeriod"},
	{name: "image ages", node: node{main: "imageMaximumGCAge: 1h", flags: "--minimum-image-ttl-duration=1h"}, want: "conflict m:3 imageMaximumGCAge"},
	{name: "parallel pulls", node: node{main: "maxParallelImagePulls: 2"}},
	{name: "parallel pulls in a drop-in", node: node{dropIn: "maxParallelImagePulls: 2"}, want: "conflict d/1.conf:3 maxParallelImagePulls"},
	{name: "log queries", node: node{main: "enableSystemLogQuery: true\nenableSystemLogHandler: false"}, want: "needs-gate m:3 enableSystemLogQuery; conflict m:3 enableSystemLogQuery"},
	{name: "swap", node: node{main: "memorySwap: {swapBehavior: UnlimitedSwap}"}, want: "invalid-value m:3 memorySwap.swapBehavior"},
	{name: "a restart period needs its gate", node: node{main: "crashLoopBackOff: {maxContainerRestartPeriod: 9s}"}, want: "needs-gate m:3 crashLoopBackOff.maxContainerRestartPeriod"},
	{name: "a long restart period", version: "1.35", node: node{main: "crashLoopBackOff: {maxContainerRestartPeriod: 1h}"}, want: "invalid-value m:3 crashLoopBackOff.maxContainerRestartPeriod"},
	{name: "an allowlist", version: "1.35", node: node{main: "preloadedImagesVerificationAllowlist:\n- a:1"}, want: "conflict m:3 preloadedImagesVerificationAllowlist; invalid-value m:4 preloadedImagesVerificationAllowlist"},
	{
		name: "an image with no registry", version: "1.35", want: "invalid-value m:4 preloadedImagesVerificationAllowlist",
		node: node{main: "imagePullCredentialsVerificationPolicy: NeverVerifyAllowlistedImages\npreloadedImagesVerificationAllowlist: [team/a]"},
	},
	{
		name: "an image without library", version: "1.35", want: "invalid-value m:4 preloadedImagesVerificationAllowlist",
		node: node{main: "imagePullCredentialsVerificationPolicy: NeverVerifyAllowlistedImages\npreloadedImagesVerificationAllowlist: [docker.io/a]"},
	},
	{
		name: "full names of images", version: "1.35",
		node: node{main: "imagePullCredentialsVerificationPolicy: NeverVerifyAllowlistedImages\npreloadedImagesVerificationAllowlist: [docker.io/library/a, localhost/a, team/*]"},
	},
	{
		name: "short names of images, later", version: "1.36",
		node: node{main: "imagePullCredentialsVerificationPolicy: NeverVerifyAllowlistedImages\npreloadedImagesVerificationAllowlist: [pause, docker.io/a]"},
	},
	{name: "hidden metrics", node: node{main: "showHiddenMetricsForVersion: '1.32'"}, want: "invalid-value m:3 showHiddenMetricsForVersion"},
	{name: "a tracing endpoint", node: node{main: "tracing: {endpoint: 'http://a'}"}, want: "invalid-value m:3 tracing.endpoint"},
	{name: "throttling", node: node{main: "memoryThrottlingFactor: 1.5"}, want: "invalid-value m:3 memoryThrottlingFactor"},
	{name: "tiered memory", version: "1.36", node: node{main: "memoryReservationPolicy: TieredReservation"}, want: "needs-gate m:3 memoryReservationPolicy"},
	{name: "the folder for logs", node: node{main: "podLogsDir: /logs/"}, want: "invalid-value m:3 podLogsDir"},
	{name: "IDs for each pod", node: node{main: "userNamespaces: {idsPerPod: 65537}"}, want: "invalid-value m:3 userNamespaces.idsPerPod"},
	{name: "only on Linux", windows: true, node: node{main: "singleProcessOOMKill: true"}, want: "invalid-value m:3 singleProcessOOMKill"},
	{name: "curves", version: "1.36", node: node{main: "tlsCurvePreferences:\n- 23\n- 23"}, want: "invalid-value m:5 tlsCurvePreferences"},
	{name: "pods' sysctls", version: "1.37", node: node{main: "featureGates: {DefaultPodSysctls: true}\ndefaultPodSysctls:\n  vm.a: b"}, want: "not-namespaced m:5 defaultPodSysctls"},
	{name: "a taint's time", node: node{main: "registerWithTaints: [{key: a, effect: NoSchedule, timeAdded: '2026-01-02T00:00:00Z'}]"}, want: "invalid-value m:3 registerWithTaints"},
}

func TestCheck(t *testing.T) {
	for _, row := range checks {
		t.Run(row.name, func(t *testing.T) {
			problems := row.set().Check(flags.Target{Version: cmp.Or(row.version, "1.34"), Windows: row.windows})
			if got := brief(problems); got != row.want {
				t.Errorf("got %q, want %q\n%v", got, row.want, problems)
			}
		})
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const fields = "maxPods: 30\nkubeReserved:\n  cpu: 100m\n"
	clean, _ := config.Parse("", []byte(header+fields))
	utf16 := "\xff\xfe" + strings.Join(strings.Split(header+fields, ""), "\x00") + "\x00"
	for _, row := range []struct{ name, text, want string }{
		{name: "CRLF", text: strings.ReplaceAll(header+fields, "\n", "\r\n")},
		{name: "a byte-order mark", text: "\uFEFF" + header + fields},
		{name: "UTF-16", text: utf16},
		{name: "markers and blank lines", text: "\n# a\n---\n" + header + "\n\n" + fields + "---\n"},
		{name: "indented as a whole", text: "  " + strings.ReplaceAll(header+fields, "\n", "\n  ")},
		{name: "JSON with a mark", text: "\uFEFF" + `{"kind": "KubeletConfiguration", "apiVersion": "kubelet.config.k8s.io/v1beta1", "maxPods": 30, "kubeReserved": {"cpu": "100m"}}`},
		{name: "a tab", text: header + "kubeReserved:\n\tcpu: 100m\n", want: "syntax f:4"},
		{name: "typographic quotes", text: header + "cgroupDriver: “systemd”\n", want: "literal-quote f:3 cgroupDriver"},
		{name: "a key out of line", text: header + "authentication:\n  webhook:\n    enabled: true\n   cacheTTL: 2m\nport: 1\n", want: "syntax f:6"},
		{name: "a key after a list", text: header + "clusterDNS:\n  - a\n  - b\n port: 3\nmaxPods: 1\n", want: "syntax f:6"},
		{name: "text after quotes", text: header + "port: 1\n\nproviderID: \"a\" b\nmaxPods: 1\n", want: "syntax f:5"},
		{name: "a quote that is never closed", text: header + "providerID: \"a\nport: 1\nmaxPods: 1\n", want: "syntax f:3"},
		{name: "a bracket that is never closed", text: header + "clusterDNS: [a\nport: 1\nmaxPods: 1\n", want: "syntax f:3"},
		{name: "a key with no colon", text: header + "port: 1\nmaxPods\n\nproviderID: a\n", want: "syntax f:4"},
		{name: "a bare star", text: header + "port: 1\nallowedUnsafeSysctls: [*a]\nmaxPods: 1\n", want: "syntax f:4"},
		{name: "no space after the colon", text: header + "maxPods:30\n", want: "syntax f:3"},
	} {
		t.Run(row.name, func(t *testing.T) {
			set, _ := config.Parse("f", []byte(row.text))
			got := config.Resolve(set, target)
			if brief(got.Problems) != row.want {
				t.Errorf("got %q, want %q\n%v", brief(got.Problems), row.want, got.Problems)
			}
			if changes := config.Diff(config.Resolve(clean, target), got); row.want == "" && len(changes) > 0 {
				t.Error(changes)
			}
		})
	}
}

func TestSecretsStayHidden(t *testing.T) {
	const secret = "hunter2"
	for _, row := range []struct {
		name string
		node
	}{
		{name: "the URL", node: node{main: "staticPodURL: http://a/?token=hunter2"}},
		{name: "a header", node: node{main: "staticPodURLHeader: {Authorization: [hunter2]}"}},
		{name: "of the wrong type", node: node{main: "staticPodURLHeader: {Authorization: hunter2}"}},
		{name: "as a list", node: node{main: "staticPodURLHeader: ['Authorization: hunter2']"}},
		{name: "in a key", node: node{main: "staticPodURLHeader: {'Authorization: hunter2': []}"}},
		{name: "in a repeated key", node: node{main: "staticPodURLHeader: {'A:hunter2': [], 'A:hunter2': []}"}},
		{name: "overridden", node: node{main: "staticPodURL: hunter2", dropIn: "staticPodURL: hunter2b", flags: "--manifest-url=hunter2c"}},
		{name: "a header that a flag hides", node: node{main: "staticPodURLHeader: {A: [hunter2]}", flags: "--manifest-url-header=A:hunter2b"}},
		{name: "in quotes", node: node{main: `staticPodURL: "'hunter2'"`}},
		{name: "under a misspelt name", node: node{main: "staticPodUrl: hunter2"}},
		{name: "on a broken line", node: node{main: "staticPodURL: [hunter2\n\tx"}},
		{name: "a password in another URL", node: node{main: "tracing: {endpoint: 'http://a:hunter2@b'}"}},
	} {
		t.Run(row.name, func(t *testing.T) {
			e := config.Resolve(row.set(), target)
			output := fmt.Sprintf("%+v %+v %v %+v", e.Settings(), e.Configuration(), config.Diff(config.Resolve(node{}.set(), target), e), e)
			for _, p := range e.Problems {
				output += fmt.Sprintf("%#v", p)
			}
			output += fmt.Sprintf("%#v", row.set())
			if strings.Contains(output, secret) {
				t.Error(output)
			}
		})
	}
}

func TestLargeFilesAreQuick(t *testing.T) {
	repeated := func(format string) string {
		var b strings.Builder
		for i := 0; b.Len() < kubeletargs.MaxText*9/10; i++ {
			fmt.Fprintf(&b, format, i)
		}
		return b.String()
	}
	for _, row := range []struct {
		name string
		node
	}{
		{name: "too long", node: node{main: strings.Repeat("#", kubeletargs.MaxText)}},
		{name: "unknown fields", node: node{main: repeated("a%d: 1\n"), dropIn: repeated("a%d: 1\n")}},
		{name: "repeats", node: node{main: repeated("maxPods: %d\n")}},
		{name: "gates", node: node{main: "featureGates:\n" + repeated("  a%d: no\n"), dropIn: "featureGates:\n" + repeated("  b%d: no\n")}},
		{name: "taints", node: node{main: "registerWithTaints:\n" + repeated("- {key: a%d, effect: NoSchedule}\n"), flags: "--register-with-taints="}},
		{name: "keys of an item", node: node{main: "registerWithTaints:\n-\n" + repeated("  a%d: b\n")}},
	} {
		t.Run(row.name, func(t *testing.T) {
			start := time.Now()
			e := config.Resolve(row.set(), target)
			e.Settings()
			e.Configuration()
			// Work that grew with the square of the size would take minutes.
			if took := time.Since(start); e.Problems.Err() == nil || len(e.Problems) > 102 || took > 20*time.Second {
				t.Errorf("%d problems in %v", len(e.Problems), took)
			}
		})
	}
}

func TestLinesMayEndInCR(t *testing.T) {
	for name, text := range map[string]string{
		"a field":           header + "# a\nhealthzPort: 70000\n",
		"broken YAML":       header + "maxPods: 7\na: [\nb: 1\n",
		"a second document": header + "maxPods: 7\n---\n{{{\n",
		"broken JSON":       "{\n\"a\": 1,\n}",
		"a field in JSON":   "{\n\"kind\": \"Other\"\n}",
	} {
		t.Run(name, func(t *testing.T) {
			clean, _ := config.Parse("f", []byte(text))
			withCR, _ := config.Parse("f", []byte(strings.ReplaceAll(text, "\n", "\r")))
			if got, want := brief(withCR.Check(target)), brief(clean.Check(target)); got != want || want == "" {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func TestABadCPUAmountIsStrictBesideReservedCPUs(t *testing.T) {
	const field, flag = "kubeReserved: {cpu: x}\n", "--system-reserved=cpu=-1 "
	const cpus = "reservedSystemCPUs: '0'\n"
	for _, row := range []struct {
		name string
		node
		strict bool
	}{
		{name: "two fields", node: node{main: field + cpus}, strict: true},
		{name: "two flags", node: node{flags: flag + "--reserved-cpus=0"}, strict: true},
		{name: "a field and a flag", node: node{main: field, flags: "--reserved-cpus=0"}, strict: true},
		{name: "a flag and a field", node: node{main: cpus, flags: flag}, strict: true},
		{name: "no reserved CPUs", node: node{main: field}},
		{name: "a flag takes them back", node: node{main: field + cpus, flags: "--reserved-cpus="}},
		{name: "another resource", node: node{main: cpus, flags: "--kube-reserved=memory=x"}},
		{name: "a waiver would uncover the file's map", node: node{main: cpus + "systemReserved: {pid: 1k}", flags: flag}},
	} {
		t.Run(row.name, func(t *testing.T) {
			problems := kubeletargs.ProblemsOf(row.set().Check(target).Err())
			if len(problems) != 1 || problems[0].Strict != row.strict {
				t.Errorf("got %+v", problems)
			}
			lenient := flags.Target{Version: "1.34", Waive: []kubeletargs.Code{kubeletargs.Strictness}}
			if _, err := row.set().SplitConfig(lenient, ""); (err == nil) != row.strict {
				t.Errorf("with a waiver: %v", err)
			}
		})
	}
}
