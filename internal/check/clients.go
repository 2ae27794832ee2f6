package check

import (
	"net/url"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// This file holds the rules for how kubelet reaches the API server, the runtime and registries.

// checkKubeconfig covers what needs a client of the API server. Without one, BuildAuthn
// and BuildAuthz fail, and run skips bootstrapping.
func (c *checker) checkKubeconfig() {
	// Nearly every config file has the webhooks, so a flag that was not shown is no reason to speak of them.
	matters := func(a answer) bool { return !a.byField || !c.get(kubelet.Kubeconfig).unseen }
	if webhook := c.get(kubelet.AuthenticationTokenWebhook); webhook.is("true") && matters(webhook) {
		c.needs(webhook, "webhook authentication", kubelet.Kubeconfig)
	}
	if mode := c.get(kubelet.AuthorizationMode); mode.is("Webhook") && matters(mode) {
		c.needs(mode, "webhook authorization", kubelet.Kubeconfig)
	}
	if bootstrap := c.get(kubelet.BootstrapKubeconfig); bootstrap.isFilled() {
		if kubeconfig := c.get(kubelet.Kubeconfig); kubeconfig.isEmpty() && !kubeconfig.unseen {
			c.warn(bootstrap, kubeletargs.Unused, "", "with no "+kubeconfig.name()+", kubelet runs alone and never joins a cluster")
		}
	}
}

// checkAPIBurst refuses a rate limit that client-go's NewForConfigAndClient refuses.
func (c *checker) checkAPIBurst() {
	burst := c.get(kubelet.KubeAPIBurst)
	qps := c.get(kubelet.KubeAPIQPS)
	if isStarved(qps, burst) && c.get(kubelet.Kubeconfig).isFilled() {
		c.conflict(burst, "", "the burst must be above zero while "+qps.name()+" is", qps)
	}
}

// checkRegistryBurst warns of a rate limit that lets no pull through (throttleImagePulling).
func (c *checker) checkRegistryBurst() {
	burst := c.get(kubelet.RegistryBurst)
	qps := c.get(kubelet.RegistryQPS)
	if isStarved(qps, burst) {
		c.warn(burst, kubeletargs.Conflict, "", "with a burst of zero, every image pull fails unless "+qps.name()+" is zero too")
	}
}

// isStarved reports whether a rate limit is in force, and has no token to give.
func isStarved(qps, burst answer) bool {
	rate, _ := qps.integer()
	tokens, known := burst.integer()
	return known && tokens == 0 && rate > 0
}

// checkContentType refuses a type in which client-go cannot both write and watch (clientNegotiator).
func (c *checker) checkContentType(a answer) {
	mediaType, _, _ := strings.Cut(strings.ToLower(a.text), ";")
	switch strings.TrimSpace(mediaType) {
	case "", "application/vnd.kubernetes.protobuf", "application/json", "application/cbor":
	default:
		c.useless(a, "kubelet cannot talk to the API server in %s; use application/vnd.kubernetes.protobuf or application/json",
			report.Quote(a.text))
	}
}

// checkTrustBundleCache refuses a cache of size zero, at which NewInformerManager panics up to 1.32.
func (c *checker) checkTrustBundleCache() {
	maxPods := c.get(kubelet.MaxPods)
	n, known := maxPods.integer()
	if !known || n != 0 || c.release > 32 || !c.get(kubelet.Kubeconfig).isFilled() {
		return
	}
	if gate := c.gate("ClusterTrustBundleProjection"); gate.is("true") {
		c.conflict(maxPods, "", "zero makes kubelet panic while the feature gate ClusterTrustBundleProjection is on", gate)
	}
}

// checkCredentialProviders refuses half of a pair. With either, NewKubeGenericRuntimeManager
// loads the providers, and exits for lack of the other.
func (c *checker) checkCredentialProviders() {
	if config := c.get(kubelet.ImageCredentialProviderConfig); config.isFilled() {
		c.needs(config, "the flag", kubelet.ImageCredentialProviderBinDir)
	}
	if folder := c.get(kubelet.ImageCredentialProviderBinDir); folder.isFilled() {
		c.needs(folder, "the flag", kubelet.ImageCredentialProviderConfig)
	}
}

// checkEndpoint refuses what cri-client's GetAddressAndDialer cannot dial on Linux. It
// takes only a Unix socket, and of its URL only the path.
func (c *checker) checkEndpoint(a answer) {
	if c.Target.Windows || !a.isFilled() {
		return
	}
	const noSocket = "value %s is not a Unix socket, such as unix:///run/containerd/containerd.sock"
	written := a.written()
	if a.open {
		scheme, _, hasScheme := strings.Cut(written.Head(), "://")
		if hasScheme && !strings.EqualFold(scheme, "unix") {
			c.invalid(a, noSocket, report.Quote(written.String()))
		}
		return
	}
	u, err := url.Parse(a.text)
	if err != nil || u.Scheme == "" {
		u, err = url.Parse("unix://" + a.text)
	}
	switch {
	case err != nil || u.Scheme != "unix" || u.Path == "":
		c.invalid(a, noSocket, report.Quote(a.text))
	case u.Host != "":
		c.useless(a, noSocket+"; kubelet would dial only %s", report.Quote(a.text), report.Quote(u.Path))
	}
}
