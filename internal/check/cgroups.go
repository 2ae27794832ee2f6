package check

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
)

// checkCgroups mirrors ValidateKubeletConfiguration, and setupNode for a root cgroup.
func (c *checker) checkCgroups() {
	if system := c.get(kubelet.SystemCgroups); system.isFilled() {
		c.needs(system, "the setting", kubelet.CgroupRoot)
		if system.is("/") && !c.Target.Windows {
			c.invalid(system, "the cgroup cannot be the root")
		}
	}
	cpus := c.get(kubelet.ReservedCPUs)
	if !cpus.isFilled() {
		return
	}
	for _, r := range reservations {
		if cgroup := c.get(r.cgroup); cgroup.isFilled() {
			c.conflict(cgroup, "", "the setting cannot be used with "+cpus.name())
			if cgroup.given == nil {
				c.conflict(cpus, "", "the setting cannot be used with the "+cgroup.name()+" that the installer sets; "+
					"give an empty --"+r.cgroup.FlagName()+"= as well", cgroup)
			}
		}
	}
}

// checkSystemdSlice refuses a root with an empty part, at which CgroupName.ToSystemd panics.
func (c *checker) checkSystemdSlice() {
	root := c.get(kubelet.CgroupRoot)
	hasEmptyPart := strings.Contains(root.text, "//") || len(root.text) > 1 && strings.HasSuffix(root.text, "/")
	if !hasEmptyPart || c.Target.Windows {
		return
	}
	if driver := c.get(kubelet.CgroupDriver); driver.is("systemd") {
		c.conflict(root, "", "with the systemd driver, kubelet panics at a doubled or trailing slash", driver)
	}
}

// A reservation is a level of enforcement, with the settings that it needs.
type reservation struct {
	level           string
	cgroup, amounts kubelet.Setting
}

var reservations = [...]reservation{
	{level: "kube-reserved", cgroup: kubelet.KubeReservedCgroup, amounts: kubelet.KubeReserved},
	{level: "system-reserved", cgroup: kubelet.SystemReservedCgroup, amounts: kubelet.SystemReserved},
}

// checkEnforcement mirrors what ValidateKubeletConfiguration asks of the levels at which
// a Node's allocatable resources are enforced.
func (c *checker) checkEnforcement() {
	if !c.gives(kubelet.EnforceNodeAllocatable) && !c.gives(kubelet.CgroupsPerQOS) {
		return
	}
	enforce := c.get(kubelet.EnforceNodeAllocatable)
	levels := c.enforcedLevels(enforce)
	for _, level := range levels {
		whole, isCompressible := strings.CutSuffix(level, "-compressible")
		switch {
		case level == "none" && len(levels) > 1:
			c.conflict(enforce, level, "level none cannot be given with others")
		case isCompressible && slices.Contains(levels, whole):
			c.conflict(enforce, level, "levels "+whole+" and "+level+" exclude each other")
		default:
			c.checkReservation(enforce, level)
		}
	}
	onlyNone := c.release >= 31 && slices.Equal(levels, []string{"none"})
	if perQOS := c.get(kubelet.CgroupsPerQOS); perQOS.is("false") && len(levels) > 0 && !onlyNone {
		enforce.open = false // a filling can add levels, but not take these away
		enforce.unseen = c.table.IsUnseen(enforce.setting)
		c.conflict(perQOS, "", "false needs an empty "+enforce.name(), enforce)
	}
}

// enforcedLevels returns the valid levels, once each, and records the others.
func (c *checker) enforcedLevels(enforce answer) (levels []string) {
	choices := []string{"pods", "none", "kube-reserved", "system-reserved"}
	if c.release >= 32 {
		choices = append(choices, "kube-reserved-compressible", "system-reserved-compressible")
	}
	if enforce.given != nil {
		c.checkKeys(enforce, kubeletargs.InvalidValue, "level", choices)
	}
	for it := range enforce.items {
		switch level := it.Key; {
		case !slices.Contains(choices, level):
		case !slices.Contains(levels, level):
			levels = append(levels, level)
		case c.release >= 31 || level == "none":
			c.broken(enforce, kubeletargs.Problem{Code: kubeletargs.Duplicate, Key: level, Cause: "level " + level + " is given twice"})
		}
	}
	return levels
}

// checkReservation wants a level's cgroup. It also wants something to be reserved, since
// with nothing enforceExistingCgroup fails, and the container manager does not start.
func (c *checker) checkReservation(enforce answer, level string) {
	for _, r := range reservations {
		switch {
		case !strings.HasPrefix(level, r.level):
		case c.get(r.cgroup).isEmpty():
			c.needs(enforce, "level "+level, r.cgroup)
		case !c.Target.Windows && c.minor >= kubelet.Oldest:
			c.needs(enforce, "level "+level, r.amounts)
		}
	}
}

// checkCFSQuota mirrors ValidateKubeletConfiguration, which wants a gate for any period but the default.
func (c *checker) checkCFSQuota() {
	if !c.gives(kubelet.CPUCFSQuotaPeriod) {
		return
	}
	period := c.get(kubelet.CPUCFSQuotaPeriod)
	standard := answer{text: period.setting.Flag(c.release).Default}
	usual, _ := standard.duration()
	if d, known := period.duration(); known && d != usual {
		c.needsGate(period, "", "a period other than "+standard.text, "CustomCPUCFSQuotaPeriod")
	}
}

// checkCgroupVersion mirrors validateKubeletOSConfiguration on a node that is seen to run cgroup v1.
// The root of the unified hierarchy has cgroup.controllers, and that of v1 a folder for each controller.
func (c *checker) checkCgroupVersion() {
	const mount = "sys/fs/cgroup"
	lacks := c.table.Files.Lacks
	if lacks == nil || c.Target.Windows {
		return
	}
	fail, oomKill := c.get(kubelet.FailCgroupv1), c.get(kubelet.SingleProcessOOMKill)
	if !fail.is("true") && !oomKill.is("false") || !lacks(mount+"/cgroup.controllers") || lacks(mount+"/memory") {
		return
	}
	const onV1 = "the node runs cgroup v1, "
	if oomKill.is("false") {
		c.conflict(oomKill, "", onV1+"on which kubelet refuses the value false")
	}
	switch {
	case !fail.is("true"):
	case fail.given != nil:
		c.conflict(fail, "", onV1+"so kubelet would exit")
	default:
		c.add(nil, kubeletargs.Problem{Code: kubeletargs.Conflict, Warning: fail.unseen,
			Source: kubeletargs.Source{File: mount}, Field: kubelet.FailCgroupv1.FieldPath(),
			Cause: onV1 + "on which kubelet " + kubelet.ReleaseName(c.minor) + " exits unless this field is false"})
	}
}
