package scan_test

const getK3s = "#!/bin/sh\ncurl -sfL https://get.k3s.io | "

var k3sCases = []scanCase{
	{name: "a KThreesControlPlane", version: "own", places: 1, text: `
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KThreesControlPlane
spec:
  version: v1.35.0+k3s1
  kthreesConfigSpec:
    agentConfig:
      nodeName: "{{ ds.meta_data.local_hostname }}"
      kubeProxyArgs: [a=b]
      nodeLabels: ["pool=${POOL}"]
      nodeTaints: ["a=b:Never"] #!invalid-value
      kubeletArgs:
      - provider-id=example://{{ ds.meta_data.instance_id }}
      - pod-infra-container-image=a #!removed-flag
`},
	{name: "a KThreesConfigTemplate", places: 1, text: `
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KThreesConfigTemplate
spec:
  template:
    spec:
      agentConfig:
        kubelet: {extraArgs: [v=2]} #!dropped
      serverConfig:
        cloudProviderName: aws #!invalid-value
`},
	{name: "a patch for either", places: 2, text: `
- {op: add, path: /spec/kthreesConfigSpec/agentConfig/nodeLabels, value: [a b=c]} #!invalid-key
---
- {op: add, path: /spec/template/spec/agentConfig/kubeletArgs/-, value: planted=x} #!unknown-flag
`},
	{name: "a command", places: 1, text: `
#!/bin/sh
sudo /usr/local/bin/k3s agent --token "$TOKEN" \
  --node-label "a b=c" #!invalid-key
`},
	{name: "RKE2's command", places: 1, text: "#!/bin/sh\nrke2 server --kubelet-arg=planted=x #!unknown-flag\n"},
	{name: "install.sh's arguments", places: 1, text: getK3s + `K3S_TOKEN=$T sh -s - server --disable traefik \
  --kubelet-arg="kube-reserved=cpu=1,memory=1Gi" --kubelet-arg "node-ip=$IP" \
  --kubelet-arg max-pods=many #!invalid-value
`},
	{name: "install.sh's variable", places: 1, text: getK3s + `INSTALL_K3S_EXEC="server \
  --kubelet-arg=eviction-soft-grace-period=memory.available=1m \
  --node-taint a=b:Never" sh - #!invalid-value
`},
	{name: "that variable exported, which each shell at the end of a pipe gets", places: 2, text: `
#!/bin/sh
export INSTALL_K3S_EXEC="--kubelet-arg planted=x" #!unknown-flag
curl -sfL https://get.k3s.io | sh -
curl -sfL https://example.com/other | bash
`},
	{name: "quotes in that variable", text: getK3s + `INSTALL_K3S_EXEC="--kubelet-arg 'v=2'" sh - #?unresolved`},
	{name: "more options in a variable", places: 1, text: getK3s + "sh -s - --node-label a=b $MORE #?unresolved\n"},
	{name: "an option with no value", places: 1, text: "#!/bin/sh\nk3s server --kubelet-arg #!invalid-value\n"},
	{name: "another program's option", text: "#!/bin/sh\nbash add-node.sh --node-label a #?unresolved\n"},
	{name: "cloud-init's command", places: 1, text: `
#cloud-config
runcmd:
- curl -sfL https://get.k3s.io | sh -s - agent --node-taint a=b:Never #!invalid-value
`},

	{name: "kubelet-arg with no items", places: 1, text: "token: a\nkubelet-arg: #!invalid-value\n# - max-pods=50\n"},
	{name: "kubelet-arg with an empty text", places: 1, text: "kubelet-arg+: '' #!invalid-value\n"},
	{name: "kubelet-arg with an empty list", places: 1, text: "kubelet-arg: []\n"},
	{name: "nothing added to earlier files", places: 1, text: "kubelet-arg+:\nnode-taint+:\n"},
	{name: "items that a template writes", file: "a.yaml.j2", places: 1, text: `
kubelet-arg:
{{ more | to_yaml }} #?unresolved
`},
	{name: "what k3s refuses from 1.32", version: "1.32", places: 1, text: `
node-taint: #!invalid-value
kubelet-arg:
- fail-swap-on #!dropped
- v=2
`},
	{name: "and takes before", version: "1.31", places: 1, text: "node-taint:\nkubelet-arg: [fail-swap-on, v=2]\n"},
	{name: "two taints in an item before 1.32", version: "1.31", places: 1, text: "node-taint: ['a:NoExecute,b:NoExecute']\n"},
	{name: "discarded taints are still parsed", places: 1, text: `
node-taint: ["a:NoExecute", "a:NoExecute"] #!duplicate
kubelet-arg: ["register-with-taints=b:NoExecute"] #!dropped
`},
	{name: "a file's name in the next entry", places: 1, text: "kubelet-arg:\n- --config #?unresolved\n- /etc/kubelet.yaml\n"},
	{name: "sysctls that replace the drop-in's", places: 1, text: "kubelet-arg: [allowed-unsafe-sysctls+=net.core.somaxconn] #?dropped\n"},
	{name: "sysctls after the flag's", version: "1.31", places: 1, text: "kubelet-arg: [allowed-unsafe-sysctls+=net.core.somaxconn]\n"},
	{name: "sysctls with no ServiceLB", places: 1, text: "disable: traefik,servicelb\nkubelet-arg: [allowed-unsafe-sysctls=kernel.sem]\n"},
	{name: "sysctls under RKE2", places: 1, text: "cni: cilium\nkubelet-arg: [allowed-unsafe-sysctls=kernel.sem]\n"},
	{name: "a value before k3s's own", places: 1, text: "kubelet-arg: [read-only-port-=10255] #!dropped\n"},
	{name: "what k3s does not mend", places: 1, text: "kubelet-arg: [eviction-soft=memory.available<1Gi] #!conflict\n"},
	{name: "what an earlier file may mend", places: 1, text: "kubelet-arg+: [eviction-soft=memory.available<1Gi] #?conflict\n"},
	{name: "klog's flag under k3s", file: "etc/rancher/k3s/config.yaml", places: 1, text: "kubelet-arg: [log-file=/l] #!removed-flag\n"},
	{name: "klog's flag under RKE2", file: "etc/rancher/rke2/config.yaml", places: 1, text: "kubelet-arg: [log-file=/l]\n"},
	{name: "an option that becomes a flag", places: 1, text: "#!/bin/sh\nk3s agent --node-name a \\\n -i 10.0.0.x #!invalid-value\n"},
	{name: "the same for install.sh", places: 1, text: getK3s + "sh -s - --node-ip=10.0.0.x #!invalid-value\n"},
	{name: "another script's option", text: "#!/bin/sh\n./install.sh --node-ip eth0\n"},
	{name: "another command's option", text: "#!/bin/sh\nk3s etcd-snapshot save --node-name a_b\n"},
	{name: "a word that ends the options", places: 1, text: getK3s + "sh -s - server --cluster-init true --node-label a=b #?dropped\n"},
	{name: "INSTALL_K3S_VERSION", version: "own", places: 1, text: getK3s +
		"INSTALL_K3S_VERSION=v1.35.1+k3s1 sh -s - --kubelet-arg pod-infra-container-image=a #!removed-flag\n"},
	{name: "a channel, through sudo", version: "own", places: 1, text: getK3s +
		"sudo INSTALL_K3S_CHANNEL=v1.31 sh -s - --kubelet-arg fail-swap-on --kubelet-arg v=2\n"},
	{name: "the caller's release beats it", version: "1.32", places: 1, text: getK3s +
		"INSTALL_K3S_CHANNEL=v1.31 sh -s - --kubelet-arg fail-swap-on --kubelet-arg v=2 #!dropped\n"},
	{name: "the release of a file that user data writes", version: "own", places: 1, text: `
#cloud-config
write_files:
- path: /etc/rancher/rke2/config.yaml
  content: |
    kubelet-arg: [pod-infra-container-image=a] #!removed-flag
runcmd:
- curl -sfL https://get.rke2.io | INSTALL_RKE2_VERSION=v1.35.1+rke2r1 sh -
`},
	{name: "two releases in one file", version: "own", places: 1, text: `
#!/bin/sh
k3s agent --kubelet-arg pod-infra-container-image=a #?going-away
curl -sfL https://get.k3s.io | INSTALL_K3S_CHANNEL=v1.34 sh -
curl -sfL https://get.k3s.io | INSTALL_K3S_CHANNEL=v1.35 sh -
`},
	{name: "the provider's cloud provider comes last", places: 1, text: `
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KThreesControlPlane
spec:
  kthreesConfigSpec:
    agentConfig:
      kubeletArgs: [cloud-provider=] #!dropped
    serverConfig:
      clusterDNS: 10.43.0.x #!invalid-value
      clusterDomian: a.local #!dropped
`},
	{name: "an RKE2ControlPlane's other keys", places: 1, text: `
apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: RKE2ControlPlane
spec:
  agentConfig:
    kubelet: {extraArgs: [alsologtostderr=true]}
    protectKernelDefault: true #!dropped
    cisprofile: cis #!dropped
  serverConfig:
    clusterDNS: 10.43.0.x #!invalid-value
    clusterDomian: a.local #!dropped
`},
}
