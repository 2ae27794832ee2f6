package realsystemd_test

import (
	"os"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs/internal/conformance/realsystemd"
	"github.com/kubeletargs/kubeletargs/systemd"
)

func TestHealthyNodesAreQuiet(t *testing.T) {
	savings := map[string]func(string) string{
		"as written":       func(s string) string { return s },
		"indented":         func(s string) string { return "  " + strings.ReplaceAll(s, "\n", "\n  ") },
		"no last line end": func(s string) string { return strings.TrimRight(s, "\n") },
	}
	for installer, files := range healthyNodes {
		for how, save := range savings {
			t.Run(installer+", "+how, func(t *testing.T) {
				t.Parallel()
				node := realsystemd.Node{Files: map[string]string{}}
				for name, content := range files {
					node.Files[name] = save(content)
				}
				compare(t, node, "kubelet.service")
				if _, problems := systemd.Resolve(os.DirFS(node.Write(t)), "kubelet"); problems.Err() != nil || len(problems) > 1 {
					t.Errorf("want at most one warning, got:\n%v", problems)
				}
			})
		}
	}
}

// healthyNodes are modelled on what each installer writes. They are not copies.
var healthyNodes = map[string]map[string]string{
	"kubeadm": {
		"usr/lib/systemd/system/kubelet.service": `[Service]
ExecStart=/usr/bin/kubelet
Restart=always
`,
		"usr/lib/systemd/system/kubelet.service.d/10-kubeadm.conf": `[Service]
Environment="KUBELET_KUBECONFIG_ARGS=--bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf --kubeconfig=/etc/kubernetes/kubelet.conf"
Environment="KUBELET_CONFIG_ARGS=--config=/var/lib/kubelet/config.yaml"
EnvironmentFile=-/var/lib/kubelet/kubeadm-flags.env
EnvironmentFile=-/etc/sysconfig/kubelet
ExecStart=
ExecStart=/usr/bin/kubelet $KUBELET_KUBECONFIG_ARGS $KUBELET_CONFIG_ARGS $KUBELET_KUBEADM_ARGS $KUBELET_EXTRA_ARGS
`,
		"etc/sysconfig/kubelet": `KUBELET_EXTRA_ARGS=--node-ip=10.0.0.1
`,
		"var/lib/kubelet/kubeadm-flags.env": `KUBELET_KUBEADM_ARGS="--container-runtime-endpoint=unix:///var/run/containerd/containerd.sock --pod-infra-container-image=registry.k8s.io/pause:3.10"
`,
	},
	"EKS on AL2": {
		"etc/systemd/system/kubelet.service": `[Service]
ExecStart=/usr/bin/kubelet \
    --config /etc/kubernetes/kubelet/kubelet-config.json \
    --kubeconfig /var/lib/kubelet/kubeconfig \
    --container-runtime-endpoint unix:///run/containerd/containerd.sock \
    --image-credential-provider-config /etc/eks/image-credential-provider/config.json \
    --image-credential-provider-bin-dir /etc/eks/image-credential-provider \
    $KUBELET_ARGS \
    $KUBELET_EXTRA_ARGS

Restart=on-failure
`,
		"etc/systemd/system/kubelet.service.d/10-kubelet-args.conf": `[Service]
Environment='KUBELET_ARGS=--node-ip=10.0.0.1 --v=2 --hostname-override=ip-10-0-0-1.ec2.internal --cloud-provider=external'
`,
		"etc/systemd/system/kubelet.service.d/30-kubelet-extra-args.conf": `[Service]
Environment='KUBELET_EXTRA_ARGS=--node-labels=eks.amazonaws.com/nodegroup=a --eviction-hard=memory.available<5%,nodefs.available<10% --max-pods=17'
`,
	},
	"EKS on AL2023": {
		"etc/systemd/system/kubelet.service": `[Service]
EnvironmentFile=/etc/eks/kubelet/environment
ExecStart=/usr/bin/kubelet $NODEADM_KUBELET_ARGS
`,
		"etc/eks/kubelet/environment": `NODEADM_KUBELET_ARGS=--config=/etc/kubernetes/kubelet/config.json --node-ip=10.0.0.1 --node-labels="a=b,c=d"`,
	},
	"AKS": {
		"etc/systemd/system/kubelet.service": `[Service]
Restart=always
EnvironmentFile=/etc/default/kubelet
SuccessExitStatus=143
ExecStart=/usr/bin/kubelet \
        --enable-server \
        --node-labels="${KUBELET_NODE_LABELS}" \
        --v=2 \
        --volume-plugin-dir=/etc/kubernetes/volumeplugins \
        $KUBELET_TLS_BOOTSTRAP_FLAGS \
        $KUBELET_CONFIG_FILE_FLAGS \
        $KUBELET_CONTAINERD_FLAGS \
        $KUBELET_CONTAINER_RUNTIME_FLAG \
        $KUBELET_CGROUP_FLAGS \
        $KUBELET_FLAGS
`,
		"etc/default/kubelet": `KUBELET_FLAGS=--address=0.0.0.0 --anonymous-auth=false --eviction-hard=memory.available<750Mi,nodefs.available<10%,nodefs.inodesFree<5% --feature-gates= --max-pods=110 
KUBELET_REGISTER_SCHEDULABLE=true
NETWORK_POLICY=
KUBELET_IMAGE=
KUBELET_NODE_LABELS=agentpool=a,kubernetes.azure.com/role=agent
`,
		"etc/systemd/system/kubelet.service.d/10-containerd.conf": `[Service]
Environment="KUBELET_CONTAINERD_FLAGS=--runtime-request-timeout=15m --container-runtime-endpoint=unix:///run/containerd/containerd.sock"
`,
		"etc/systemd/system/kubelet.service.d/10-tlsbootstrap.conf": `[Service]
Environment="KUBELET_TLS_BOOTSTRAP_FLAGS=--kubeconfig /var/lib/kubelet/kubeconfig --bootstrap-kubeconfig /var/lib/kubelet/bootstrap-kubeconfig"
`,
	},
	"kops": {
		"lib/systemd/system/kubelet.service": `[Service]
EnvironmentFile=/etc/sysconfig/kubelet
ExecStart=/usr/bin/kubelet "$DAEMON_ARGS"
`,
		"etc/sysconfig/kubelet": `DAEMON_ARGS="--anonymous-auth=false --eviction-hard=memory.available<100Mi,nodefs.available<10% --v=2 --config=/var/lib/kubelet/kubelet.conf"
HOME="/root"
`,
	},
	"kubespray": {
		"etc/systemd/system/kubelet.service": `[Service]
EnvironmentFile=-/etc/kubernetes/kubelet.env
ExecStart=/usr/bin/kubelet \
		$KUBE_LOGTOSTDERR \
		$KUBE_LOG_LEVEL \
		$KUBELET_API_SERVER \
		$KUBELET_ADDRESS \
		$KUBELET_PORT \
		$KUBELET_HOSTNAME \
		$KUBELET_ARGS \
		$DOCKER_SOCKET \
		$KUBELET_NETWORK_PLUGIN \
		$KUBELET_VOLUME_PLUGIN \
		$KUBELET_CLOUDPROVIDER
Restart=always
`,
		"etc/kubernetes/kubelet.env": `KUBE_LOG_LEVEL="--v=2"
KUBELET_ADDRESS="--node-ip=10.0.0.1"
KUBELET_HOSTNAME="--hostname-override=node1"



KUBELET_ARGS="--bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf \
--config=/etc/kubernetes/kubelet-config.yaml \
--kubeconfig=/etc/kubernetes/kubelet.conf \
--runtime-cgroups=/system.slice/containerd.service \
  "
KUBELET_CLOUDPROVIDER=""

PATH=/usr/local/bin:/usr/sbin:/usr/bin
`,
	},
	"GKE": {
		"etc/systemd/system/kubelet.service": `[Service]
Restart=always
EnvironmentFile=/etc/default/kubelet
ExecStart=/usr/bin/kubelet $KUBELET_OPTS
`,
		"etc/default/kubelet": `KUBELET_OPTS="--v=2 --config /home/kubernetes/kubelet-config.yaml --node-labels=a=b  --pod-sysctls='net.core.somaxconn=1024,net.ipv4.tcp_rmem=4096 87380 6291456' --runtime-cgroups=/system.slice/containerd.service"
KUBE_COVERAGE_FILE="/var/log/kubelet.cov"
`,
	},
}
