labels:
  tier: web
  version: 1.10
  node-role.kubernetes.io/web: ""
taints: ["dedicated=web:NoSchedule"]
sysctls: [net.*]
flags:
  max-pods: 60
  root-dir: /mnt/fast disk/kubelet
  eviction-hard: {memory.available: 5%}
