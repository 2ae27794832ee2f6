apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigList
items:
- metadata: {name: control-plane}
  spec:
    initConfiguration:
      nodeRegistration:
        taints: []
        kubeletExtraArgs:
        - {name: provider-id, value: "aws:///{{ ds.meta_data.instance_id }}"}
        - {name: node-ip, value: "{{ ds.meta_data.local_ipv4 }}"}
        - {name: node-labels, value: "tier=system,example.com/id={{ ds.meta_data.instance_id }}"}
- metadata: {name: split-label}
  spec:
    joinConfiguration:
      nodeRegistration:
        kubeletExtraArgs:
        - {name: node-labels, value: "foo= bar"}
- metadata: {name: workers}
  spec:
    joinConfiguration:
      nodeRegistration:
        taints: [{key: dedicated, value: web, effect: NoSchedule}]
        kubeletExtraArgs:
        - {name: pod-infra-container-image, value: "registry.k8s.io/pause:3.10"}
