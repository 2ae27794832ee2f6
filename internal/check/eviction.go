package check

import (
	"fmt"
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// checkImageGC mirrors ValidateKubeletConfiguration, which wants collection to stop below where it starts.
func (c *checker) checkImageGC() {
	low := c.get(kubelet.ImageGCLowThreshold)
	high := c.get(kubelet.ImageGCHighThreshold)
	stop, stopKnown := low.integer()
	start, startKnown := high.integer()
	if stopKnown && startKnown && stop >= start {
		cause := fmt.Sprintf("%s (%d) must be below %s (%d)", low.name(), stop, high.name(), start)
		c.conflict(blame(low, high), "", cause, low, high)
	}
}

// checkGracePeriods mirrors ParseThresholdConfig, which wants a period for each soft threshold.
func (c *checker) checkGracePeriods() {
	if !c.gives(kubelet.EvictionSoft) {
		return
	}
	soft := c.get(kubelet.EvictionSoft)
	periods := c.get(kubelet.EvictionSoftGracePeriod)
	needsPeriod := func(signal string) {
		if _, has := periods.lookup(signal); !has && !c.Full() {
			cause := "the threshold for " + report.Clip(signal) + " needs a period in " + periods.name()
			c.conflict(soft, signal, cause, periods)
		}
	}
	for it := range soft.items {
		if !isSwitchedOff(it.Value) {
			needsPeriod(it.Key)
		}
	}
	for _, signal := range c.table.OpenKeys(kubelet.EvictionSoft) {
		needsPeriod(signal)
	}
}

// isSwitchedOff reports whether parseThresholdStatement drops a threshold, as it does for these very texts.
func isSwitchedOff(threshold string) bool { return threshold == "0%" || threshold == "100%" }

// checkHardThresholds warns of the default thresholds that are lost, since
// loadConfigFile adds them only to a configuration that has none.
func (c *checker) checkHardThresholds() {
	hard := c.get(kubelet.EvictionHard)
	if hard.text == "" || !c.wantsWarnings() {
		return
	}
	var lost []string
	for _, signal := range [...]string{"memory.available", "nodefs.available", "imagefs.available", "nodefs.inodesFree"} {
		_, has := hard.lookup(signal)
		if !has && c.wouldHaveThreshold(signal) {
			lost = append(lost, signal)
		}
	}
	off := "the defaults and a config file's"
	if hard.byField {
		off = "the defaults"
	}
	if lost != nil && !hard.open {
		c.warn(hard, kubeletargs.DefaultsChanged, "",
			"any one hard threshold switches off "+off+", so there is none for "+report.Or(lost))
	}
}

// wouldHaveThreshold reports whether kubelet has a hard threshold for a signal if the user gives none.
// The loss of one that the installer needs is reported as such.
func (c *checker) wouldHaveThreshold(signal string) bool {
	rows := c.table.Rows(kubelet.EvictionHard)
	if len(rows) == 0 {
		return c.defaultThreshold(signal) != ""
	}
	return slices.ContainsFunc(rows, func(row *preset.Row) bool {
		_, has := row.Setting.Grammar().Items.Lookup(row.Value, signal)
		return has && !row.Needed
	})
}

// defaultThreshold returns the hard threshold that a config file with none has for a signal, or "".
func (c *checker) defaultThreshold(signal string) string {
	for _, t := range kubelet.DefaultThresholds {
		if t.Signal == signal && t.Windows == c.Target.Windows && t.Has(c.release) {
			return t.Amount
		}
	}
	return ""
}
