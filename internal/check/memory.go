package check

import (
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kubeletargs/kubeletargs/internal/grammar"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// sum returns how much of a resource the maps are known to hold.
func sum(name string, maps ...answer) (total resource.Quantity) {
	for _, m := range maps {
		if value, has := m.lookup(name); has {
			total.Add(quantityOf(value))
		}
	}
	return total
}

// quantityOf returns a quantity that was checked when it was read.
func quantityOf(value string) resource.Quantity {
	q, _ := grammar.ParseQuantity(value)
	return q
}

// checkMemoryManager mirrors memorymanager.NewManager, whose one real policy needs memory
// to be reserved on NUMA nodes.
func (c *checker) checkMemoryManager() {
	if !c.gives(kubelet.MemoryManagerPolicy) || !c.hasManagers() {
		return
	}
	if gate := c.gate("MemoryManager"); gate.is("false") || gate.open && c.minor >= kubelet.Oldest {
		return
	}
	managed := "Static"
	if c.Target.Windows {
		managed = "BestEffort"
	}
	policy := c.get(kubelet.MemoryManagerPolicy)
	c.fault(policy, "", oneOf(policy, "None", managed))
	if !policy.is(managed) {
		return
	}

	perNode := c.get(kubelet.ReservedMemory)
	var total resource.Quantity
	for it := range perNode.items {
		switch {
		case strings.HasSuffix(it.Key, ":memory"):
			total.Add(quantityOf(it.Value))
		case !c.Full():
			c.conflict(perNode, "", "nothing can reserve "+report.Clip(it.Key)+" for the whole node, which the "+managed+" policy needs to match")
		}
	}
	if total.Sign() <= 0 {
		c.conflict(policy, "", "the "+managed+" policy needs memory in "+perNode.name(), perNode)
		return
	}
	c.checkMemorySum(perNode, total)
}

// checkMemorySum mirrors validateReservedMemory, which wants the NUMA nodes' total to be
// what GetNodeAllocatableReservation keeps from pods.
func (c *checker) checkMemorySum(perNode answer, total resource.Quantity) {
	kube := c.get(kubelet.KubeReserved)
	system := c.get(kubelet.SystemReserved)
	hard := c.get(kubelet.EvictionHard)
	ignoresEviction := c.get(kubelet.ExperimentalAllocatableIgnoreEviction)

	threshold, _ := hard.lookup("memory.available")
	hasUnseenFile := c.hasMainFile() && c.table.Files.Main == nil
	hasDefaults := c.AsFile || hasUnseenFile || c.minor <= 25 // up to 1.25, flags alone had them too
	if hasDefaults && !c.gives(kubelet.EvictionHard) {
		threshold = c.defaultThreshold("memory.available")
	}
	kept := sum("memory", kube, system)
	switch {
	case threshold == "" || isSwitchedOff(threshold) || ignoresEviction.is("true"):
	case strings.HasSuffix(threshold, "%") || ignoresEviction.open:
		return // the amount depends on the machine, or on a filling
	default:
		kept.Add(quantityOf(threshold))
	}
	if !kept.Equal(total) {
		c.conflict(perNode, "", "the amounts come to "+total.String()+", and must equal the "+kept.String()+
			" of memory in "+kube.name()+", "+system.name()+" and "+hard.name(), kube, system, hard)
	}
}
