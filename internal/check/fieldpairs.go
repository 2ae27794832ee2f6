package check

import (
	"time"

	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// This file holds the rules of ValidateKubeletConfiguration between settings, of which one has no flag.

// checkImageAge wants images to become too old only after they are old enough to be collected.
func (c *checker) checkImageAge() {
	maximum := c.get(kubelet.ImageMaximumGCAge)
	oldest, known := maximum.duration()
	if !known || oldest <= 0 {
		return
	}
	c.needsGate(maximum, "", "the setting", "ImageMaximumGCAge")
	minimum := c.get(kubelet.MinimumImageTTLDuration)
	if youngest, known := minimum.duration(); known && oldest <= youngest {
		c.conflict(maximum, "", "the age must be above "+minimum.name()+" ("+youngest.String()+")", minimum)
	}
}

func (c *checker) checkParallelPulls() {
	pulls := c.get(kubelet.MaxParallelImagePulls)
	serialize := c.get(kubelet.SerializeImagePulls)
	if n, _ := pulls.integer(); n > 1 && serialize.is("true") {
		c.conflict(pulls, "", "more than one pull needs "+serialize.name()+" to be false", serialize)
	}
}

// checkShutdown wants the period for critical pods to be a part of the whole, and only one way of giving periods.
func (c *checker) checkShutdown() {
	whole := c.get(kubelet.ShutdownGracePeriod)
	critical := c.get(kubelet.ShutdownGracePeriodCriticalPods)
	byPriority := c.get(kubelet.ShutdownGracePeriodByPodPriority)
	hasPriorities := len(c.entries(byPriority)) > 0
	if hasPriorities {
		c.needsGate(byPriority, "", "the setting", "GracefulNodeShutdownBasedOnPodPriority")
	}
	isGraceful := c.gate("GracefulNodeShutdown").is("true")
	for _, period := range [...]answer{whole, critical} {
		d, _ := period.duration()
		if d != 0 && d < time.Second && isGraceful {
			c.invalid(period, "%s is neither zero nor at least 1s", d)
		}
		if d <= 0 {
			continue
		}
		c.needsGate(period, "", "the setting", "GracefulNodeShutdown")
		if hasPriorities {
			c.conflict(period, "", "the setting cannot be used with "+byPriority.name(), byPriority.sure())
		}
	}
	total, totalKnown := whole.duration()
	part, _ := critical.duration()
	// If the gate is unknown, kubelet refuses a positive part either for this or for the gate.
	isJudged := isGraceful || part > 0 && !c.gate("GracefulNodeShutdown").is("false")
	if totalKnown && part > total && isJudged {
		cause := "the period is a part of " + whole.name() + " (" + total.String() + "), and cannot be longer"
		c.conflict(critical, "", cause, whole)
	}
}

func (c *checker) checkLogQuery() {
	query := c.get(kubelet.EnableSystemLogQuery)
	if !query.is("true") {
		return
	}
	c.needsGate(query, "", "the setting", "NodeLogQuery")
	if handler := c.get(kubelet.EnableSystemLogHandler); handler.is("false") {
		c.conflict(query, "", "the setting needs "+handler.name(), handler)
	}
}

// gatedFields have a value exactly while their gate is on.
var gatedFields = [...]kubelet.Setting{
	kubelet.CrashLoopBackOffMaxContainerRestartPeriod, kubelet.ImagePullCredentialsVerificationPolicy,
}

// checkGatedFields catches a field that was given without its gate. It also catches a gate
// that kubelet saw otherwise when it chose the field's default, before the flags had won.
func (c *checker) checkGatedFields() {
	for _, s := range gatedFields {
		f := s.Field(c.release)
		if f == nil {
			continue
		}
		field, gate := c.get(s), c.gate(f.Gate)
		switch {
		case field.given != nil:
			c.needsGate(field, "", "the setting", f.Gate)
		case gate.is("true") && field.isEmpty(), gate.is("false") && field.isFilled():
			c.conflict(c.get(kubelet.FeatureGates), f.Gate, "kubelet chooses the default of "+field.name()+
				" before this gate is set, and then refuses it; set the gate in the main config file", field, gate)
		}
	}
}

func (c *checker) checkPreloadedImages() {
	allowed := c.get(kubelet.PreloadedImagesVerificationAllowlist)
	if len(c.entries(allowed)) == 0 {
		return
	}
	const policyWithList = "NeverVerifyAllowlistedImages"
	if policy := c.get(kubelet.ImagePullCredentialsVerificationPolicy); !policy.is(policyWithList) {
		c.conflict(allowed, "", "the list needs "+policy.name()+" to be "+policyWithList, policy)
	}
	for _, pattern := range c.entries(allowed) {
		if fault := imagePatternFault(pattern.Text, c.release); fault != "" && !c.Full() {
			c.badEntry(allowed, pattern, "pattern "+report.Quote(pattern.Text)+" "+fault)
		}
	}
}

// checkRestartPeriod compares whole milliseconds, as kubelet does.
func (c *checker) checkRestartPeriod(a answer) {
	d, known := a.duration()
	d = d.Truncate(time.Millisecond)
	if known && (d < time.Second || d > 5*time.Minute) {
		c.invalid(a, "%s is not between 1s and 5m0s", a.text)
	}
}

// checkWebhookDefaults covers the webhooks that a config file switches on without a word.
func (c *checker) checkWebhookDefaults() {
	kubeconfig := c.get(kubelet.Kubeconfig)
	if !kubeconfig.isEmpty() || kubeconfig.unseen {
		return
	}
	for _, a := range [...]answer{c.get(kubelet.AuthenticationTokenWebhook), c.get(kubelet.AuthorizationMode)} {
		if a.given == nil && (a.is("true") || a.is("Webhook")) {
			cause := "with a config file " + a.name() + " is " + a.text + " by default, which needs " + kubeconfig.name()
			c.conflict(blame(c.get(kubelet.Config), c.get(kubelet.ConfigDir)), "", cause, a)
		}
	}
}
