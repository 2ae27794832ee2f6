package flags

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// rules are the checks that concern more than one flag.
var rules = [...]func(*checker){
	(*checker).checkGates,
	(*checker).checkCompanions,
	(*checker).checkServer,
	(*checker).checkCgroups,
	(*checker).checkEnforcement,
	(*checker).checkImageGC,
	(*checker).checkCFSQuota,
	(*checker).checkEviction,
	(*checker).checkLogging,
	(*checker).checkCloudProvider,
	(*checker).checkManagers,
}

// needs records that a flag needs another to have a value, if that has none.
func (c *checker) needs(flag, what, other string) {
	if c.given(other) == "" {
		c.conflict(flag, "", what+" needs --"+other, other)
	}
}

func (c *checker) checkCompanions() {
	if c.given("authentication-token-webhook") == "true" {
		c.needs("authentication-token-webhook", "webhook authentication", "kubeconfig")
	}
	if c.given("authorization-mode") == "Webhook" {
		c.needs("authorization-mode", "webhook authorization", "kubeconfig")
	}
	if c.given("exit-on-lock-contention") == "true" {
		c.needs("exit-on-lock-contention", "the flag", "lock-file")
	}
	if c.given("rotate-server-certificates") == "true" {
		c.needsGate("RotateKubeletServerCertificate", "rotate-server-certificates", "", "the flag")
	}
	if every := c.given("file-check-frequency"); every != "" && durationOf(every) <= 0 && c.given("pod-manifest-path") != "" {
		c.conflict("file-check-frequency", "", "the period must be above zero while there is a --pod-manifest-path")
	}
	if burst := c.given("kube-api-burst"); burst != "" && integerOf(burst) == 0 && integerOf(c.text("kube-api-qps")) > 0 && c.given("kubeconfig") != "" {
		c.conflict("kube-api-burst", "", "the burst must be above zero while --kube-api-qps is", "kube-api-qps")
	}
}

func (c *checker) checkServer() {
	if c.given("enable-server") == "false" {
		return
	}
	const cert, key = "tls-cert-file", "tls-private-key-file"
	if c.given(cert) != "" {
		c.needs(cert, "the flag", key)
	}
	if c.given(key) != "" {
		c.needs(key, "the flag", cert)
	}
	ports := [...]string{"port", "read-only-port"}
	if (c.has(ports[0]) || c.has(ports[1])) && integerOf(c.text(ports[0])) == integerOf(c.text(ports[1])) {
		blame := ports[0]
		if !c.has(blame) {
			blame = ports[1]
		}
		c.conflict(blame, "", "--port and --read-only-port must differ", ports[:]...)
	}
}

func (c *checker) checkCgroups() {
	if cgroup := c.given("system-cgroups"); cgroup != "" {
		c.needs("system-cgroups", "the flag", "cgroup-root")
		if cgroup == "/" && !c.Windows {
			c.invalid(c.set.find("system-cgroups"), "the cgroup cannot be the root")
		}
	}
	for _, name := range [...]string{"kube-reserved-cgroup", "system-reserved-cgroup"} {
		if c.given(name) != "" && c.given("reserved-cpus") != "" {
			c.conflict(name, "", "the flag cannot be used with --reserved-cpus")
		}
	}
}

func (c *checker) checkEnforcement() {
	const flag, perQOS = "enforce-node-allocatable", "cgroups-per-qos"
	if !c.has(flag) && !c.has(perQOS) {
		return
	}
	choices := []string{"pods", "none", "kube-reserved", "system-reserved"}
	if c.release >= 32 {
		choices = append(choices, "kube-reserved-compressible", "system-reserved-compressible")
	}
	var levels []string
	for it := range wordItems.Items(c.text(flag)) {
		switch f := report.OneOf(kubeletargs.InvalidValue, "level", it.Key, choices...); {
		case f != nil:
			c.fault(flag, it.Key, f)
		case !slices.Contains(levels, it.Key):
			levels = append(levels, it.Key)
		case c.release >= 31 || it.Key == "none":
			c.errorf(kubeletargs.Duplicate, flag, it.Key, "level %s is given twice", it.Key)
		}
		if c.Full() {
			return
		}
	}
	for _, level := range levels {
		reserved, compressible := strings.CutSuffix(level, "-compressible")
		switch {
		case level == "none" && len(levels) > 1:
			c.conflict(flag, level, "level none cannot be given with others")
		case compressible && slices.Contains(levels, reserved):
			c.conflict(flag, level, "levels "+reserved+" and "+level+" exclude each other")
		case strings.HasSuffix(reserved, "-reserved"):
			c.needs(flag, "level "+level, reserved+"-cgroup")
		}
	}
	onlyNone := c.release >= 31 && slices.Equal(levels, []string{"none"})
	if c.given(perQOS) == "false" && len(levels) > 0 && !onlyNone {
		c.conflict(perQOS, "", "false needs an empty --"+flag+"=", flag)
	}
}

func (c *checker) checkImageGC() {
	const lowFlag, highFlag = "image-gc-low-threshold", "image-gc-high-threshold"
	blame := lowFlag
	if !c.has(lowFlag) {
		if blame = highFlag; !c.has(highFlag) {
			return
		}
	}
	if low, high := integerOf(c.text(lowFlag)), integerOf(c.text(highFlag)); low >= high {
		c.conflict(blame, "", fmt.Sprintf("--%s (%d) must be below --%s (%d)", lowFlag, low, highFlag, high), lowFlag, highFlag)
	}
}

func (c *checker) checkCFSQuota() {
	e := c.set.find("cpu-cfs-quota-period")
	if e == nil {
		return
	}
	period := durationOf(e.value)
	if period < time.Millisecond || period > time.Second {
		c.invalid(e, "%s is not between 1ms and 1s", report.Clip(e.value))
	}
	if period != durationOf(e.facts.Default) {
		c.needsGate("CustomCPUCFSQuotaPeriod", e.name, "", "a period other than "+e.facts.Default)
	}
}

func (c *checker) checkEviction() {
	const soft, grace = "eviction-soft", "eviction-soft-grace-period"
	for it := range thresholdItems.Items(c.given(soft)) {
		if _, ok := gracePeriodItems.Lookup(c.given(grace), it.Key); !ok && !switchedOff(it.Value) && !c.Full() {
			c.conflict(soft, it.Key, "the threshold for "+report.Clip(it.Key)+" needs a period in --"+grace, grace)
		}
	}

	hard := c.given("eviction-hard")
	if hard == "" || !c.wants(kubeletargs.DefaultsChanged, true) {
		return
	}
	var lost []string
	for _, signal := range [...]string{"memory.available", "nodefs.available", "imagefs.available", "nodefs.inodesFree"} {
		if _, ok := thresholdItems.Lookup(hard, signal); !ok && (!c.Windows || signal != "nodefs.inodesFree") {
			lost = append(lost, signal)
		}
	}
	if lost != nil {
		c.warnf(kubeletargs.DefaultsChanged, "eviction-hard", "",
			"any one hard threshold switches off the defaults and a config file's, so there is none for %s", report.Or(lost))
	}
}

func switchedOff(threshold string) bool { return threshold == "0%" || threshold == "100%" }

func (c *checker) checkLogging() {
	if c.given("logging-format") == "json" {
		c.needsGate("LoggingBetaOptions", "logging-format", "", "the json format")
		if c.given("vmodule") != "" {
			c.conflict("vmodule", "", "the flag works only with --logging-format=text")
		}
	}
	for _, name := range [...]string{"log-json-info-buffer-size", "log-json-split-stream", "log-text-info-buffer-size", "log-text-split-stream"} {
		if e := c.set.find(name); e != nil && !e.isZero() {
			c.needsGate("LoggingAlphaOptions", name, "", "the flag")
		}
	}
}

// isZero reports whether the flag has the zero value of its type.
func (e *entry) isZero() bool {
	switch e.facts.Type {
	case "bool":
		return e.value == "false"
	case "int", "int32":
		return integerOf(e.value) == 0
	case "duration":
		return durationOf(e.value) == 0
	case "quantity":
		q, _ := parseQuantity(e.value)
		return q.IsZero()
	}
	return e.value == ""
}

func (c *checker) checkCloudProvider() {
	const flag = "cloud-provider"
	provider, dualStack := c.given(flag), strings.Contains(c.given("node-ip"), ",")
	builtIn := c.release == 29 && (provider == "azure" || provider == "vsphere") || c.release <= 30 && provider == "gce"
	switch {
	case provider == "":
	case provider == "external":
		if dualStack {
			c.needsGate("CloudDualStackNodeIPs", "node-ip", "", "a pair of addresses with an external cloud provider")
		}
	case !builtIn:
		c.add(kubeletargs.Problem{Code: kubeletargs.InvalidValue, Flag: flag, Fix: "external",
			Cause: "kubelet " + releaseName(c.release) + " has no built-in provider " + report.Quote(provider)})
	case dualStack:
		c.conflict("node-ip", "", "a built-in cloud provider takes only one address")
	default:
		if disabled, named := c.gate("DisableCloudProviders"); disabled {
			c.unless(!named && c.unseenGates(), kubeletargs.Problem{Code: kubeletargs.NeedsGate, Flag: flag,
				Cause: "a built-in provider needs the feature gate DisableCloudProviders=false"})
		}
	}
}
