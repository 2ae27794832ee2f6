package flags_test

import (
	"strings"
	"testing"

	ka "github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	tc "github.com/kubeletargs/kubeletargs/internal/testcases"
)

// A verdict is a command line, and what a check of it must find.
type verdict struct {
	name             string
	version          string
	partial, windows bool
	line             string
	want             []tc.Finding
}

func runVerdicts(t *testing.T, verdicts []verdict) {
	for _, v := range verdicts {
		t.Run(v.name, func(t *testing.T) {
			target := flags.Target{Version: v.version, Partial: v.partial, Windows: v.windows}
			tc.Finds(t, mustParse(t, v.line).Check(target), v.want...)
		})
	}
}

var unreadFile = tc.Warning(ka.Unresolved, "config")

func letters(n int) string { return strings.Repeat("a", n) }

func TestFlagsAndGatesComeAndGo(t *testing.T) {
	runVerdicts(t, []verdict{
		{
			name: "a flag before its release", version: "1.30",
			line: "--fail-cgroupv1",
			want: []tc.Finding{tc.Error(ka.UnknownFlag, "fail-cgroupv1")},
		},
		{name: "a flag in its first release", version: "v1.31.2-eks-1", line: "--fail-cgroupv1"},
		{
			name: "a flag that is going away", version: "1.34",
			line: "--pod-infra-container-image=x",
			want: []tc.Finding{tc.Warning(ka.GoingAway, "pod-infra-container-image")},
		},
		{
			name: "a flag that has gone", version: "1.35",
			line: "--pod-infra-container-image=x",
			want: []tc.Finding{tc.Error(ka.RemovedFlag, "pod-infra-container-image")},
		},
		{
			name: "no version takes a release that has the flag",
			line: "--register-schedulable",
			want: []tc.Finding{tc.Warning(ka.GoingAway, "register-schedulable")},
		},
		{
			name: "no release has both flags",
			line: "--keep-terminated-pod-volumes --fail-cgroupv1",
			want: []tc.Finding{tc.Error(ka.RemovedFlag, "keep-terminated-pod-volumes")},
		},
		{
			name: "a flag that went before the known releases",
			line: "--network-plugin=cni",
			want: []tc.Finding{tc.Error(ka.RemovedFlag, "network-plugin")},
		},
		{
			name: "a flag that no release has",
			line: "--brand-new",
			want: []tc.Finding{tc.Error(ka.UnknownFlag, "brand-new")},
		},
		{
			name: "a gate that has gone", version: "1.33",
			line: "--feature-gates=CPUManager=true",
			want: []tc.Finding{tc.Error(ka.RemovedGate, "feature-gates", "CPUManager")},
		},
		{
			name: "a locked gate", version: "1.32",
			line: "--feature-gates=CPUManager=false",
			want: []tc.Finding{tc.Error(ka.LockedGate, "feature-gates", "CPUManager")},
		},
		{
			name: "a gate that is going away", version: "1.32",
			line: "--feature-gates=CPUManager=true",
			want: []tc.Finding{tc.Warning(ka.GoingAway, "feature-gates", "CPUManager")},
		},
		{
			name: "a gate before its release", version: "1.31",
			line: "--feature-gates=KubeletCrashLoopBackOffMax=false",
			want: []tc.Finding{tc.Error(ka.UnknownGate, "feature-gates", "KubeletCrashLoopBackOffMax")},
		},
		{
			name: "a gate that needs another", version: "1.37",
			line: "--feature-gates=PodLevelResourceManagers=true,PodLevelResources=false,InPlacePodLevelResourcesVerticalScaling=false,PodLevelResourcesFixDefaulting=false,PodLevelResourcesFixKubeletQOSClass=false",
			want: []tc.Finding{tc.Error(ka.NeedsGate, "feature-gates", "PodLevelResourceManagers")},
		},
		{
			name: "a gate that changes a default with no file", version: "1.34",
			line: "--feature-gates=KubeletCrashLoopBackOffMax=true",
			want: []tc.Finding{tc.Error(ka.Conflict, "feature-gates", "KubeletCrashLoopBackOffMax")},
		},
		{
			name: "the same gate with a file", version: "1.34",
			line: "--feature-gates=KubeletCrashLoopBackOffMax=true --config=/c",
			want: []tc.Finding{unreadFile},
		},
		{
			name: "a version that YAML cut short", version: "1.3",
			line: "",
			want: []tc.Finding{tc.Error(ka.InvalidTarget, "")},
		},
		{
			name: "a version that is none", version: "latest",
			line: "",
			want: []tc.Finding{tc.Error(ka.InvalidTarget, "")},
		},
	})
}

func TestReleasesOutsideTheCatalogue(t *testing.T) {
	runVerdicts(t, []verdict{
		{
			name: "a later release may have new names", version: "1.99",
			line: "--brand-new --feature-gates=BrandNew=true",
			want: []tc.Finding{
				tc.Warning(ka.InvalidTarget, ""),
				tc.Warning(ka.UnknownFlag, "brand-new"),
				tc.Warning(ka.UnknownGate, "feature-gates", "BrandNew"),
			},
		},
		{
			name: "a later release keeps the newest rules", version: "1.99",
			line: "--register-schedulable --max-pods=-1",
			want: []tc.Finding{
				tc.Warning(ka.InvalidTarget, ""),
				tc.Error(ka.InvalidValue, "max-pods"),
				tc.Error(ka.RemovedFlag, "register-schedulable"),
			},
		},
		{
			name: "an old release may have an old flag", version: "1.26",
			line: "--container-runtime=remote",
			want: []tc.Finding{tc.Warning(ka.InvalidTarget, ""), tc.Warning(ka.RemovedFlag, "container-runtime")},
		},
		{
			name: "an old release has its providers", version: "1.25",
			line: "--cloud-provider=aws",
			want: []tc.Finding{tc.Warning(ka.InvalidTarget, "")},
		},
		{
			name: "but not those that had gone by then", version: "1.27",
			line: "--cloud-provider=aws",
			want: []tc.Finding{tc.Warning(ka.InvalidTarget, ""), tc.Error(ka.InvalidValue, "cloud-provider")},
		},
		{
			name: "an old release takes more sysctls", version: "1.25",
			line: "--allowed-unsafe-sysctls=kernel.shmm*",
			want: []tc.Finding{tc.Warning(ka.InvalidTarget, "")},
		},
		{
			name: "an old release may not have locked a gate", version: "1.25",
			line: "--feature-gates=CPUManager=false",
			want: []tc.Finding{tc.Warning(ka.InvalidTarget, ""), tc.Warning(ka.GoingAway, "feature-gates", "CPUManager")},
		},
		{
			name: "an old release counts the default threshold", version: "1.25",
			line: "--memory-manager-policy=Static --reserved-memory=0:memory=100Mi",
			want: []tc.Finding{tc.Warning(ka.InvalidTarget, "")},
		},
		{
			name: "an old release has the rules that always held", version: "1.25",
			line: "--max-pods=-1",
			want: []tc.Finding{tc.Warning(ka.InvalidTarget, ""), tc.Error(ka.InvalidValue, "max-pods")},
		},
	})
}

func TestValues(t *testing.T) {
	runVerdicts(t, []verdict{
		{
			name: "integers out of range", version: "1.34",
			line: "--port=0 --oom-score-adj=1001 --container-log-max-files=1",
			want: []tc.Finding{
				tc.Error(ka.InvalidValue, "container-log-max-files"),
				tc.Error(ka.InvalidValue, "oom-score-adj"),
				tc.Error(ka.InvalidValue, "port"),
			},
		},
		{
			name: "integers at their bounds", version: "1.34",
			line: "--port=65535 --oom-score-adj=-1000 --read-only-port=0",
		},
		{
			name: "periods that are not above zero", version: "1.34",
			line: "--sync-frequency=0s --log-flush-frequency=-1s",
			want: []tc.Finding{
				tc.Error(ka.InvalidValue, "log-flush-frequency"),
				tc.Error(ka.InvalidValue, "sync-frequency"),
			},
		},
		{name: "a negative age before it is refused", version: "1.35", line: "--minimum-image-ttl-duration=-1s"},
		{
			name: "a negative age once it is refused", version: "1.36",
			line: "--minimum-image-ttl-duration=-1s",
			want: []tc.Finding{tc.Error(ka.InvalidValue, "minimum-image-ttl-duration")},
		},
		{
			name: "a value that is no choice", version: "1.34",
			line: "--hairpin-mode=veth",
			want: []tc.Finding{tc.Error(ka.InvalidValue, "hairpin-mode")},
		},
		{name: "a choice that may be empty", version: "1.34", line: "--tls-min-version="},
		{
			name: "a choice that may not be empty", version: "1.34",
			line: "--hairpin-mode=",
			want: []tc.Finding{tc.Error(ka.InvalidValue, "hairpin-mode")},
		},
		{
			name: "an unknown cipher", version: "1.34",
			line: "--tls-cipher-suites=TLS_X,TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
			want: []tc.Finding{tc.Error(ka.InvalidValue, "tls-cipher-suites", "TLS_X")},
		},
		{
			name: "unknown keys", version: "1.34",
			line: "--kube-reserved=gpu=1 --eviction-minimum-reclaim=memory=1",
			want: []tc.Finding{
				tc.Error(ka.InvalidKey, "eviction-minimum-reclaim", "memory"),
				tc.Error(ka.InvalidKey, "kube-reserved", "gpu"),
			},
		},
		{
			name: "an empty root", version: "1.34",
			line: "--root-dir=",
			want: []tc.Finding{tc.Error(ka.InvalidValue, "root-dir")},
		},
		{
			name: "a relative root", version: "1.34",
			line: "--root-dir=kubelet",
			want: []tc.Finding{tc.Error(ka.InvalidValue, "root-dir")},
		},
		{name: "the longest root", version: "1.34", line: "--root-dir=/" + letters(81)},
		{
			name: "a root too long for its sockets", version: "1.34",
			line: "--root-dir=/" + letters(82),
			want: []tc.Finding{tc.Error(ka.InvalidValue, "root-dir")},
		},
		{
			name: "two addresses of one family", version: "1.34",
			line: "--node-ip=10.0.0.1,10.0.0.2",
			want: []tc.Finding{tc.Error(ka.InvalidValue, "node-ip")},
		},
		{
			name: "a pair with an unspecified address", version: "1.34",
			line: "--node-ip=0.0.0.0,fd00::1",
			want: []tc.Finding{tc.Error(ka.InvalidValue, "node-ip")},
		},
		{name: "a dual-stack pair", version: "1.34", line: "--node-ip=10.0.0.1,fd00::1"},
		{name: "an unspecified address alone", version: "1.34", line: "--node-ip=::"},
		{
			name: "a loopback address", version: "1.34",
			line: "--node-ip=127.0.0.1",
			want: []tc.Finding{tc.Error(ka.InvalidValue, "node-ip")},
		},
		{
			name: "a link-local address in a pair", version: "1.34",
			line: "--node-ip=10.0.0.1,fe80::1",
			want: []tc.Finding{tc.Error(ka.InvalidValue, "node-ip")},
		},
		{
			name: "a multicast address", version: "1.34",
			line: "--node-ip=224.0.0.1",
			want: []tc.Finding{tc.Error(ka.InvalidValue, "node-ip")},
		},
		{
			name: "a host name that is no DNS name", version: "1.34",
			line: "--hostname-override=a_b",
			want: []tc.Finding{tc.Error(ka.InvalidValue, "hostname-override")},
		},
		{name: "a host name in upper case", version: "1.34", line: "--hostname-override=Node-A"},
		{name: "the longest host name", version: "1.34", line: "--hostname-override=" + letters(63)},
		{
			name: "a host name too long for its label", version: "1.34",
			line: "--hostname-override=" + letters(62) + ".b",
			want: []tc.Finding{tc.Error(ka.InvalidValue, "hostname-override")},
		},
		{
			name: "a long host name with a label of its own", version: "1.34",
			line: "--hostname-override=" + letters(62) + ".b --node-labels=kubernetes.io/hostname=a",
		},
		{
			name: "a long host name that is not registered", version: "1.34",
			line: "--hostname-override=" + letters(62) + ".b --register-node=false",
		},
		{
			name: "an endpoint that is no socket", version: "1.34",
			line: "--container-runtime-endpoint=tcp://a",
			want: []tc.Finding{tc.Error(ka.InvalidValue, "container-runtime-endpoint")},
		},
		{
			name: "an endpoint that lacks a slash", version: "1.34",
			line: "--image-service-endpoint=unix://run/a.sock",
			want: []tc.Finding{tc.Error(ka.InvalidValue, "image-service-endpoint")},
		},
		{
			name: "an endpoint that is no URL even with a scheme", version: "1.34",
			line: "--container-runtime-endpoint=[/run/a.sock]",
			want: []tc.Finding{tc.Error(ka.InvalidValue, "container-runtime-endpoint")},
		},
		{name: "an endpoint with no scheme", version: "1.34", line: "--container-runtime-endpoint=/run/a.sock"},
		{
			name: "a content type that is none", version: "1.34",
			line: "--kube-api-content-type=protobuf",
			want: []tc.Finding{tc.Error(ka.InvalidValue, "kube-api-content-type")},
		},
		{
			name: "flags at which kubelet exits", version: "1.34",
			line: "--help --version=raw --runonce",
			want: []tc.Finding{
				tc.Error(ka.InvalidValue, "help"),
				tc.Error(ka.InvalidValue, "runonce"),
				tc.Error(ka.InvalidValue, "version"),
			},
		},
		{
			name: "help that is false, with a file", version: "1.34",
			line: "--help=false --config=/c",
			want: []tc.Finding{unreadFile, tc.Error(ka.Conflict, "help")},
		},
		{name: "a renamed release that runs once", version: "1.31", line: "--runonce --version=v1.31.4-ours"},
		{
			name: "a provider that has gone", version: "1.34",
			line: "--cloud-provider=aws",
			want: []tc.Finding{tc.Error(ka.InvalidValue, "cloud-provider")},
		},
		{
			name: "a provider that is switched off", version: "1.29",
			line: "--cloud-provider=gce",
			want: []tc.Finding{tc.Error(ka.NeedsGate, "cloud-provider")},
		},
		{
			name: "two flags in one argument", version: "1.34",
			line: "--cert-dir=/a␣--v=2",
			want: []tc.Finding{tc.Warning(ka.Dropped, "cert-dir")},
		},
		{
			name: "sysctls that are not namespaced", version: "1.36",
			line: "--allowed-unsafe-sysctls=user.*,net*,kernel.shm*",
			want: []tc.Finding{
				tc.Error(ka.NotNamespaced, "allowed-unsafe-sysctls", "net*"),
				tc.Error(ka.NotNamespaced, "allowed-unsafe-sysctls", "user.*"),
			},
		},
		{name: "sysctls that now are", version: "1.37", line: "--allowed-unsafe-sysctls=user.*,kernel.domainname"},
		{
			name: "labels that kubelet may set", version: "1.34",
			line: "--node-labels=a.node.kubernetes.io/b=,kubernetes.io/os=x,notk8s.io/a=",
		},
		{
			name: "a reserved label", version: "1.34",
			line: "--node-labels=xnode.kubernetes.io/a=",
			want: []tc.Finding{tc.Error(ka.ReservedLabel, "node-labels", "xnode.kubernetes.io/a")},
		},
	})
}

func TestWhatIsUnseenOnlyWarns(t *testing.T) {
	runVerdicts(t, []verdict{
		{
			name: "a default breaks the rule", version: "1.34",
			line: "--image-gc-high-threshold=80",
			want: []tc.Finding{tc.Error(ka.Conflict, "image-gc-high-threshold")},
		},
		{name: "a default meets the rule", version: "1.34", line: "--image-gc-high-threshold=81"},
		{
			name: "other flags may mend it", version: "1.34", partial: true,
			line: "--image-gc-high-threshold=80",
			want: []tc.Finding{tc.Warning(ka.Conflict, "image-gc-high-threshold")},
		},
		{
			name: "a file may mend it", version: "1.34",
			line: "--image-gc-high-threshold=80 --config=/c",
			want: []tc.Finding{unreadFile, tc.Warning(ka.Conflict, "image-gc-high-threshold")},
		},
		{
			name: "nothing overrides two given flags", version: "1.34", partial: true,
			line: "--image-gc-high-threshold=80 --image-gc-low-threshold=80",
			want: []tc.Finding{tc.Error(ka.Conflict, "image-gc-low-threshold")},
		},
		{
			name: "a file cannot give a flag with no field", version: "1.34",
			line: "--authorization-mode=Webhook --config=/c",
			want: []tc.Finding{unreadFile, tc.Error(ka.Conflict, "authorization-mode")},
		},
		{
			name: "other flags can", version: "1.34", partial: true,
			line: "--authorization-mode=Webhook",
			want: []tc.Finding{tc.Warning(ka.Conflict, "authorization-mode")},
		},
		{
			name: "a file cannot add to a flag's map", version: "1.34",
			line: "--eviction-soft=pid.available<1 --eviction-soft-grace-period=memory.available=1s --config=/c",
			want: []tc.Finding{unreadFile, tc.Error(ka.Conflict, "eviction-soft", "pid.available")},
		},
		{
			name: "other flags can add to it", version: "1.34", partial: true,
			line: "--eviction-soft=pid.available<1 --eviction-soft-grace-period=memory.available=1s",
			want: []tc.Finding{tc.Warning(ka.Conflict, "eviction-soft", "pid.available")},
		},
		{
			name: "a file can add a gate", version: "1.34",
			line: "--cpu-cfs-quota-period=5ms --config=/c",
			want: []tc.Finding{unreadFile, tc.Warning(ka.NeedsGate, "cpu-cfs-quota-period")},
		},
		{
			name: "but not change one that a flag names", version: "1.34",
			line: "--cpu-cfs-quota-period=5ms --config=/c --feature-gates=CustomCPUCFSQuotaPeriod=false",
			want: []tc.Finding{unreadFile, tc.Error(ka.NeedsGate, "cpu-cfs-quota-period")},
		},
	})
}

func TestRulesBetweenFlags(t *testing.T) {
	runVerdicts(t, []verdict{
		{name: "a threshold that is off needs no period", version: "1.34", line: "--eviction-soft=pid.available<0%,memory.available<100%"},
		{
			name: "one hard threshold loses the others", version: "1.34",
			line: "--eviction-hard=memory.available<1Gi",
			want: []tc.Finding{tc.Warning(ka.DefaultsChanged, "eviction-hard")},
		},
		{
			name: "a CFS period needs its gate", version: "1.34",
			line: "--cpu-cfs-quota-period=5ms",
			want: []tc.Finding{tc.Error(ka.NeedsGate, "cpu-cfs-quota-period")},
		},
		{name: "the default period needs none", version: "1.34", line: "--cpu-cfs-quota-period=0.1s"},
		{
			name: "a CFS period out of range", version: "1.34",
			line: "--cpu-cfs-quota-period=2s --feature-gates=CustomCPUCFSQuotaPeriod=true",
			want: []tc.Finding{tc.Error(ka.InvalidValue, "cpu-cfs-quota-period")},
		},
		{
			name: "a group sets the gate", version: "1.31",
			line: "--cpu-cfs-quota-period=5ms --feature-gates=AllAlpha=true",
		},
		{
			name: "no cgroups, and the default level", version: "1.34",
			line: "--cgroups-per-qos=false",
			want: []tc.Finding{tc.Error(ka.Conflict, "cgroups-per-qos")},
		},
		{
			name: "no cgroups, and none before it is allowed", version: "1.30",
			line: "--cgroups-per-qos=false --enforce-node-allocatable=none",
			want: []tc.Finding{tc.Error(ka.Conflict, "cgroups-per-qos")},
		},
		{
			name: "no cgroups, and none", version: "1.31",
			line: "--cgroups-per-qos=false --enforce-node-allocatable=none",
		},
		{
			name: "none among others", version: "1.34",
			line: "--enforce-node-allocatable=none,pods",
			want: []tc.Finding{tc.Error(ka.Conflict, "enforce-node-allocatable", "none")},
		},
		{
			name: "a level twice, and one with no cgroup", version: "1.34",
			line: "--enforce-node-allocatable=pods,pods,kube-reserved",
			want: []tc.Finding{
				tc.Error(ka.Duplicate, "enforce-node-allocatable", "pods"),
				tc.Error(ka.Conflict, "enforce-node-allocatable"),
			},
		},
		{
			name: "a level with nothing reserved", version: "1.34",
			line: "--enforce-node-allocatable=kube-reserved --kube-reserved-cgroup=/k",
			want: []tc.Finding{tc.Error(ka.Conflict, "enforce-node-allocatable")},
		},
		{
			name: "a whole level", version: "1.34",
			line: "--enforce-node-allocatable=kube-reserved --kube-reserved-cgroup=/k --kube-reserved=cpu=1",
		},
		{
			name: "a level before its release", version: "1.31",
			line: "--enforce-node-allocatable=kube-reserved-compressible",
			want: []tc.Finding{tc.Error(ka.InvalidValue, "enforce-node-allocatable", "kube-reserved-compressible")},
		},
		{
			name: "both kinds of one level", version: "1.34",
			line: "--enforce-node-allocatable=kube-reserved,kube-reserved-compressible --kube-reserved-cgroup=/k --kube-reserved=cpu=1",
			want: []tc.Finding{tc.Error(ka.Conflict, "enforce-node-allocatable", "kube-reserved-compressible")},
		},
		{
			name: "JSON logs with text's options", version: "1.34",
			line: "--logging-format=json --vmodule=a=1 --log-json-split-stream",
			want: []tc.Finding{tc.Error(ka.Conflict, "vmodule"), tc.Error(ka.NeedsGate, "log-json-split-stream")},
		},
		{
			name: "JSON logs with their gate off", version: "1.34",
			line: "--logging-format=json --feature-gates=LoggingBetaOptions=false",
			want: []tc.Finding{tc.Error(ka.NeedsGate, "logging-format")},
		},
		{
			name: "a certificate with no key", version: "1.34",
			line: "--tls-cert-file=/a",
			want: []tc.Finding{tc.Error(ka.Conflict, "tls-cert-file")},
		},
		{
			name: "a key with no certificate", version: "1.34",
			line: "--tls-private-key-file=/a",
			want: []tc.Finding{tc.Error(ka.Conflict, "tls-private-key-file")},
		},
		{name: "half a pair with no server", version: "1.34", line: "--tls-cert-file=/a --enable-server=false"},
		{
			name: "ciphers that HTTP/2 cannot use", version: "1.34",
			line: "--tls-cipher-suites=TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384",
			want: []tc.Finding{tc.Error(ka.Conflict, "tls-cipher-suites")},
		},
		{
			name: "ciphers with one that it can", version: "1.34",
			line: "--tls-cipher-suites=TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384,TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
		},
		{
			name: "ciphers with the other one", version: "1.34",
			line: "--tls-cipher-suites=TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256",
		},
		{
			name: "any ciphers under TLS 1.3", version: "1.34",
			line: "--tls-cipher-suites=TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384 --tls-min-version=VersionTLS13",
		},
		{
			name: "the read-only port", version: "1.34",
			line: "--port=10255",
			want: []tc.Finding{tc.Error(ka.Conflict, "port")},
		},
		{
			name: "healthz on the main port", version: "1.34",
			line: "--healthz-port=10250",
			want: []tc.Finding{tc.Error(ka.Conflict, "healthz-port")},
		},
		{
			name: "healthz on the read-only port", version: "1.34",
			line: "--enable-server=false --read-only-port=10248",
			want: []tc.Finding{tc.Error(ka.Conflict, "read-only-port")},
		},
		{
			name: "healthz on every address", version: "1.34",
			line: "--healthz-port=10250 --address=10.0.0.1 --healthz-bind-address=::",
			want: []tc.Finding{tc.Error(ka.Conflict, "healthz-port")},
		},
		{name: "healthz on another address", version: "1.34", line: "--healthz-port=10250 --address=10.0.0.1"},
		{name: "healthz with no main server", version: "1.34", line: "--healthz-port=10250 --enable-server=false"},
		{name: "two ports that are off", version: "1.34", line: "--healthz-port=0 --read-only-port=0"},
		{
			name: "an address that needs a zone", version: "1.34",
			line: "--address=fe80::1",
			want: []tc.Finding{tc.Error(ka.InvalidValue, "address")},
		},
		{
			name: "such an address with no server", version: "1.34",
			line: "--address=fe80::1 --enable-server=false --read-only-port=0",
		},
		{
			name: "credential providers with no folder", version: "1.34",
			line: "--image-credential-provider-config=/c",
			want: []tc.Finding{tc.Error(ka.Conflict, "image-credential-provider-config")},
		},
		{
			name: "credential providers with no config", version: "1.34",
			line: "--image-credential-provider-bin-dir=/b",
			want: []tc.Finding{tc.Error(ka.Conflict, "image-credential-provider-bin-dir")},
		},
		{
			name: "both halves", version: "1.34",
			line: "--image-credential-provider-bin-dir=/b --image-credential-provider-config=/c",
		},
		{
			name: "a lock with no file", version: "1.34",
			line: "--exit-on-lock-contention",
			want: []tc.Finding{tc.Error(ka.Conflict, "exit-on-lock-contention")},
		},
		{
			name: "webhook authentication alone", version: "1.34",
			line: "--authentication-token-webhook",
			want: []tc.Finding{tc.Error(ka.Conflict, "authentication-token-webhook")},
		},
		{
			name: "bootstrapping alone", version: "1.34",
			line: "--bootstrap-kubeconfig=/b",
			want: []tc.Finding{tc.Warning(ka.Unused, "bootstrap-kubeconfig")},
		},
		{
			name: "no burst for the API", version: "1.34",
			line: "--kubeconfig=/k --kube-api-burst=0",
			want: []tc.Finding{tc.Error(ka.Conflict, "kube-api-burst")},
		},
		{
			name: "no burst for registries", version: "1.34",
			line: "--registry-burst=0",
			want: []tc.Finding{tc.Warning(ka.Conflict, "registry-burst")},
		},
		{
			name: "no pods, and a cache for them", version: "1.32",
			line: "--kubeconfig=/k --max-pods=0 --feature-gates=ClusterTrustBundleProjection=true",
			want: []tc.Finding{tc.Error(ka.Conflict, "max-pods")},
		},
		{
			name: "no pods, once the cache is mended", version: "1.33",
			line: "--kubeconfig=/k --max-pods=0 --feature-gates=ClusterTrustBundleProjection=true",
		},
		{
			name: "no burst, and no limit", version: "1.34",
			line: "--kubeconfig=/k --kube-api-burst=0 --kube-api-qps=0",
		},
		{
			name: "manifests that are never read", version: "1.34",
			line: "--pod-manifest-path=/a --file-check-frequency=0s",
			want: []tc.Finding{tc.Error(ka.Conflict, "file-check-frequency")},
		},
		{
			name: "system cgroups with no root", version: "1.34",
			line: "--system-cgroups=/s",
			want: []tc.Finding{tc.Error(ka.Conflict, "system-cgroups")},
		},
		{
			name: "system cgroups at the root", version: "1.34",
			line: "--system-cgroups=/ --cgroup-root=/",
			want: []tc.Finding{tc.Error(ka.InvalidValue, "system-cgroups")},
		},
		{
			name: "a slice with an empty part", version: "1.34",
			line: "--cgroup-driver=systemd --cgroup-root=/a/",
			want: []tc.Finding{tc.Error(ka.Conflict, "cgroup-root")},
		},
		{
			name: "reserved CPUs and a reserved cgroup", version: "1.34",
			line: "--reserved-cpus=0 --kube-reserved-cgroup=/k",
			want: []tc.Finding{tc.Error(ka.Conflict, "kube-reserved-cgroup")},
		},
		{
			name: "rotation with its gate off", version: "1.34",
			line: "--rotate-server-certificates --feature-gates=RotateKubeletServerCertificate=false",
			want: []tc.Finding{tc.Error(ka.NeedsGate, "rotate-server-certificates")},
		},
		{
			name: "the provider's own taint", version: "1.34",
			line: "--cloud-provider=external --register-with-taints=node.cloudprovider.kubernetes.io/uninitialized=true:NoSchedule",
			want: []tc.Finding{
				tc.Error(ka.Conflict, "register-with-taints", "node.cloudprovider.kubernetes.io/uninitialized"),
			},
		},
		{
			name: "that taint with no Node", version: "1.34",
			line: "--cloud-provider=external --register-node=false --register-with-taints=node.cloudprovider.kubernetes.io/uninitialized:NoSchedule",
		},
		{
			name: "a pair with an external provider, and its gate off", version: "1.29",
			line: "--cloud-provider=external --node-ip=10.0.0.1,fd00::1 --feature-gates=CloudDualStackNodeIPs=false",
			want: []tc.Finding{tc.Warning(ka.GoingAway, "feature-gates", "CloudDualStackNodeIPs"), tc.Error(ka.NeedsGate, "node-ip")},
		},
		{
			name: "a pair with a built-in provider", version: "1.29",
			line: "--cloud-provider=gce --node-ip=10.0.0.1,fd00::1",
			want: []tc.Finding{tc.Error(ka.Conflict, "node-ip")},
		},
		{
			name: "a second taints flag changes a value", version: "1.34",
			line: "--register-with-taints=a=1:NoSchedule --register-with-taints=a=2:NoSchedule",
			want: []tc.Finding{tc.Warning(ka.Dropped, "register-with-taints", "a")},
		},
	})
}

func TestManagers(t *testing.T) {
	runVerdicts(t, []verdict{
		{
			name: "static with nothing reserved", version: "1.34",
			line: "--cpu-manager-policy=static",
			want: []tc.Finding{tc.Error(ka.Conflict, "cpu-manager-policy")},
		},
		{
			name: "static with a little reserved", version: "1.34",
			line: "--cpu-manager-policy=static --system-reserved=cpu=1m",
		},
		{
			name: "options with no policy", version: "1.34",
			line: "--cpu-manager-policy-options=full-pcpus-only=true",
			want: []tc.Finding{tc.Error(ka.Conflict, "cpu-manager-policy-options")},
		},
		{
			name: "an option before its release", version: "1.31",
			line: "--cpu-manager-policy=static --reserved-cpus=0 --cpu-manager-policy-options=strict-cpu-reservation=true",
			want: []tc.Finding{tc.Error(ka.InvalidKey, "cpu-manager-policy-options", "strict-cpu-reservation")},
		},
		{
			name: "an alpha option", version: "1.32",
			line: "--cpu-manager-policy=static --reserved-cpus=0 --cpu-manager-policy-options=strict-cpu-reservation=true",
			want: []tc.Finding{tc.Error(ka.NeedsGate, "cpu-manager-policy-options", "strict-cpu-reservation")},
		},
		{
			name: "a beta option", version: "1.33",
			line: "--cpu-manager-policy=static --reserved-cpus=0 --cpu-manager-policy-options=strict-cpu-reservation=true",
		},
		{
			name: "a beta option with its gate off", version: "1.33",
			line: "--cpu-manager-policy=static --reserved-cpus=0 --cpu-manager-policy-options=strict-cpu-reservation=true --feature-gates=CPUManagerPolicyBetaOptions=false",
			want: []tc.Finding{tc.Error(ka.NeedsGate, "cpu-manager-policy-options", "strict-cpu-reservation")},
		},
		{
			name: "options that exclude each other", version: "1.36",
			line: "--cpu-manager-policy=static --reserved-cpus=0 --cpu-manager-policy-options=distribute-cpus-across-numa=1 --cpu-manager-policy-options=prefer-align-cpus-by-uncorecache=1",
			want: []tc.Finding{tc.Error(ka.Conflict, "cpu-manager-policy-options", "distribute-cpus-across-numa")},
		},
		{
			name: "an option that excludes a topology policy", version: "1.34",
			line: "--cpu-manager-policy=static --reserved-cpus=0 --cpu-manager-policy-options=align-by-socket=true --topology-manager-policy=single-numa-node --feature-gates=CPUManagerPolicyAlphaOptions=true",
			want: []tc.Finding{tc.Error(ka.Conflict, "cpu-manager-policy-options", "align-by-socket")},
		},
		{
			name: "topology options with their gate off", version: "1.30",
			line: "--topology-manager-policy=restricted --topology-manager-policy-options=prefer-closest-numa-nodes=true --feature-gates=TopologyManagerPolicyOptions=false",
			want: []tc.Finding{
				tc.Warning(ka.GoingAway, "feature-gates", "TopologyManagerPolicyOptions"),
				tc.Error(ka.NeedsGate, "topology-manager-policy-options"),
			},
		},
		{
			name: "topology options with no policy", version: "1.34",
			line: "--topology-manager-policy-options=a=b",
			want: []tc.Finding{tc.Warning(ka.Unused, "topology-manager-policy-options")},
		},
		{
			name: "no topology option before lists", version: "1.30",
			line: "--topology-manager-policy-options=",
			want: []tc.Finding{tc.Error(ka.InvalidValue, "topology-manager-policy-options")},
		},
		{
			name: "a comma before lists", version: "1.30",
			line: "--topology-manager-policy=restricted --topology-manager-policy-options=prefer-closest-numa-nodes=true,",
			want: []tc.Finding{tc.Error(ka.InvalidValue, "topology-manager-policy-options")},
		},
		{
			name: "a comma after", version: "1.31",
			line: "--topology-manager-policy=restricted --topology-manager-policy-options=prefer-closest-numa-nodes=true,",
		},
		{
			name: "too few NUMA nodes", version: "1.34",
			line: "--topology-manager-policy=restricted --topology-manager-policy-options=max-allowable-numa-nodes=7",
			want: []tc.Finding{tc.Error(ka.InvalidValue, "topology-manager-policy-options", "max-allowable-numa-nodes")},
		},
		{
			name: "memory that adds up", version: "1.34",
			line: "--memory-manager-policy=Static --reserved-memory=0:memory=3Mi --kube-reserved=memory=1Mi --system-reserved=memory=1Mi --eviction-minimum-reclaim= --eviction-hard=memory.available<1Mi,nodefs.available<0%,imagefs.available<0%,nodefs.inodesFree<0%",
		},
		{
			name: "a threshold that is ignored", version: "1.34",
			line: "--memory-manager-policy=Static --kube-reserved=memory=3Mi --reserved-memory=0:memory=3Mi --experimental-allocatable-ignore-eviction --eviction-hard=memory.available<1Mi",
			want: []tc.Finding{tc.Warning(ka.DefaultsChanged, "eviction-hard")},
		},
		{
			name: "huge pages, which nothing can match", version: "1.34",
			line: "--memory-manager-policy=Static --kube-reserved=memory=7Mi --reserved-memory=0:memory=5Mi,hugepages-2Mi=2Mi",
			want: []tc.Finding{tc.Error(ka.Conflict, "reserved-memory"), tc.Error(ka.Conflict, "reserved-memory")},
		},
		{
			name: "memory that does not", version: "1.34",
			line: "--memory-manager-policy=Static --reserved-memory=0:memory=3Mi --kube-reserved=memory=2Mi",
			want: []tc.Finding{tc.Error(ka.Conflict, "reserved-memory")},
		},
		{
			name: "no memory on any NUMA node", version: "1.34",
			line: "--memory-manager-policy=Static",
			want: []tc.Finding{tc.Error(ka.Conflict, "memory-manager-policy")},
		},
	})
}

func TestWindows(t *testing.T) {
	runVerdicts(t, []verdict{
		{
			name: "its flag on Linux", version: "1.34",
			line: "--windows-service",
			want: []tc.Finding{tc.Error(ka.UnknownFlag, "windows-service")},
		},
		{
			name: "none of Linux's rules", version: "1.34", windows: true,
			line: "--windows-service --container-runtime-endpoint=npipe://./pipe/c --cpu-manager-policy=static --root-dir=C:/k",
		},
		{
			name: "Linux's flag, and a bad priority", version: "1.34", windows: true,
			line: "--housekeeping-interval=1s --windows-priorityclass=HIGH",
			want: []tc.Finding{
				tc.Error(ka.UnknownFlag, "housekeeping-interval"),
				tc.Error(ka.InvalidValue, "windows-priorityclass"),
			},
		},
		{
			name: "its managers behind their gate", version: "1.34", windows: true,
			line: "--memory-manager-policy=Static --feature-gates=WindowsCPUAndMemoryAffinity=true",
			want: []tc.Finding{tc.Error(ka.InvalidValue, "memory-manager-policy")},
		},
	})
}
