package check

import "github.com/kubeletargs/kubeletargs/internal/kubelet"

// A rule concerns several settings.
type rule struct {
	check     func(*checker)
	since     int  // the first release that has it, if an older one is known not to
	needsFile bool // it cannot be broken without a config file
}

// rules are applied in this order, after each value has been checked alone.
var rules = [...]rule{
	{check: (*checker).checkGateNames},
	{check: (*checker).checkGateDependencies},
	{check: (*checker).checkDefaultingGates},
	{check: (*checker).checkKubeconfig},
	{check: (*checker).checkLockFile},
	{check: (*checker).checkServerRotation},
	{check: (*checker).checkManifestPeriod},
	{check: (*checker).checkAPIBurst},
	{check: (*checker).checkRegistryBurst},
	{check: (*checker).checkCredentialProviders, since: 20},
	{check: (*checker).checkTrustBundleCache, since: 29},
	{check: (*checker).checkTLSPair},
	{check: (*checker).checkHTTP2Cipher, since: 22},
	{check: (*checker).checkPorts},
	{check: (*checker).checkServerAddress},
	{check: (*checker).checkCgroups},
	{check: (*checker).checkSystemdSlice, since: 29},
	{check: (*checker).checkEnforcement},
	{check: (*checker).checkImageGC},
	{check: (*checker).checkCFSQuota, since: 20},
	{check: (*checker).checkGracePeriods},
	{check: (*checker).checkHardThresholds},
	{check: (*checker).checkLogging},
	{check: (*checker).checkCloudProvider},
	{check: (*checker).checkOptionFlags},
	{check: (*checker).checkCPUManager},
	{check: (*checker).checkTopologyManager},
	{check: (*checker).checkMemoryManager, since: 22},
	{check: (*checker).checkFileGates, since: 32, needsFile: true},
	{check: (*checker).checkGatedFields, needsFile: true},
	{check: (*checker).checkWebhookDefaults, needsFile: true},
	{check: (*checker).checkImageAge, needsFile: true},
	{check: (*checker).checkParallelPulls, needsFile: true},
	{check: (*checker).checkShutdown, needsFile: true},
	{check: (*checker).checkLogQuery, needsFile: true},
	{check: (*checker).checkPreloadedImages, needsFile: true},
	{check: (*checker).checkNeededFiles},
	{check: (*checker).checkCgroupVersion, since: 31},
}

// valueRules holds what one setting's value must meet, beyond what its row says.
var valueRules = [kubelet.NumSettings]func(*checker, answer){
	kubelet.AllowedUnsafeSysctls:     (*checker).checkSysctls,
	kubelet.ContainerRuntimeEndpoint: (*checker).checkEndpoint,
	kubelet.Help:                     (*checker).checkInformational,
	kubelet.HostnameOverride:         (*checker).checkHostname,
	kubelet.ImageServiceEndpoint:     (*checker).checkEndpoint,
	kubelet.KubeAPIContentType:       (*checker).checkContentType,
	kubelet.NodeIP:                   (*checker).checkNodeIPs,
	kubelet.NodeLabels:               (*checker).checkLabels,
	kubelet.RootDir:                  (*checker).checkRootDir,
	kubelet.Runonce:                  (*checker).checkRunOnce,
	kubelet.TLSCipherSuites:          (*checker).checkCipherNames,
	kubelet.Version:                  (*checker).checkInformational,

	kubelet.CrashLoopBackOffMaxContainerRestartPeriod: (*checker).checkRestartPeriod,

	kubelet.DefaultPodSysctls:             (*checker).checkPodSysctls,
	kubelet.MemoryReservationPolicy:       (*checker).checkReservationPolicy,
	kubelet.MemorySwapSwapBehavior:        (*checker).checkSwapBehavior,
	kubelet.MemoryThrottlingFactor:        (*checker).checkThrottlingFactor,
	kubelet.PodLogsDir:                    (*checker).checkPodLogsDir,
	kubelet.RegisterWithTaints:            (*checker).checkTaintTimes,
	kubelet.ShowHiddenMetricsForVersion:   (*checker).checkHiddenMetrics,
	kubelet.SingleProcessOOMKill:          (*checker).checkLinuxOnly,
	kubelet.TLSCurvePreferences:           (*checker).checkCurves,
	kubelet.TracingEndpoint:               (*checker).checkTracing,
	kubelet.TracingSamplingRatePerMillion: (*checker).checkTracing,
	kubelet.UserNamespacesIDsPerPod:       (*checker).checkIDsPerPod,
}
