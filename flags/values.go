package flags

import (
	"math"
	"net/url"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/catalog"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

const unbounded = math.MaxInt64

// bounds returns the range of an integer flag.
func bounds(name string) (low, high int64, ok bool) {
	switch name {
	case "event-burst", "event-qps", "kube-api-burst", "kube-api-qps", "max-pods",
		"pods-per-core", "registry-burst", "registry-qps":
		return 0, unbounded, true
	case "max-open-files":
		return 1, unbounded, true
	case "container-log-max-files":
		return 2, unbounded, true
	case "node-status-max-images":
		return -1, unbounded, true
	case "healthz-port", "read-only-port":
		return 0, 65535, true
	case "port":
		return 1, 65535, true
	case "image-gc-high-threshold", "image-gc-low-threshold":
		return 0, 100, true
	case "iptables-drop-bit", "iptables-masquerade-bit":
		return 0, 31, true
	case "oom-score-adj":
		return -1000, 1000, true
	}
	return 0, 0, false
}

// choices returns the values of a flag that has a closed set of them.
func (c *checker) choices(name string) []string {
	switch name {
	case "authorization-mode":
		return []string{"AlwaysAllow", "Webhook"}
	case "cgroup-driver":
		return []string{"cgroupfs", "systemd"}
	case "hairpin-mode":
		return []string{"promiscuous-bridge", "hairpin-veth", "none"}
	case "logging-format":
		return []string{"text", "json"}
	case "tls-min-version":
		return []string{"VersionTLS10", "VersionTLS11", "VersionTLS12", "VersionTLS13"}
	case "topology-manager-policy":
		return []string{"none", "best-effort", "restricted", "single-numa-node"}
	case "topology-manager-scope":
		return []string{"container", "pod"}
	case "windows-priorityclass":
		return []string{"IDLE_PRIORITY_CLASS", "BELOW_NORMAL_PRIORITY_CLASS", "NORMAL_PRIORITY_CLASS",
			"ABOVE_NORMAL_PRIORITY_CLASS", "HIGH_PRIORITY_CLASS", "REALTIME_PRIORITY_CLASS"}
	}
	return nil
}

// keyChoices returns the keys that a map may have, and what to call one.
func keyChoices(name string) (noun string, keys []string) {
	switch name {
	case "eviction-hard", "eviction-soft", "eviction-soft-grace-period", "eviction-minimum-reclaim":
		return "signal", []string{"memory.available", "allocatableMemory.available", "nodefs.available", "nodefs.inodesFree",
			"imagefs.available", "imagefs.inodesFree", "containerfs.available", "containerfs.inodesFree", "pid.available"}
	case "kube-reserved", "system-reserved":
		return "resource", []string{"cpu", "memory", "ephemeral-storage", "pid"}
	case "qos-reserved":
		return "resource", []string{"memory"}
	}
	return "", nil
}

// checkValue applies the rules that concern one flag alone.
func (c *checker) checkValue(e *entry) {
	if low, high, ok := bounds(e.name); ok {
		if n := integerOf(e.value); high == unbounded && n < low {
			c.invalid(e, "%s is below the minimum of %d", e.value, low)
		} else if n < low || n > high {
			c.invalid(e, "%s is not between %d and %d", e.value, low, high)
		}
	}
	if choices := c.choices(e.name); choices != nil && (e.value != "" || e.name != "tls-min-version") {
		c.fault(e.name, "", report.OneOf(kubeletargs.InvalidValue, "value", e.value, choices...))
	}
	if noun, keys := keyChoices(e.name); keys != nil {
		c.eachKey(e, func(key string) { c.fault(e.name, key, report.OneOf(kubeletargs.InvalidKey, noun, key, keys...)) })
	}
	if e.facts.Type == "string" && strings.Contains(e.value, " --") {
		c.warnf(kubeletargs.Dropped, e.name, "", `the value holds " --", as if two flags had been joined into one argument`)
	}

	switch e.name {
	case labelsFlag:
		c.eachKey(e, c.checkLabel)
	case sysctlsFlag:
		c.eachKey(e, c.checkSysctl)
	case "tls-cipher-suites":
		c.eachKey(e, c.checkCipher)
	case "log-flush-frequency", "sync-frequency", "runtime-request-timeout", "global-housekeeping-interval":
		if durationOf(e.value) <= 0 {
			c.invalid(e, "%s is not above zero", report.Clip(e.value))
		}
	case "minimum-container-ttl-duration", "minimum-image-ttl-duration":
		if durationOf(e.value) < 0 && (e.name == "minimum-container-ttl-duration" || c.release >= 36) {
			c.invalid(e, "%s is below zero", report.Clip(e.value))
		}
	case "root-dir":
		if e.value == "" {
			c.invalid(e, "the value is empty")
		}
	case "container-runtime-endpoint", "image-service-endpoint":
		c.checkEndpoint(e)
	case "hostname-override":
		c.checkHostname(e)
	case "node-ip":
		if strings.Contains(e.value, ",") && !isDualStack(e.value) {
			c.invalid(e, "give one address, or one IPv4 and one IPv6 address, neither of them 0.0.0.0 or ::")
		}
	case "runonce":
		if e.value == "true" && c.release >= 32 {
			c.invalid(e, "kubelet refuses this mode from 1.32 on")
		}
	case "help", "version":
		c.checkInformational(e)
	}
}

func (c *checker) invalid(e *entry, format string, args ...any) {
	c.errorf(kubeletargs.InvalidValue, e.name, "", format, args...)
}

func (c *checker) eachKey(e *entry, check func(key string)) {
	for it := range e.grammar.items().Items(e.value) {
		if c.Full() {
			return
		}
		check(it.Key)
	}
}

func (c *checker) checkLabel(key string) {
	if list.IsReserved(key) {
		c.errorf(kubeletargs.ReservedLabel, labelsFlag, key,
			"kubelet may not set the label %s on its own Node; apply it through the API, or use a prefix of your own", report.Quote(key))
	}
}

func (c *checker) checkSysctl(pattern string) {
	name := strings.TrimSuffix(pattern, "*")
	recent := name == "kernel.domainname" || strings.HasPrefix(name, "user.")
	switch {
	case strings.HasPrefix(name, "net."), strings.HasPrefix(name, "fs.mqueue."), recent && c.release >= 37:
	case slices.Contains([]string{"kernel.sem", "kernel.shm", "kernel.shmall", "kernel.shmmax", "kernel.shmmni", "kernel.shm_rmid_forced",
		"kernel.msg", "kernel.msgmax", "kernel.msgmnb", "kernel.msgmni"}, name):
	case recent:
		c.errorf(kubeletargs.NotNamespaced, sysctlsFlag, pattern, "kubelet takes sysctl %s to be namespaced only from 1.37 on", report.Quote(pattern))
	default:
		c.errorf(kubeletargs.NotNamespaced, sysctlsFlag, pattern,
			"sysctl %s is not namespaced, as net.*, fs.mqueue.*, kernel.shm*, kernel.msg* and kernel.sem are", report.Quote(pattern))
	}
}

func (c *checker) checkCipher(name string) {
	if slices.ContainsFunc(catalog.Ciphers[:], func(cipher catalog.Choice) bool { return cipher.Name == name && cipher.Has(c.release) }) {
		return
	}
	var names []string
	for _, cipher := range catalog.Ciphers {
		if cipher.Has(c.release) {
			names = append(names, cipher.Name)
		}
	}
	c.fault("tls-cipher-suites", name, report.OneOf(kubeletargs.InvalidValue, "cipher suite", name, names...))
}

func (c *checker) checkEndpoint(e *entry) {
	if e.value == "" {
		if e.name == "container-runtime-endpoint" {
			c.invalid(e, "the value is empty")
		}
		return
	}
	if u, err := url.Parse(e.value); !c.Windows && (err != nil || u.Scheme != "" && u.Scheme != "unix") {
		c.invalid(e, "value %s is not a Unix socket, such as unix:///run/containerd/containerd.sock", report.Quote(e.value))
	}
}

// checkHostname refuses a name under which kubelet would start, but never register.
func (c *checker) checkHostname(e *entry) {
	name := strings.ToLower(strings.TrimSpace(e.value))
	switch {
	case e.value == "":
	case name == "":
		c.invalid(e, "the name is only spaces")
	default:
		if f := list.Domain(name); f != nil {
			c.fault(e.name, "", &report.Fault{Code: kubeletargs.InvalidValue, Cause: f.Cause, Fix: f.Problem(name, list.Domain).Fix})
		}
	}
}

// checkInformational refuses --help and --version, but for --version=v1.34.3-custom,
// which renames the release.
func (c *checker) checkInformational(e *entry) {
	switch {
	case truth(e.value) == nil && spellTruth(e.value) == "false":
	case e.name == "version" && strings.HasPrefix(e.value, "v"+releaseName(c.minor)+"."):
	default:
		c.invalid(e, "with this flag kubelet exits at once")
	}
}
