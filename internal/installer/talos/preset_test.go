package talos_test

import (
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/scan"
)

// explain returns what Talos gives the kubelet of a machine config, with one line for each value.
func explain(t *testing.T, text string) string {
	t.Helper()
	result := scan.CheckText("a.yaml", []byte(text), scan.Options{Target: flags.Target{Version: "1.34"}})
	if err := result.Err(); err != nil {
		t.Fatal(err)
	}
	place := result.Places[len(result.Places)-1]
	var lines strings.Builder
	for _, s := range config.Resolve(place.Flags, place.Target).Settings() {
		for _, v := range s.Values {
			name, value := s.Field, v.Text
			if v.AsFlag {
				name = "--" + s.Flag
			}
			if v.Unknown {
				value = "?"
			}
			if v.Installer == "Talos" {
				lines.WriteString(strings.Join(strings.Fields(name+" "+v.Key+" "+value), " ") + "\n")
			}
		}
	}
	return lines.String()
}

func TestWhatTalosSetsOnAWorker(t *testing.T) {
	const want = `--bootstrap-kubeconfig /etc/kubernetes/bootstrap-kubeconfig
--cert-dir /var/lib/kubelet/pki
--config /etc/kubernetes/kubelet.yaml
--hostname-override ?
--kubeconfig /etc/kubernetes/kubeconfig-kubelet
--node-ip ?
address 0.0.0.0
authentication.anonymous.enabled false
authentication.webhook.enabled true
authentication.x509.clientCAFile /etc/kubernetes/pki/ca.crt
authorization.mode Webhook
cgroupRoot /
clusterDNS ?
clusterDomain cluster.local
containerRuntimeEndpoint unix:///run/containerd/containerd.sock
failSwapOn false
kubeletCgroups /podruntime/kubelet
logging.format json
oomScoreAdj -450
port 10250
protectKernelDefaults true
resolvConf /system/resolved/resolv.conf
rotateCertificates true
serializeImagePulls false
shutdownGracePeriod 30s
shutdownGracePeriodCriticalPods 10s
staticPodPath /etc/kubernetes/manifests
staticPodURL ?
streamingConnectionIdleTimeout 5m0s
systemCgroups /system
systemReserved cpu 50m
systemReserved ephemeral-storage 256Mi
systemReserved memory 384Mi
systemReserved pid 100
tlsMinVersion VersionTLS13
`
	if got := explain(t, "version: v1alpha1\nmachine: {type: worker, kubelet: {}}\n"); got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

func TestWhatOtherKeysChange(t *testing.T) {
	const whole = "version: v1alpha1\nmachine:\n  type: controlplane\n"
	const plain = whole + "  kubelet: {}\n"
	const newer = whole + "---\n{apiVersion: v1alpha1, kind: KubeNetworkConfig, dnsDomain: a.b}\n" +
		"---\n{apiVersion: v1alpha1, kind: KubeletConfig}\n"
	for _, c := range []struct{ text, has, lacks string }{
		{text: plain, has: "systemReserved memory 512Mi", lacks: "seccompDefault"},
		{text: plain, has: "registerWithTaints ?", lacks: "--cloud-provider"},
		{text: "machine: {kubelet: {}}", has: "systemReserved memory ?", lacks: "staticPodPath"},
		{text: plain + "  features: {diskQuotaSupport: true}", has: "LocalStorageCapacityIsolationFSQuotaMonitoring true"},
		{text: plain + "cluster: {externalCloudProvider: {enabled: true}}", has: "--cloud-provider external"},
		{text: plain + "cluster: {network: {dnsDomain: a.b}}", has: "clusterDomain a.b"},
		{text: newer, has: "clusterDomain a.b", lacks: "staticPodPath"},
		{
			text: whole + "  kubelet: {defaultRuntimeSeccompProfileEnabled: true, disableManifestsDirectory: true}",
			has:  "seccompDefault true", lacks: "staticPodPath",
		},
		{
			text: whole + "  kubelet: {skipNodeRegistration: true}",
			has:  "authentication.webhook.enabled false", lacks: "kubeconfig",
		},
		{text: whole + "  kubelet: {skipNodeRegistration: true}", has: "authorization.mode AlwaysAllow"},
		{
			text: whole + "  kubelet: {credentialProviderConfig: {providers: []}}",
			has: "--image-credential-provider-bin-dir /usr/local/lib/kubelet/credentialproviders\n" +
				"--image-credential-provider-config /etc/kubernetes/kubelet-credentialproviderconfig.yaml",
		},
	} {
		got := explain(t, c.text)
		if !strings.Contains(got, c.has+"\n") || c.lacks != "" && strings.Contains(got, c.lacks) {
			t.Errorf("%s\nwant %q and no %q in:\n%s", c.text, c.has, c.lacks, got)
		}
	}
}
