package flags

import (
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/catalog"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// An option of the CPU or topology manager needs a gate until it is stable.
type option struct {
	name                string
	alpha, beta, stable int // the release in which it became each
	value               report.Scanner
}

const notYet = 1 << 16

var cpuOptions = [...]option{
	{"align-by-socket", 29, notYet, notYet, truth},
	{"distribute-cpus-across-cores", 31, notYet, notYet, truth},
	{"distribute-cpus-across-numa", 29, 33, notYet, truth},
	{"full-pcpus-only", 29, 29, 33, truth},
	{"prefer-align-cpus-by-uncorecache", 32, 34, 36, truth},
	{"strict-cpu-reservation", 32, 33, 35, truth},
}

var exclusiveCPUOptions = [...][2]string{
	{"distribute-cpus-across-cores", "full-pcpus-only"},
	{"distribute-cpus-across-cores", "distribute-cpus-across-numa"},
	{"distribute-cpus-across-cores", "prefer-align-cpus-by-uncorecache"},
	{"distribute-cpus-across-numa", "prefer-align-cpus-by-uncorecache"},
}

var topologyOptions = [...]option{
	{"max-allowable-numa-nodes", 31, 31, 35, numaNodeLimit},
	{"prefer-closest-numa-nodes", 29, 29, 32, truth},
}

func numaNodeLimit(s string) *report.Fault {
	if n, err := strconv.Atoi(s); err != nil || n < 8 {
		return isNot(s, "a number from 8 up")
	}
	return nil
}

const (
	cpuPolicyFlag       = "cpu-manager-policy"
	cpuOptionsFlag      = "cpu-manager-policy-options"
	topologyPolicyFlag  = "topology-manager-policy"
	topologyOptionsFlag = "topology-manager-policy-options"
	memoryPolicyFlag    = "memory-manager-policy"
)

// checkManagers covers the CPU, topology and memory managers, which Windows has only behind a gate.
func (c *checker) checkManagers() {
	if e := c.set.find(topologyOptionsFlag); e != nil {
		c.needsGate("TopologyManagerPolicyOptions", e.name, "", "the flag")
		hasComma := func(o origin) bool { return strings.Contains(o.Text, ",") }
		if c.release < 31 && (e.value == "" || slices.ContainsFunc(e.origins, hasComma)) {
			c.invalid(e, "before kubelet 1.31 the flag takes exactly one name=value")
		}
	}
	if c.has(cpuOptionsFlag) {
		c.needsGate("CPUManagerPolicyOptions", cpuOptionsFlag, "", "the flag")
	}
	if c.Windows {
		const gate = "WindowsCPUAndMemoryAffinity"
		if on, _ := c.gate(gate); !on || catalog.FindGate(gate).Span().Since > c.release {
			return
		}
	}
	c.checkCPUManager()
	c.checkTopologyManager()
	c.checkMemoryManager()
}

func (c *checker) checkOptions(flag, gatePrefix string, options []option) {
	var names []string
	for _, o := range options {
		if o.alpha <= c.release {
			names = append(names, o.name)
		}
	}
	for it := range optionItems.Items(c.given(flag)) {
		if f := report.OneOf(kubeletargs.InvalidKey, "option", it.Key, names...); f != nil {
			if c.fault(flag, it.Key, f); c.Full() {
				return
			}
			continue
		}
		o := options[slices.IndexFunc(options, func(o option) bool { return o.name == it.Key })]
		if f := o.value(it.Value); f != nil {
			c.errorf(f.Code, flag, it.Key, "option %s: %s", it.Key, f.Cause)
		}
		if c.release < o.beta {
			c.needsGate(gatePrefix+"AlphaOptions", flag, it.Key, "option "+it.Key)
		} else if c.release < o.stable {
			c.needsGate(gatePrefix+"BetaOptions", flag, it.Key, "option "+it.Key)
		}
	}
}

func (c *checker) cpuOptionOn(name string) bool {
	value, _ := cpuOptionItems.Lookup(c.given(cpuOptionsFlag), name)
	return spellTruth(value) == "true"
}

func (c *checker) checkCPUManager() {
	policy := c.given(cpuPolicyFlag)
	if c.has(cpuPolicyFlag) {
		c.fault(cpuPolicyFlag, "", report.OneOf(kubeletargs.InvalidValue, "value", policy, "none", "static"))
	}
	if policy == "static" && c.given("reserved-cpus") == "" {
		if reserved := c.reserved("cpu"); reserved.IsZero() {
			c.conflict(cpuPolicyFlag, "", "the static policy needs --reserved-cpus, or cpu in --kube-reserved or --system-reserved",
				"reserved-cpus", "kube-reserved", "system-reserved")
		}
	}
	if c.given(cpuOptionsFlag) == "" {
		return
	}
	if policy != "static" {
		c.conflict(cpuOptionsFlag, "", "the options need --cpu-manager-policy=static", cpuPolicyFlag)
	}
	c.checkOptions(cpuOptionsFlag, "CPUManagerPolicy", cpuOptions[:])
	for _, pair := range exclusiveCPUOptions {
		if c.cpuOptionOn(pair[0]) && c.cpuOptionOn(pair[1]) {
			c.conflict(cpuOptionsFlag, pair[0], "options "+pair[0]+" and "+pair[1]+" exclude each other")
		}
	}
	if c.cpuOptionOn("align-by-socket") && c.given(topologyPolicyFlag) == "single-numa-node" {
		c.conflict(cpuOptionsFlag, "align-by-socket", "option align-by-socket excludes --topology-manager-policy=single-numa-node")
	}
}

func (c *checker) checkTopologyManager() {
	switch {
	case c.given(topologyOptionsFlag) == "":
	case c.text(topologyPolicyFlag) != "none":
		c.checkOptions(topologyOptionsFlag, "TopologyManagerPolicy", topologyOptions[:])
	case !c.unseen(topologyPolicyFlag):
		c.warnf(kubeletargs.Unused, topologyOptionsFlag, "", "kubelet ignores the options while --topology-manager-policy is none")
	}
}

// reserved returns how much of a resource is kept from pods.
func (c *checker) reserved(name string) (total resource.Quantity) {
	for _, flag := range [...]string{"kube-reserved", "system-reserved"} {
		if value, ok := reservationItems.Lookup(c.given(flag), name); ok {
			q, _ := parseQuantity(value)
			total.Add(q)
		}
	}
	return total
}

func (c *checker) checkMemoryManager() {
	e := c.set.find(memoryPolicyFlag)
	if e == nil {
		return
	}
	if on, _ := c.gate("MemoryManager"); !on {
		return
	}
	managed := "Static"
	if c.Windows {
		managed = "BestEffort"
	}
	if c.fault(e.name, "", report.OneOf(kubeletargs.InvalidValue, "value", e.value, "None", managed)); e.value != managed {
		return
	}

	var perNode resource.Quantity
	for it := range memoryItems.Items(c.given("reserved-memory")) {
		if strings.HasSuffix(it.Key, ":memory") {
			q, _ := parseQuantity(it.Value)
			perNode.Add(q)
		} else if !c.Full() {
			c.conflict("reserved-memory", "", "no flag can reserve "+report.Clip(it.Key)+" for the whole node, which the "+managed+" policy needs to match")
		}
	}
	if perNode.Sign() <= 0 {
		c.conflict(e.name, "", "the "+managed+" policy needs memory in --reserved-memory", "reserved-memory")
		return
	}
	total := c.reserved("memory")
	threshold, ok := thresholdItems.Lookup(c.given("eviction-hard"), "memory.available")
	if ok && !switchedOff(threshold) && c.given("experimental-allocatable-ignore-eviction") != "true" {
		if strings.HasSuffix(threshold, "%") {
			return // the amount depends on the machine
		}
		q, _ := parseQuantity(threshold)
		total.Add(q)
	}
	if !ok && c.mode&asFile != 0 && !c.has("eviction-hard") {
		total.Add(*resource.NewQuantity(100<<20, resource.BinarySI)) // a config file brings the default threshold
	}
	if !total.Equal(perNode) {
		c.conflict("reserved-memory", "", "the amounts come to "+perNode.String()+", and must equal the "+total.String()+
			" of memory in --kube-reserved, --system-reserved and --eviction-hard", "kube-reserved", "system-reserved", "eviction-hard")
	}
}
