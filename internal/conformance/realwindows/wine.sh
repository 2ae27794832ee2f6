# Runs as process 1 of new user, mount, network and process namespaces, so
# Wine reaches no host, and its server and services end with us.
# usage: wine.sh FOLDER COMMAND...   where FOLDER becomes C:\k
set -eu
files=$1
shift
for folder in /run /var/lib; do mount -t tmpfs t $folder; done
export HOME=/run TMPDIR=/run WINEPREFIX=/run/prefix WINEDEBUG=-all LC_ALL=C.UTF-8
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' # or Wine would offer to download the first two
wineboot --init >&2
# Each file in the folder "variables" is a variable of the machine, as setx /m makes one.
shopt -s nullglob
for file in "$files"/variables/*; do
  wine reg add 'HKLM\System\CurrentControlSet\Control\Session Manager\Environment' /v "${file##*/}" /d "$(<"$file")" /f >&2
done
# Services start only after a reboot. This ends the server of that prefix, and no other.
wineserver --kill || true
wineserver --wait
ln -s "$files" $WINEPREFIX/drive_c/k

# Go's runtime needs one function of a library that Wine 8 lacks, and has under another name.
library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
if [[ ! -e $library ]]; then
  printf 'LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >/run/exports.def
  ld -m i386pep --shared -e 0 -o $library /run/exports.def
fi

cd $WINEPREFIX/drive_c/k
wine "$@"
