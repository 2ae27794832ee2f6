package realkubelet_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
)

// byType holds good, boundary and bad values for every flag of a type.
var byType = map[string][]string{
	"bool":     {"true", "false", "yes"},
	"int32":    {"-1", "0", "1", "0x10", "2147483648"},
	"int":      {"-1", "0", "9223372036854775807", "1.5"},
	"Level":    {"0", "010", "-1", "0x1"},
	"duration": {"-1s", "0s", "1.5m", "10"},
	"quantity": {"0", "1Ki", "1KB"},
	"ip":       {"", "127.0.0.1", "127.0.0.01", "::", "localhost"},
	"string":   {"", "/run/x"},
}

// byName holds further values. Those of a flag whose type is a string or a list replace its type's.
var byName = map[string][]string{
	"allowed-unsafe-sysctls": {"", "net.*", `"net.*",kernel.shm*`, "net/ipv4/ip_forward", "net*", "kernel.*", "kernel.sem*", "kernel.shmm*",
		"kernel.msgmax", "fs.mqueue.*", "user.*", "kernel.domainname", "vm.swappiness", "*", "net.*,"},
	"authorization-mode":         {"AlwaysAllow", "Webhook", "webhook", ""},
	"cgroup-driver":              {"cgroupfs", "system", ""},
	"cloud-provider":             {"", "external", "aws", "nimbus"},
	"cluster-dns":                {"", "10.0.0.10,fd00::a", `"10.0.0.10"`, "10.0.0.300", `10."0`},
	"container-log-max-files":    {"2"},
	"container-log-max-size":     {"10Mi", "0", "-1", "0.5", "1.5Gi", "10MB", ""},
	"container-runtime-endpoint": {"", "/run/cri.sock", "unix:///run/cri.sock", "tcp://127.0.0.1:1", "npipe://x"},
	"cpu-cfs-quota-period":       {"100ms", "0.1s", "1ms", "999us", "1s", "1001ms"},
	"cpu-manager-policy":         {"none", "static", "None", ""},
	"cpu-manager-policy-options": {"", "full-pcpus-only=true", "x"},
	"enforce-node-allocatable":   {"", "pods", "none", "none,pods", "none,none", "pods,pods", "kube-reserved", "system-reserved-compressible", "all", "pods,"},
	"eviction-hard": {"", "memory.available<1Mi", " memory.available < 1% ,", "memory.available<0", "memory.available<0%", "nodefs.available<100%",
		"pid.available<101%", "pid.available<-1%", "containerfs.inodesFree<1", "allocatableMemory.available<1Mi", "memory<1Mi", "memory.available=1Mi"},
	"eviction-minimum-reclaim":        {"", "memory.available=0", "memory.available=0%", "nodefs.available=200%", "memory.available=-1", "memory=1"},
	"eviction-soft":                   {"", "memory.available<1Mi", "memory.available<0%"},
	"eviction-soft-grace-period":      {"", "memory.available=0s", "memory.available=-1s", "memory.available=1", "memory=1s"},
	"feature-gates":                   {"", "AllAlpha=false", "AllBeta=true", "NoSuchGate=true", "NodeSwap", "NodeSwap=yes", "KubeletCredentialProviders=true"},
	"hairpin-mode":                    {"none", "hairpin-veth", "promiscuous-bridge", "veth", ""},
	"healthz-port":                    {"65535", "65536"},
	"hostname-override":               {"Node-B.example", " ", "node_b"},
	"image-gc-high-threshold":         {"80", "81", "100", "101"},
	"image-gc-low-threshold":          {"84", "85", "101"},
	"image-service-endpoint":          {"", "unix:///run/cri.sock", "tcp://127.0.0.1:1"},
	"iptables-drop-bit":               {"31", "32"},
	"iptables-masquerade-bit":         {"31", "32"},
	"kube-api-content-type":           {"application/json", ""},
	"kube-reserved":                   {"", "cpu=100m,memory=1Mi,ephemeral-storage=0,pid=10", "cpu=-1", "cpu=", "gpu=1", "cpu"},
	"logging-format":                  {"text", "json", "JSON", ""},
	"manifest-url":                    {"", "http://127.0.0.1:1/pods"},
	"manifest-url-header":             {"", "A:b,A:c, B : d", "A"},
	"memory-manager-policy":           {"None", "Static", "BestEffort", "none"},
	"node-ip":                         {"", "192.0.2.1", "::", "192.0.2.1, 2001:db8::1", "192.0.2.1,192.0.2.2", "0.0.0.0,2001:db8::1", "node"},
	"node-labels":                     {"", "a=b, c", "node.kubernetes.io/a=b", "x.kubelet.kubernetes.io/a=", "kubernetes.io/role=a", "a.k8s.io/b=c", "notk8s.io/a=b", "a=b c"},
	"node-status-max-images":          {"-2"},
	"oom-score-adj":                   {"-1001", "-1000", "1000", "1001"},
	"port":                            {"65535", "65536"},
	"qos-reserved":                    {"", "memory=50%", "memory=101%", "memory=50", "cpu=50%"},
	"read-only-port":                  {"65535", "65536"},
	"register-with-taints":            {"", "a=b:NoSchedule,a:NoExecute", "a=b", "a:NoSchedule,a:NoSchedule"},
	"reserved-cpus":                   {"", "0", "0-0", "1-0", "0,", "a"},
	"reserved-memory":                 {"", "0:memory=1Mi,hugepages-2Mi=2Mi;1:memory=1Mi", "0:memory=0", "0:memory=1Mi;0:memory=1Mi", "0:cpu=1", "memory=1Mi"},
	"system-reserved":                 {"", "memory=1Mi", "memory=1MB", "hugepages-2Mi=2Mi"},
	"tls-cipher-suites":               {"", "TLS_AES_128_GCM_SHA256,TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256", "TLS_NONE"},
	"tls-min-version":                 {"", "VersionTLS10", "VersionTLS13", "1.3"},
	"topology-manager-policy":         {"none", "best-effort", "restricted", "single-numa-node", "strict", ""},
	"topology-manager-policy-options": {"", "prefer-closest-numa-nodes=true", "unknown=1", "x"},
	"topology-manager-scope":          {"container", "pod", "node", ""},
	"version":                         {"raw"},
	"vmodule":                         {"", "a*=2,,b=010", "a", "a=-1", "=1"},
}

// together holds flags that a rule ties to each other.
var together = []string{
	"--cpu-manager-policy=static --reserved-cpus=0",
	"--cpu-manager-policy=static --kube-reserved=cpu=100m",
	"--cpu-manager-policy=static --system-reserved=cpu=0",
	"--cpu-manager-policy=static --reserved-cpus=0 --cpu-manager-policy-options=full-pcpus-only=yes",
	"--cpu-manager-policy=static --reserved-cpus=0 --cpu-manager-policy-options=full-pcpus-only=false,align-by-socket=false",
	"--cpu-manager-policy=static --reserved-cpus=0 --cpu-manager-policy-options=full-pcpus-only=false --feature-gates=CPUManagerPolicyOptions=false",
	"--cpu-manager-policy=static --reserved-cpus=0 --feature-gates=CPUManagerPolicyAlphaOptions=true --cpu-manager-policy-options=align-by-socket=true --topology-manager-policy=single-numa-node",
	"--cpu-manager-policy=static --reserved-cpus=0 --feature-gates=CPUManagerPolicyAlphaOptions=true --cpu-manager-policy-options=distribute-cpus-across-cores=true --cpu-manager-policy-options=full-pcpus-only=true",
	"--cpu-manager-policy=static --reserved-cpus=0 --feature-gates=CPUManagerPolicyAlphaOptions=true --cpu-manager-policy-options=distribute-cpus-across-numa=true --cpu-manager-policy-options=prefer-align-cpus-by-uncorecache=true",
	"--topology-manager-policy=best-effort --topology-manager-policy-options=max-allowable-numa-nodes=7",
	"--topology-manager-policy=best-effort --topology-manager-policy-options=unknown=1",
	"--topology-manager-policy=best-effort --topology-manager-policy-options=prefer-closest-numa-nodes=true,",
	"--topology-manager-policy-options= --feature-gates=TopologyManagerPolicyOptions=false",
	"--memory-manager-policy=Static --reserved-memory=0:memory=1Mi --kube-reserved=memory=1Mi",
	"--memory-manager-policy=Static --reserved-memory=0:memory=101Mi --kube-reserved=memory=1Mi",
	"--memory-manager-policy=Static --reserved-memory=0:memory=3Mi --kube-reserved=memory=1Mi --system-reserved=memory=1Mi --eviction-hard=memory.available<1Mi",
	"--memory-manager-policy=Static --reserved-memory=0:memory=1Mi --kube-reserved=memory=1Mi --eviction-hard=memory.available<1Mi --experimental-allocatable-ignore-eviction",
	"--memory-manager-policy=Static --reserved-memory=0:memory=1Mi,hugepages-2Mi=2Mi --kube-reserved=memory=1Mi",
	"--memory-manager-policy=other --feature-gates=MemoryManager=false",
	"--eviction-soft=memory.available<1Mi --eviction-soft-grace-period=memory.available=1m",
	"--eviction-soft=memory.available<1Mi --eviction-soft-grace-period=nodefs.available=1m",
	"--image-gc-high-threshold=50 --image-gc-low-threshold=49",
	"--cpu-cfs-quota-period=1ms --feature-gates=CustomCPUCFSQuotaPeriod=true",
	"--cpu-cfs-quota-period=2s --feature-gates=CustomCPUCFSQuotaPeriod=true",
	"--cpu-cfs-quota-period=1ms --feature-gates=CustomCPUCFSQuotaPeriod=false",
	"--logging-format=json --vmodule=a=1",
	"--logging-format=json --feature-gates=LoggingBetaOptions=false",
	"--log-json-split-stream --log-json-info-buffer-size=1Ki --feature-gates=LoggingAlphaOptions=true",
	"--rotate-server-certificates --feature-gates=RotateKubeletServerCertificate=false",
	"--exit-on-lock-contention --lock-file=/run/lock",
	"--system-cgroups=/system --cgroup-root=/",
	"--reserved-cpus=0 --kube-reserved-cgroup=/kube",
	"--cgroups-per-qos=false --enforce-node-allocatable=",
	"--cgroups-per-qos=false --enforce-node-allocatable=none",
	"--enforce-node-allocatable=kube-reserved --kube-reserved-cgroup=/kube --kube-reserved=cpu=1",
	"--enforce-node-allocatable=kube-reserved,kube-reserved-compressible --kube-reserved-cgroup=/kube",
	"--kubeconfig= --authorization-mode=Webhook",
	"--kubeconfig= --authentication-token-webhook",
	"--kubeconfig= --kube-api-burst=0",
	"--kube-api-qps=0 --kube-api-burst=0",
	"--cloud-provider=external --node-ip=192.0.2.1,2001:db8::1",
	"--cloud-provider=external --node-ip=192.0.2.1,2001:db8::1 --feature-gates=CloudDualStackNodeIPs=false",
	"--pod-manifest-path=/run/pods --file-check-frequency=0s",
	"--manifest-url=http://127.0.0.1:1/pods --http-check-frequency=0s",
	"--tls-cert-file=/run/pki/kubelet.crt --tls-private-key-file=/run/pki/kubelet.key",
	"--tls-cert-file=/run/pki/kubelet.crt",
	"--tls-private-key-file=/run/pki/kubelet.key",
	"--tls-cert-file=/run/pki/kubelet.crt --enable-server=false",
	"--tls-cert-file=/run/pki/kubelet.crt --rotate-server-certificates",
	"--port=10300 --read-only-port=10300",
	"--address=127.0.0.1 --address=",
	"--reserved-memory= --reserved-memory=0:memory=1Mi",
	"--reserved-memory=0:memory=1Mi --reserved-memory=1:memory=1Mi",
	"--feature-gates=AllAlpha=true,AllBeta=false",
	"--feature-gates=KubeletCrashLoopBackOffMax=true --config=/run/empty.yaml",
	"--feature-gates=KubeletCrashLoopBackOffMax=false --config=/run/empty.yaml",
	"--feature-gates=KubeletEnsureSecretPulledImages=true --config=/run/empty.yaml",
	"--feature-gates=KubeletEnsureSecretPulledImages=false --config=/run/empty.yaml",
	"--tls-cipher-suites=TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384",
	"--tls-cipher-suites=TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384,TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256",
	"--tls-cipher-suites=TLS_AES_128_GCM_SHA256 --tls-min-version=VersionTLS13",
	"--tls-cipher-suites=TLS_AES_128_GCM_SHA256 --enable-server=false",
	"--healthz-port=10250",
	"--healthz-port=10250 --address=127.0.0.2",
	"--healthz-port=10250 --enable-server=false",
	"--port=10248 --address=127.0.0.2 --healthz-bind-address=::",
	"--address=fe80::1",
	"--address=fe80::1 --enable-server=false --read-only-port=0",
	"--root-dir=kubelet",
	"--root-dir=/run/" + strings.Repeat("a", 77),
	"--root-dir=/run/" + strings.Repeat("a", 90),
	"--container-runtime-endpoint=unix://run/cri.sock",
	"--image-service-endpoint=unix://cri.sock",
	"--max-pods=0 --feature-gates=ClusterTrustBundleProjection=true",
	"--help=false --config=/run/empty.yaml",
	"-v2 --max_pods 5 --",
	"-vmodule=a=1",
}

func valuesOf(s kubelet.Setting) []string {
	own := byName[s.FlagName()]
	if own != nil && s.FlagType() == "string" {
		return own
	}
	return slices.Concat(byType[s.FlagType()], own)
}

// samples returns the command lines to try on a release.
func samples(release int) [][]string {
	var singles, list [][]string
	for s := range kubelet.WithFlags() {
		prefix := "--" + s.FlagName() + "="
		switch last := s.FlagSpan().Until; {
		case s.Flag(release) != nil:
			for _, value := range valuesOf(s) {
				singles = append(singles, []string{prefix + value})
			}
		case last >= kubelet.Oldest:
			list = append(list, []string{prefix + s.Flag(last).Default})
		}
	}
	for _, line := range together {
		list = append(list, strings.Fields(line))
	}
	for _, gates := range []string{"AlphaOptions=false", "AlphaOptions=true", "BetaOptions=false"} {
		for _, name := range []string{"align-by-socket", "distribute-cpus-across-cores", "distribute-cpus-across-numa", "full-pcpus-only",
			"prefer-align-cpus-by-uncorecache", "strict-cpu-reservation"} {
			list = append(list, []string{"--cpu-manager-policy=static", "--reserved-cpus=0",
				"--cpu-manager-policy-options=" + name + "=false", "--feature-gates=CPUManagerPolicy" + gates})
		}
		for _, option := range []string{"max-allowable-numa-nodes=8", "prefer-closest-numa-nodes=false"} {
			list = append(list, []string{"--topology-manager-policy=best-effort",
				"--topology-manager-policy-options=" + option, "--feature-gates=TopologyManagerPolicy" + gates})
		}
	}
	random := rand.New(rand.NewPCG(1, uint64(release)))
	pairable := slices.DeleteFunc(slices.Clone(singles), earlyOnly)
	for range 60 {
		list = append(list, slices.Concat(pairable[random.IntN(len(pairable))], pairable[random.IntN(len(pairable))]))
	}
	return append(singles, list...)
}

// slips returns each valid value of byName as a hand or a template may get it wrong.
func slips(release int) [][]string {
	var list [][]string
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		prefix := "--" + name + "="
		isValid := func(value string) bool {
			set, _ := flags.Parse([]string{prefix + value})
			return value != "" && set.Check(flags.Target{Version: kubelet.ReleaseName(release), Partial: true}).Err() == nil
		}
		i := slices.IndexFunc(byName[name], isValid)
		if i < 0 {
			continue
		}
		v := byName[name][i]
		for _, slip := range []string{
			v + ",", "," + v, v + "," + v, v + ", " + v, v + " ", " " + v, v + "\r", v + "\n", v + "-", v + ";",
			`"` + v + `"`, "'" + v + "'", "[" + v + "]", strings.ToUpper(v),
		} {
			list = append(list, []string{prefix + slip})
		}
	}
	return list
}

// gateSamples turns each gate of a release away from its default, and names each that it just lacks.
func gateSamples(release int) [][]string {
	var list [][]string
	for _, g := range kubelet.Gates {
		stage := g.At(release)
		if stage != kubelet.Absent || g.At(release-1) != kubelet.Absent || g.At(min(release+1, kubelet.Newest)) != kubelet.Absent {
			list = append(list, []string{"--feature-gates=" + g.Name + "=" + strconv.FormatBool(!stage.On())})
		}
	}
	return list
}
