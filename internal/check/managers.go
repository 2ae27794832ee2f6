package check

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/grammar"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// An option of the CPU or topology manager needs a gate until it is stable.
type option struct {
	name                string
	alpha, beta, stable int // the first known release in which it is each, or 0 for none yet
	value               report.Scanner
}

var cpuOptions = [...]option{
	{name: "align-by-socket", alpha: 29, value: grammar.Truth},
	{name: "distribute-cpus-across-cores", alpha: 31, value: grammar.Truth},
	{name: "distribute-cpus-across-numa", alpha: 29, beta: 33, value: grammar.Truth},
	{name: "full-pcpus-only", alpha: 29, beta: 29, stable: 33, value: grammar.Truth},
	{name: "prefer-align-cpus-by-uncorecache", alpha: 32, beta: 34, stable: 36, value: grammar.Truth},
	{name: "strict-cpu-reservation", alpha: 32, beta: 33, stable: 35, value: grammar.Truth},
}

// exclusiveCPUOptions are the pairs that NewStaticPolicyOptions refuses.
var exclusiveCPUOptions = [...]struct{ one, other string }{
	{one: "distribute-cpus-across-cores", other: "full-pcpus-only"},
	{one: "distribute-cpus-across-cores", other: "distribute-cpus-across-numa"},
	{one: "distribute-cpus-across-cores", other: "prefer-align-cpus-by-uncorecache"},
	{one: "distribute-cpus-across-numa", other: "prefer-align-cpus-by-uncorecache"},
}

var topologyOptions = [...]option{
	{name: "max-allowable-numa-nodes", alpha: 31, beta: 31, stable: 35, value: numaNodeLimit},
	{name: "prefer-closest-numa-nodes", alpha: 29, beta: 29, stable: 32, value: grammar.Truth},
}

func numaNodeLimit(s string) *report.Fault {
	if n, err := strconv.Atoi(s); err != nil || n < 8 {
		return grammar.IsNot(s, "a number from 8 up")
	}
	return nil
}

// hasManagers reports whether kubelet surely runs the CPU, topology and memory
// managers, which NewContainerManager on Windows does only behind a gate.
func (c *checker) hasManagers() bool {
	const gate = "WindowsCPUAndMemoryAffinity"
	return !c.Target.Windows || kubelet.FindGate(gate).Span().Since <= c.release && c.gate(gate).is("true")
}

// checkOptionFlags mirrors run, which wants a gate for the options of each manager.
// Before 1.31 the topology manager's flag does not split at commas (NewMapStringStringNoSplit).
func (c *checker) checkOptionFlags() {
	if options := c.get(kubelet.TopologyManagerPolicyOptions); options.given != nil {
		c.needsGate(options, "", "the setting", "TopologyManagerPolicyOptions")
		hasComma := func(o setting.Origin) bool { return strings.Contains(o.Value(), ",") }
		takesOne := c.release < 31 && !options.byField
		if takesOne && !options.open && (options.isEmpty() || slices.ContainsFunc(options.given.Origins, hasComma)) {
			isIgnored := !options.isEmpty() && c.get(kubelet.TopologyManagerPolicy).is("none")
			const cause = "before kubelet 1.31 the flag takes exactly one name=value"
			c.broken(options, kubeletargs.Problem{Code: kubeletargs.InvalidValue, Strict: isIgnored, Cause: cause})
		}
	}
	if options := c.get(kubelet.CPUManagerPolicyOptions); options.given != nil {
		c.needsGate(options, "", "the setting", "CPUManagerPolicyOptions")
	}
}

// checkOptions mirrors each manager's CheckPolicyOptionAvailable, and its parser of values.
func (c *checker) checkOptions(given answer, gatePrefix string, all []option) {
	options := slices.DeleteFunc(slices.Clone(all), func(o option) bool { return o.alpha > c.release })
	var names []string
	for _, o := range options {
		names = append(names, o.name)
	}
	c.checkKeys(given, kubeletargs.InvalidKey, "option", names)
	for name := range c.keys(given) {
		i := slices.Index(names, name)
		if i < 0 {
			continue
		}
		o := options[i]
		if value, known := given.lookup(name); known {
			if f := o.value(value); f != nil {
				c.broken(given, kubeletargs.Problem{Code: f.Code, Key: name, Cause: "option " + name + ": " + f.Cause})
			}
		}
		switch {
		case o.beta == 0 || c.release < o.beta:
			c.needsGate(given, name, "option "+name, gatePrefix+"AlphaOptions")
		case o.stable == 0 || c.release < o.stable:
			c.needsGate(given, name, "option "+name, gatePrefix+"BetaOptions")
		}
	}
}

// checkCPUManager mirrors cpumanager.NewManager: the static policy needs CPUs to be
// reserved, and no other policy takes options.
func (c *checker) checkCPUManager() {
	if !c.gives(kubelet.CPUManagerPolicy) && !c.gives(kubelet.CPUManagerPolicyOptions) || !c.hasManagers() {
		return
	}
	policy := c.get(kubelet.CPUManagerPolicy)
	c.fault(policy, "", oneOf(policy, "none", "static"))
	cpus := c.get(kubelet.ReservedCPUs)
	kube := c.get(kubelet.KubeReserved)
	system := c.get(kubelet.SystemReserved)
	if reserved := sum("cpu", kube, system); policy.is("static") && !cpus.isFilled() && reserved.IsZero() {
		c.conflict(policy, "", "the static policy needs "+cpus.name()+", or cpu in "+kube.name()+" or "+system.name(), cpus, kube, system)
	}

	options := c.get(kubelet.CPUManagerPolicyOptions)
	if options.given == nil || options.isEmpty() {
		return
	}
	if !policy.is("static") {
		c.conflict(options, "", "the options need "+policy.name()+"=static", policy)
	}
	c.checkOptions(options, "CPUManagerPolicy", cpuOptions[:])
	c.checkExclusiveCPUOptions(options)
}

// checkExclusiveCPUOptions mirrors NewStaticPolicyOptions and ValidateStaticPolicyOptions.
func (c *checker) checkExclusiveCPUOptions(options answer) {
	isOn := func(name string) bool {
		value, _ := options.lookup(name)
		on, _ := strconv.ParseBool(value)
		return on
	}
	for _, pair := range exclusiveCPUOptions {
		if isOn(pair.one) && isOn(pair.other) {
			c.conflict(options, pair.one, "options "+pair.one+" and "+pair.other+" exclude each other")
		}
	}
	if topology := c.get(kubelet.TopologyManagerPolicy); isOn("align-by-socket") && topology.is("single-numa-node") {
		c.conflict(options, "align-by-socket", "option align-by-socket excludes "+topology.name()+"=single-numa-node")
	}
}

// checkTopologyManager mirrors topologymanager.NewManager, which reads its options only if it has a policy.
func (c *checker) checkTopologyManager() {
	options := c.get(kubelet.TopologyManagerPolicyOptions)
	if options.given == nil || !options.isFilled() || !c.hasManagers() {
		return
	}
	switch policy := c.get(kubelet.TopologyManagerPolicy); {
	case oneOf(policy, "none") != nil:
		c.checkOptions(options, "TopologyManagerPolicy", topologyOptions[:])
	case !policy.open && !policy.unseen:
		c.warn(options, kubeletargs.Unused, "", "kubelet ignores the options while "+policy.name()+" is none")
	}
}
