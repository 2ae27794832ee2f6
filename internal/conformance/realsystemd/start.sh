# usage: bash start.sh TREE OUT UNIT_PATH
#
# Starts a private systemd, whose root is a copy of TREE in memory, and whose
# network, mounts, processes and cgroups are its own. It runs harness.service,
# and exits when that ends. It sees OUT as /.harness/out, and of the host only
# its libraries, read-only.
set -eu
cgroup=$(findmnt -n -t cgroup2 -o TARGET | head -1)$(sed -n 's/^0:://p' /proc/self/cgroup)/kubeletargs-$$
mkdir "$cgroup"
trap 'find "$cgroup" -depth -type d -exec rmdir {} +' EXIT

inside() {
  local tree=$1 out=$2 root=$2/root systemd=/usr/lib/systemd/systemd dir
  mkdir "$root"
  mount -t tmpfs root "$root"
  cp -a "$tree/." "$root"
  cd "$root"
  mkdir -p .harness/out dev proc run/systemd/system sys/fs/cgroup usr/lib/systemd
  cp "$systemd" usr/lib/systemd/
  [[ ! -e $systemd-executor ]] || cp "$systemd-executor" usr/lib/systemd/
  cp -L /bin/sh .harness/sh
  for dir in $(ldd "$systemd" /bin/sh | grep -o '/[^ ]* (' | sed 's|/[^/]*$||' | sort -u); do
    mkdir -p ".$dir"
    mount --bind -o ro "$(realpath "$dir")" ".$dir"
  done
  for dir in null urandom; do
    touch "dev/$dir"
    mount --bind "/dev/$dir" "dev/$dir"
  done
  mount --bind "$out" .harness/out
  mount -t proc proc proc
  mount -t tmpfs cgroups sys/fs/cgroup
  mount -t cgroup2 cgroup sys/fs/cgroup
  # A user's manager with these folders expands %t, %E, %C and %h as the system's does.
  timeout 120 env -i HOME=/root XDG_RUNTIME_DIR=/run XDG_CONFIG_HOME=/etc XDG_CACHE_HOME=/var/cache \
    SYSTEMD_UNIT_PATH="$3" SYSTEMD_LOG_TARGET=console SYSTEMD_LOG_LEVEL=notice \
    "$(command -v chroot)" . "$systemd" --user --unit=harness.service
}

(
  echo "$BASHPID" >"$cgroup/cgroup.procs"
  # The last exit keeps the shell as process 1, which systemd must not be.
  exec unshare -nmpfC --kill-child --mount-proc bash -euc "$(declare -f inside)"'; inside "$@"; exit' _ "$@"
)
