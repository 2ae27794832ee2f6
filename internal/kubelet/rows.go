package kubelet

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/kubeletargs/kubeletargs/internal/grammar"
)

// A Row holds what the catalogue cannot say of a setting. Most settings need none.
type Row struct {
	Grammar *grammar.Grammar // if its type says too little
	Secret  bool             // its value may be a credential, and is never shown
	// Unordered says that the order of its list has no effect, though its canonical text keeps that order.
	Unordered bool

	Range     *Range   // of an integer or a duration
	Required  bool     // its value cannot be empty
	Choices   []string // its values, if they are a closed set
	Optional  bool     // beside its Choices, it may be empty
	Unchecked bool     // kubelet does not check its Choices, and takes any other value for the default
	Keys      *Keys    // of a map, if they are a closed set
	Options   []string // the keys of a policy's options in any release, which kubelet checks only under that policy

	Successor string // what took the place of its flag, if that was removed
}

// A Range bounds an integer or a duration, with both ends included.
type Range struct {
	Min, Max int64
	Since    int // the first release that applies it, or 0 for all
}

// Unbounded is the Max of a [Range] that has only a minimum.
const Unbounded = math.MaxInt64

// Keys are the keys that a map may have.
type Keys struct {
	Noun  string // what messages call one
	Names []string
}

// Row returns s's row, which may be empty.
func (s Setting) Row() *Row { return &rows[s] }

// IsReordered reports whether two canonical values differ, but only in an order that has no effect.
func (s Setting) IsReordered(a, b string) bool {
	sorted := func(list string) []string { return slices.Sorted(strings.SplitSeq(list, ",")) }
	return s.Row().Unordered && a != b && slices.Equal(sorted(a), sorted(b))
}

// The ranges are those of ValidateKubeletConfiguration, unless a row says otherwise.
var (
	notNegative = Range{Min: 0, Max: Unbounded}
	positive    = Range{Min: 1, Max: Unbounded}
	percent     = Range{Min: 0, Max: 100}
	portOrOff   = Range{Min: 0, Max: 65535}
	markBit     = Range{Min: 0, Max: 31}

	// These are the signals that eviction.ParseThresholdConfig knows.
	signals = Keys{Noun: "signal", Names: []string{
		"memory.available", "allocatableMemory.available", "nodefs.available", "nodefs.inodesFree",
		"imagefs.available", "imagefs.inodesFree", "containerfs.available", "containerfs.inodesFree", "pid.available",
	}}
	// These are the resources that parseResourceList knows.
	resources = Keys{Noun: "resource", Names: []string{"cpu", "memory", "ephemeral-storage", "pid"}}

	cpuOptions = []string{
		"align-by-socket", "distribute-cpus-across-cores", "distribute-cpus-across-numa", "full-pcpus-only",
		"prefer-align-cpus-by-uncorecache", "strict-cpu-reservation",
	}
	topologyOptions = []string{"max-allowable-numa-nodes", "prefer-closest-numa-nodes"}
)

const runtimesOwn = "the container runtime's own configuration"

var rows = [NumSettings]Row{
	AllowedUnsafeSysctls:         {Grammar: &grammar.Sysctls},
	AuthorizationMode:            {Choices: []string{"AlwaysAllow", "Webhook"}}, // BuildAuthz
	AzureContainerRegistryConfig: {Successor: "--image-credential-provider-config"},
	CgroupDriver:                 {Choices: []string{"cgroupfs", "systemd"}, Unchecked: true},
	ClusterDNS:                   {Grammar: &grammar.Servers},
	CNIBinDir:                    {Successor: runtimesOwn},
	CNICacheDir:                  {Successor: runtimesOwn},
	CNIConfDir:                   {Successor: runtimesOwn},
	ContainerLogMaxFiles:         {Range: &Range{Min: 2, Max: Unbounded, Since: 24}}, // NewContainerLogManager
	ContainerLogMaxSize:          {Grammar: &grammar.ByteCount},
	ContainerRuntimeEndpoint:     {Required: true},
	CPUCFSQuotaPeriod:            {Range: &Range{Min: int64(time.Millisecond), Max: int64(time.Second), Since: 26}},
	CPUManagerPolicyOptions:      {Grammar: &grammar.SingleOptions, Options: cpuOptions},
	DockerEndpoint:               {Successor: "--container-runtime-endpoint"},
	EventBurst:                   {Range: &notNegative},
	EventQPS:                     {Range: &notNegative},
	EvictionHard:                 {Grammar: &grammar.Thresholds, Keys: &signals},
	EvictionMinimumReclaim:       {Grammar: &grammar.Reclaims, Keys: &signals},
	EvictionSoft:                 {Grammar: &grammar.Thresholds, Keys: &signals},
	EvictionSoftGracePeriod:      {Grammar: &grammar.GracePeriods, Keys: &signals},

	ExperimentalBootstrapKubeconfig:     {Successor: "--bootstrap-kubeconfig"},
	ExperimentalKernelMemcgNotification: {Successor: "--kernel-memcg-notification"},

	FeatureGates:                {Grammar: &grammar.Gates},
	GlobalHousekeepingInterval:  {Range: &positive}, // time.NewTicker panics
	HairpinMode:                 {Choices: []string{"promiscuous-bridge", "hairpin-veth", "none"}},
	HealthzPort:                 {Range: &portOrOff},
	ImageGCHighThreshold:        {Range: &percent},
	ImageGCLowThreshold:         {Range: &percent},
	IptablesDropBit:             {Range: &markBit},
	IptablesMasqueradeBit:       {Range: &markBit},
	KubeAPIBurst:                {Range: &notNegative},
	KubeAPIQPS:                  {Range: &notNegative},
	KubeReserved:                {Grammar: &grammar.Reservations, Keys: &resources},
	LogFlushFrequency:           {Range: &Range{Min: 1, Max: Unbounded, Since: 24}}, // time.NewTicker panics
	LoggingFormat:               {Choices: []string{"text", "json"}},
	ManifestURL:                 {Secret: true},
	ManifestURLHeader:           {Grammar: &grammar.Headers, Secret: true},
	MaxOpenFiles:                {Range: &positive}, // with no files left, kubelet cannot open its sockets
	MaxPods:                     {Range: &notNegative},
	MinimumContainerTTLDuration: {Range: &notNegative}, // NewContainerGC
	MinimumImageTTLDuration:     {Range: &Range{Min: 0, Max: Unbounded, Since: 36}},
	NetworkPlugin:               {Successor: runtimesOwn},
	NetworkPluginMTU:            {Successor: runtimesOwn},
	NodeIP:                      {Grammar: &grammar.NodeIPs},
	NodeLabels:                  {Grammar: &grammar.Labels},
	NodeStatusMaxImages:         {Range: &Range{Min: -1, Max: Unbounded}},
	OOMScoreAdj:                 {Range: &Range{Min: -1000, Max: 1000}},
	PodInfraContainerImage:      {Successor: runtimesOwn},
	PodsPerCore:                 {Range: &notNegative},
	Port:                        {Range: &Range{Min: 1, Max: 65535}},
	QOSReserved:                 {Grammar: &grammar.Percentages, Keys: &Keys{Noun: "resource", Names: []string{"memory"}}},
	ReadOnlyPort:                {Range: &portOrOff},
	RegisterSchedulable:         {Successor: "--register-with-taints"},
	RegisterWithTaints:          {Grammar: &grammar.Taints},
	RegistryBurst:               {Range: &notNegative},
	RegistryQPS:                 {Range: &notNegative},
	ReservedCPUs:                {Grammar: &grammar.CPUSet},
	ReservedMemory:              {Grammar: &grammar.ReservedMemory},
	RootDir:                     {Required: true},   // NewMainKubelet
	RuntimeRequestTimeout:       {Range: &positive}, // each call of the runtime would time out
	StorageDriverPassword:       {Secret: true},
	SyncFrequency:               {Range: &positive}, // NewMainKubelet
	SystemReserved:              {Grammar: &grammar.Reservations, Keys: &resources},
	TLSCipherSuites:             {Unordered: true}, // as crypto/tls says of Config.CipherSuites
	TopologyManagerPolicy:       {Choices: []string{"none", "best-effort", "restricted", "single-numa-node"}},
	TopologyManagerScope:        {Choices: []string{"container", "pod"}},
	Version:                     {Grammar: &grammar.Text}, // a boolean, or the name of a release
	Vmodule:                     {Grammar: &grammar.Verbosities},

	// These have no flag.
	ContainerLogMaxWorkers:        {Range: &positive},
	ContainerLogMonitorInterval:   {Range: &Range{Min: int64(3 * time.Second), Max: Unbounded}},
	ImageMaximumGCAge:             {Range: &notNegative},
	MaxParallelImagePulls:         {Range: &positive},
	MemoryReservationPolicy:       {Choices: []string{"None", "TieredReservation"}},
	NodeLeaseDurationSeconds:      {Range: &positive},
	TracingSamplingRatePerMillion: {Range: &Range{Min: 0, Max: 1_000_000}},

	ConfigMapAndSecretChangeDetectionStrategy: {Choices: []string{"Get", "Cache", "Watch"}}, // NewMainKubelet
	ImagePullCredentialsVerificationPolicy: {Choices: []string{
		"NeverVerify", "NeverVerifyPreloadedImages", "NeverVerifyAllowlistedImages", "AlwaysVerify",
	}},

	TopologyManagerPolicyOptions: {Options: topologyOptions},

	TLSMinVersion: {Optional: true, Choices: []string{"VersionTLS10", "VersionTLS11", "VersionTLS12", "VersionTLS13"}},
	WindowsPriorityclass: {Choices: []string{
		"IDLE_PRIORITY_CLASS", "BELOW_NORMAL_PRIORITY_CLASS", "NORMAL_PRIORITY_CLASS",
		"ABOVE_NORMAL_PRIORITY_CLASS", "HIGH_PRIORITY_CLASS", "REALTIME_PRIORITY_CLASS",
	}},
}

// FlagType returns the type of s's flag in the first release that has it, or "".
// Flags are parsed before a release is named, and later releases must not change how.
func (s Setting) FlagType() string {
	if runs := s.flag().runs; runs != nil {
		return runs[0].Type
	}
	return ""
}

// Grammar returns how kubelet reads the value of s's flag: as its row says, or else by its type.
// A field that has no flag is read as a flag of its type would be.
func (s Setting) Grammar() *grammar.Grammar {
	if g := s.Row().Grammar; g != nil {
		return g
	}
	kind := s.FlagType()
	if runs := fields[s].runs; runs != nil && s.FlagName() == "" {
		kind = string(runs[0].Type)
	}
	switch kind {
	case "bool":
		return &grammar.Bool
	case "int32":
		return &grammar.Int32
	case "int", "int64":
		return &grammar.Int64
	case "Level":
		return &grammar.Level
	case "duration", "Duration":
		return &grammar.Duration
	case "quantity":
		return &grammar.Quantity
	case "ip":
		return &grammar.Address
	case "string":
		return &grammar.Text
	case "strings":
		return &grammar.Words
	case "mapStringString":
		return &grammar.Options
	}
	return &grammar.Unknown
}
