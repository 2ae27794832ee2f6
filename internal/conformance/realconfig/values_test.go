package realconfig

import "github.com/kubeletargs/kubeletargs/internal/kubelet"

// A pool holds values for a field, in YAML's flow style. The usual ones are valid
// alone on most releases; the odd ones are refused, or are at a limit.
type pool struct{ usual, odd []string }

// byType holds the values of each field that byField does not name.
var byType = map[kubelet.FieldType]pool{
	"bool":     {usual: []string{"true", "false", "yes", "Off"}, odd: []string{`"true"`, "1", "[]"}},
	"int32":    {usual: []string{"0", "7", "20", "0x10", "010", "1e1", "12.0"}, odd: []string{"-1", `"7"`, "1.5", "2147483648"}},
	"int64":    {usual: []string{"0", "4096", "1_000_000"}, odd: []string{"-1", "-7", "true"}},
	"string":   {usual: []string{`""`, "/a", "b"}, odd: []string{"5", "no", "{}"}},
	"Duration": {usual: []string{"0s", "90s", "1.5h", `"0"`}, odd: []string{"0", "5", "5 m", `""`}},
	"Quantity": {usual: []string{"0", `"0"`}, odd: []string{"1024Ki", "5", "lots"}},
}

var (
	thresholds = pool{
		usual: []string{"{}", "{memory.available: 200Mi}", "{nodefs.available: 5%, pid.available: 1k}", "{memory.available: 0%}"},
		odd:   []string{"{memory.available: 5}", "{memory.available: null}", "[a]"},
	}
	reservations = pool{
		usual: []string{"{}", "{cpu: 100m}", `{memory: 1Gi, cpu: "1"}`, `{pid: "100"}`},
		odd:   []string{"{cpu: 1}", "{pid: null}"},
	}
	ports     = pool{usual: []string{"0", "10260", "10261"}, odd: []string{"-1", "65536"}}
	percents  = pool{usual: []string{"0", "60", "82", "90"}, odd: []string{"101", "-1"}}
	bits      = pool{usual: []string{"0", "31"}, odd: []string{"32", "-1"}}
	addresses = pool{usual: []string{`""`, "127.0.0.1", `"::"`}}
	cgroups   = pool{usual: []string{`""`, "/a.slice"}}
	graces    = pool{usual: []string{"0s", "10s", "30s"}, odd: []string{"500ms", "-1s"}}
	endpoints = pool{usual: []string{`""`, "unix:///run/cri.sock"}}
)

var byField = map[kubelet.Setting]pool{
	kubelet.Address:                                   addresses,
	kubelet.AllowedUnsafeSysctls:                      {usual: []string{"[]", "[net.*]", "[kernel.shm*, kernel.sem]"}, odd: []string{"net.*", "[1]"}},
	kubelet.AuthorizationMode:                         {usual: []string{`""`, "Webhook", "AlwaysAllow"}},
	kubelet.CgroupDriver:                              {usual: []string{`""`, "systemd", "cgroupfs"}},
	kubelet.CgroupRoot:                                {usual: []string{`""`, "/"}},
	kubelet.ClientCAFile:                              {usual: []string{`""`, "pki/kubelet.crt", "/run/pki/kubelet.crt"}},
	kubelet.ClusterDNS:                                {usual: []string{"[]", "[10.0.0.10]", "[10.0.0.11, 10.0.0.10]"}, odd: []string{"10.0.0.10"}},
	kubelet.ClusterDomain:                             {usual: []string{`""`, "cluster.local", "2026-01-02"}},
	kubelet.ConfigMapAndSecretChangeDetectionStrategy: {usual: []string{`""`, "Get", "Cache"}},
	kubelet.ContainerLogMaxFiles:                      {usual: []string{"2", "9"}, odd: []string{"1", "0"}},
	kubelet.ContainerLogMaxSize:                       {usual: []string{`""`, "50Mi"}, odd: []string{"50"}},
	kubelet.ContainerLogMaxWorkers:                    {usual: []string{"1", "4"}, odd: []string{"0"}},
	kubelet.ContainerLogMonitorInterval:               {usual: []string{"3s", "1m"}, odd: []string{"2999ms", "0s"}},
	kubelet.ContainerRuntimeEndpoint:                  endpoints,
	kubelet.CPUCFSQuotaPeriod:                         {usual: []string{"100ms", "0.1s"}, odd: []string{"50ms", "0s", "2s"}},
	kubelet.CPUManagerPolicy:                          {usual: []string{`""`, "none", "static"}},
	kubelet.CPUManagerPolicyOptions:                   {usual: []string{"{}", `{full-pcpus-only: "true"}`}, odd: []string{"{full-pcpus-only: true}"}},
	kubelet.CrashLoopBackOffMaxContainerRestartPeriod: {usual: []string{"1s", "300s"}, odd: []string{"999ms", "301s", "300000900us", "0s"}},
	kubelet.DefaultPodSysctls: {
		usual: []string{"{}", `{net.core.somaxconn: "1024"}`},
		odd:   []string{`{vm.swappiness: "1"}`, `{net.*: "1"}`, `{net.a: "1", net/a: "2"}`, `{Net.a: "1"}`},
	},
	kubelet.EnforceNodeAllocatable:  {usual: []string{"[]", "[pods]", "[none]"}, odd: []string{"[pods, kube-reserved]", "[pod]", `[""]`, "[pods, pods]"}},
	kubelet.EvictionHard:            thresholds,
	kubelet.EvictionMinimumReclaim:  thresholds,
	kubelet.EvictionSoft:            thresholds,
	kubelet.EvictionSoftGracePeriod: {usual: []string{"{}", "{memory.available: 1m}", "{nodefs.available: 90s, pid.available: 1s}"}},
	kubelet.FeatureGates: {
		usual: []string{"{}", "{MemoryQoS: true}", "{MemoryQoS: false, GracefulNodeShutdown: true}", "{KubeletInUserNamespace: on}"},
		odd: []string{
			"{Nonsense: true}", "{DisableCloudProviders: true}", "{KubeletTracing: false}", "{NodeSwap: false}", "{AllAlpha: true}",
			"{KubeletCrashLoopBackOffMax: true}", "{KubeletCrashLoopBackOffMax: false}", "{KubeletEnsureSecretPulledImages: true}",
			"{KubeletEnsureSecretPulledImages: false}", "{GracefulNodeShutdown: false}", "{NodeLogQuery: true}",
			"{GracefulNodeShutdownBasedOnPodPriority: false}", "{DefaultPodSysctls: true}", "{ImageMaximumGCAge: true}",
			`{MemoryQoS: "true"}`, "{MemoryQoS: null}",
		},
	},
	kubelet.HairpinMode:        {usual: []string{`""`, "none", "hairpin-veth"}, odd: []string{"veth"}},
	kubelet.HealthzBindAddress: addresses,
	// Where healthz shares a port, whether kubelet exits depends on which server binds first.
	kubelet.HealthzPort:                            {usual: []string{"0", "10262"}, odd: ports.odd},
	kubelet.ImageGCHighThreshold:                   percents,
	kubelet.ImageGCLowThreshold:                    percents,
	kubelet.ImageMaximumGCAge:                      {usual: []string{"0s", "24h"}, odd: []string{"2m", "-1h"}},
	kubelet.ImagePullCredentialsVerificationPolicy: {usual: []string{`""`, "NeverVerifyAllowlistedImages", "AlwaysVerify"}, odd: []string{"Never"}},
	kubelet.ImageServiceEndpoint:                   endpoints,
	kubelet.IptablesDropBit:                        bits,
	kubelet.IptablesMasqueradeBit:                  bits,
	kubelet.KubeAPIContentType:                     {usual: []string{`""`, "application/json"}},
	kubelet.KubeReserved:                           reservations,
	kubelet.KubeReservedCgroup:                     cgroups,
	kubelet.KubeletCgroups:                         cgroups,
	kubelet.LogFlushFrequency:                      {usual: []string{"0", "0s", "2s", "3000000000"}, odd: []string{"1.5", "soon"}},
	kubelet.LoggingFormat:                          {usual: []string{`""`, "text"}, odd: []string{"plain"}},
	kubelet.ManifestURL:                            {usual: []string{`""`, "http://127.0.0.1:9/pods"}},
	kubelet.ManifestURLHeader:                      {usual: []string{"{}", "{X-A: [b, c]}", "{X-B: [d]}"}, odd: []string{"{X-A: b}"}},
	kubelet.MaxOpenFiles:                           {usual: []string{"0", "4096"}, odd: []string{"-1"}},
	kubelet.MaxParallelImagePulls:                  {usual: []string{"1", "3"}, odd: []string{"0"}},
	kubelet.MemoryManagerPolicy:                    {usual: []string{`""`, "None"}},
	kubelet.MemoryReservationPolicy:                {usual: []string{`""`, "None", "TieredReservation"}, odd: []string{"none"}},
	kubelet.MemorySwapSwapBehavior:                 {usual: []string{`""`, "LimitedSwap", "NoSwap"}, odd: []string{"UnlimitedSwap", "limited"}},
	kubelet.MemoryThrottlingFactor:                 {usual: []string{"0.9", ".8", "1"}, odd: []string{"0", "1.1", `"0.9"`}},
	kubelet.OOMScoreAdj:                            {usual: []string{"0", "-500"}, odd: []string{"1001"}},
	kubelet.PodCIDR:                                {usual: []string{`""`, "10.1.0.0/24"}},
	kubelet.PodLogsDir:                             {usual: []string{`""`, "/var/log/p", "logs"}, odd: []string{"/var/log/p/", "/var//log", "/var/lög"}},
	kubelet.Port:                                   ports,
	kubelet.PreloadedImagesVerificationAllowlist: {
		usual: []string{"[]", "[example.com/a]", "[example.com/*, pause]"},
		odd:   []string{`["example.com/a:1"]`, `["*"]`, "[/*]", "[a*/b]", `[" a"]`, "[Upper]", `[""]`, `["example.com:5000/a"]`},
	},
	kubelet.QOSReserved:  {usual: []string{"{}", "{memory: 50%}"}},
	kubelet.ReadOnlyPort: ports,
	kubelet.RegisterWithTaints: {
		usual: []string{"[]", "[{key: a, value: b, effect: NoSchedule}]", "[{key: c, effect: NoExecute}, {key: a, effect: NoSchedule}]"},
		odd: []string{
			"[a=b:NoSchedule]", "[{key: a, effect: NO_SCHEDULE}]", "[{key: a, value: true, effect: NoSchedule}]", "[{key: a}]",
			"[{key: a, Value: b, effect: NoSchedule}]", `[{key: a, effect: NoSchedule, timeAdded: "2026-01-02T00:00:00Z"}]`,
			"[{key: a, operator: Exists, effect: NoSchedule}]", `[{key: "a,b", effect: NoSchedule}]`,
		},
	},
	kubelet.ReservedCPUs: {usual: []string{`""`, `"0"`, "0-1"}, odd: []string{"0", "1-0"}},
	kubelet.ReservedMemory: {
		usual: []string{"[]", "[{numaNode: 0, limits: {memory: 1024Mi}}]", "[{numaNode: 1, limits: {hugepages-2Mi: 4194304}}]"},
		odd:   []string{"[{limits: {cpu: 1}}]", "[{limits: {memory: 0}}]", "[{limits: {memory: 1Gi}}, {limits: {memory: 2Gi}}]"},
	},
	kubelet.Runonce:                     {usual: []string{"false"}, odd: []string{"true"}},
	kubelet.ShowHiddenMetricsForVersion: {usual: []string{`""`}, odd: []string{`"1.30"`, `"1.33"`, `"1.36"`, "1.33"}},
	kubelet.ShutdownGracePeriod:         graces,
	kubelet.ShutdownGracePeriodByPodPriority: {
		usual: []string{"[]", "[{priority: 10, shutdownGracePeriodSeconds: 30}]", "[{shutdownGracePeriodSeconds: 5}]"},
		odd:   []string{"[{priority: high}]"},
	},
	kubelet.ShutdownGracePeriodCriticalPods: graces,
	kubelet.SingleProcessOOMKill:            {usual: []string{"true"}}, // false depends on the machine's cgroups
	kubelet.SystemCgroups:                   cgroups,
	kubelet.SystemReserved:                  reservations,
	kubelet.SystemReservedCgroup:            cgroups,
	kubelet.TLSCipherSuites: {
		usual: []string{"[]", "[TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256, TLS_AES_128_GCM_SHA256]"}, odd: []string{"[TLS_NONE]"},
	},
	kubelet.TLSCurvePreferences:           {usual: []string{"[]", "[29, 23]"}, odd: []string{"[0]", "[23, 23]", "[9]", "[65536]", "[X25519]"}},
	kubelet.TLSMinVersion:                 {usual: []string{`""`, "VersionTLS12"}, odd: []string{"TLS12"}},
	kubelet.TopologyManagerPolicy:         {usual: []string{`""`, "best-effort"}, odd: []string{"best"}},
	kubelet.TopologyManagerPolicyOptions:  {usual: []string{"{}", `{prefer-closest-numa-nodes: "true"}`}},
	kubelet.TopologyManagerScope:          {usual: []string{`""`, "pod"}, odd: []string{"node"}},
	kubelet.TracingEndpoint:               {usual: []string{"localhost:4317", "unix:///run/otel.sock"}, odd: []string{"http://localhost:4317", `"%zz"`, `""`}},
	kubelet.TracingSamplingRatePerMillion: {usual: []string{"0", "1000000"}, odd: []string{"-1", "1000001"}},
	kubelet.UserNamespacesIDsPerPod:       {usual: []string{"65536", "131072"}, odd: []string{"0", "65537", "4294967296"}},
	kubelet.V:                             {usual: []string{"0", "2"}, odd: []string{"-1", "2147483648"}},
	// Before 1.32 an item inherits the pattern of logConfig, so a verbosity below that one would silence the log.
	kubelet.Vmodule: {usual: []string{"[]", "[{filePattern: pleg*, verbosity: 3}]"}, odd: []string{"[{verbosity: 6}]", "[{filePattern: a=b}]"}},
}

// leftOut holds the fields whose value in kubelet's log, or whose verdict, depends on the machine.
var leftOut = []kubelet.Setting{kubelet.FailCgroupv1, kubelet.TLSCertFile, kubelet.TLSPrivateKeyFile}

// interacting holds the fields that affect others or that merge in ways of their own. Half of all picks are from here.
var interacting = []kubelet.Setting{
	kubelet.AnonymousAuth, kubelet.AuthorizationMode, kubelet.CgroupsPerQOS, kubelet.CrashLoopBackOffMaxContainerRestartPeriod,
	kubelet.EnforceNodeAllocatable, kubelet.EvictionHard, kubelet.FeatureGates, kubelet.ImageGCHighThreshold,
	kubelet.ImageGCLowThreshold, kubelet.ImagePullCredentialsVerificationPolicy, kubelet.KubeReserved,
	kubelet.MaxParallelImagePulls, kubelet.MaxPods, kubelet.MergeDefaultEvictionSettings, kubelet.NodeStatusReportFrequency,
	kubelet.NodeStatusUpdateFrequency, kubelet.PodMaxPIDs, kubelet.PreloadedImagesVerificationAllowlist, kubelet.ReadOnlyPort,
	kubelet.RegisterWithTaints, kubelet.ReservedMemory, kubelet.ResolvConf, kubelet.SerializeImagePulls,
	kubelet.ShutdownGracePeriod, kubelet.ShutdownGracePeriodCriticalPods, kubelet.Vmodule,
}
