# Runs beside a real API server, in the namespaces of realkubelet.Client. It puts there what the
# first node of a cluster would, and has boot.py answer the requests.
# usage: cluster.sh PYTHONPATH KUBEADM
set -eu
mount -t tmpfs t /etc/kubernetes # where kubeadm's dry run writes

# Discovery wants the cluster's certificate within the file.
kubectl config view --raw --flatten >discovery.conf
kubectl create configmap cluster-info --namespace kube-public >&2
"$2" init phase upload-config kubeadm --config first.yaml --kubeconfig kubeconfig >&2
kubectl create -f first-node.json >&2 # which the next phase annotates
"$2" init phase upload-config kubelet --config first.yaml --kubeconfig kubeconfig >&2

PYTHONUTF8=1 PYTHONPATH=$1 /usr/bin/python3 -B boot.py <requests
