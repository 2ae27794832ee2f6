package scan_test

const openShift = "apiVersion: machineconfiguration.openshift.io/v1\nkind: KubeletConfig\nspec:\n"

var openShiftCases = []scanCase{
	{name: "fields, in any letter case", places: 1, text: openShift + `  kubeletConfig:
    apiVersion: kubelet.config.k8s.io/v1beta1
    maxPod: 500 #!unknown-field
    PodPidsLimit: 8192
    Logging: {Format: xml} #!invalid-value
    maxParallelImagePulls: 5
    podsPerCore: ${PODS}
    serverTLSBootstrap: false #!dropped
    rotateCertificates: false #!dropped
`},
	{name: "what the operator refuses", places: 1, text: openShift + `  autoSizingReserved: true #!conflict
  kubeletConfig:
    systemReserved: {cpu: 500m}
    cgroupDriver: systemd #!forbidden
    clusterDNS: [192.0.2.1] #!forbidden
    clusterDomain: a #!forbidden
    featureGates: {OpenShiftsOwn: true} #!forbidden
    failSwapOn: false #!forbidden
    memorySwap: {swapBehavior: LimitedSwap} #!forbidden
    staticPodPath: /a #!forbidden
`},
	{name: "swap before 4.21", version: "1.33", places: 1, text: openShift + `  kubeletConfig:
    failSwapOn: false
    featureGates: {}
`},
	{name: "swap in any release", version: "own", places: 1, text: openShift + `  kubeletConfig:
    failSwapOn: false #?forbidden
`},
	{name: "reserved CPUs in any release", version: "own", places: 1, text: openShift + `  kubeletConfig:
    reservedSystemCPUs: "0,1"
    systemReservedCgroup: /system.slice #?dropped
`},
	{name: "reserved CPUs from 4.22", version: "1.35", places: 1, text: openShift + `  kubeletConfig:
    reservedSystemCPUs: "0,1"
    systemReservedCgroup: /system.slice #?dropped
    enforceNodeAllocatable:
    - system-reserved #?dropped
`},
	{name: "reserved CPUs before 4.22", version: "1.34", places: 1, text: openShift + `  kubeletConfig:
    reservedSystemCPUs: "0,1"
    systemReservedCgroup: /system.slice #!conflict
`},
	{name: "fields beside the section", places: 1, text: openShift + `  logLevel: 2
  machineConfigPoolSelector: {}
  tlsSecurityProfile: {type: Old}
  podPidsLimit: 4096 #!dropped
  kubeletCgroups: /a #!dropped
  logging: {format: json} #!dropped
  kubeletConfig: {maxPods: 10}
`},
	{name: "fields and no section", places: 1, text: openShift + `  maxPods: 10 #!dropped
`},
	{name: "a misspelt section", places: 1, text: openShift + `  kubeletconfig: {maxPods: 1} #!dropped
`},
}
