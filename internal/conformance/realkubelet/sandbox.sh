# Runs as process 1 of new user, mount, network and process namespaces, so
# kubelet sees only loopback, cannot change sysctls or cgroups, and ends with us.
# usage: sandbox.sh MODE COMMAND...
set -eu
mode=$1
shift
for folder in /run /var/lib /var/log; do mount -t tmpfs t $folder; done
# Otherwise kubelet mounts its folder over itself, and 1.29 may then fail to rename a socket there.
mount --make-shared /var/lib
mount --bind /proc/sys /proc/sys
while read -r _ folder _; do
  case $folder in /proc/sys | /sys/fs/cgroup*) mount -o remount,bind,ro "$folder" ;; esac
done <<<"$(</proc/mounts)"
[[ -d /usr/libexec ]] && mount -t tmpfs t /usr/libexec # kubelet makes its plugin folder there
cp -r "$FILES"/. /run
[[ -d /run/etc ]] && mount -t overlay -o lowerdir=/run/etc:/etc overlay /etc
cp -r /run/pki /var/lib/pki && mkdir /var/lib/kubelet && mv /var/lib/pki /var/lib/kubelet
cd /run
[[ $mode == parse ]] && exec "$@"

ip link set lo up
containerd -c containerd.toml >containerd.log 2>&1 &
until [[ -S cri.sock ]]; do sleep .02; done

if [[ $mode == register || $mode == client ]]; then
  etcd --data-dir etcd --listen-client-urls http://127.0.0.1:2379 --advertise-client-urls http://127.0.0.1:2379 \
    --listen-peer-urls http://127.0.0.1:2380 >etcd.log 2>&1 &
  kube-apiserver --etcd-servers=http://127.0.0.1:2379 --bind-address=127.0.0.1 --advertise-address=127.0.0.1 \
    --endpoint-reconciler-type=none --tls-cert-file=pki/kubelet.crt --tls-private-key-file=pki/kubelet.key \
    --token-auth-file=tokens.csv --service-account-key-file=pki/kubelet.key \
    --service-account-signing-key-file=pki/kubelet.key --service-account-issuer=https://localhost \
    --service-cluster-ip-range=198.51.100.0/24 --enable-admission-plugins=NodeRestriction >apiserver.log 2>&1 &
  until kubectl --kubeconfig=kubeconfig get --raw /readyz >/dev/null 2>&1; do sleep .3; done
fi
[[ $mode == client ]] && KUBECONFIG=/run/kubeconfig exec "$@"

"$@" >kubelet.log 2>&1 &
kubelet=$!
trap 'cat kubelet.log >&2' EXIT
alive() { kill -0 $kubelet 2>/dev/null; }

if [[ $mode == register ]]; then
  until kubectl --kubeconfig=kubeconfig get node node-a -o json 2>/dev/null; do alive; sleep .3; done
  exit
fi

# The plugin manager is the last part to start.
for _ in {1..300}; do
  alive
  grep -q 'Starting Kubelet Plugin Manager' kubelet.log && break
  sleep .05
done
timeout "$(<while)" tail --pid=$kubelet -s .05 -f /dev/null || true
alive
if [[ $mode == metrics ]]; then
  exec 3<>/dev/tcp/127.0.0.1/10255
  printf 'GET /metrics HTTP/1.0\r\n\r\n' >&3
  cat <&3
fi
if [[ $mode == configz ]]; then
  kubectl --kubeconfig=kubeconfig --server=https://127.0.0.1:10250 get --raw /configz
fi
