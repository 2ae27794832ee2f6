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
}
