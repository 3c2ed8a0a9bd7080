#!/usr/bin/env bash
# enter-root.sh ROOT CHECKOUT COMMAND...: runs COMMAND with ROOT's system and this machine's other
# folders. It must start in a mount namespace of its own, so that the mounts end with it.
set -euo pipefail
root=$1 checkout=$2
shift 2

share() {
  [[ -d $root$1 ]] || mkdir -p "$root$1" 2>/dev/null || return 0
  mount --rbind "$1" "$root$1"
}

is_system() { [[ $1 =~ ^/(bin|boot|etc|lib|lib32|lib64|libx32|lost\+found|sbin|usr|var)(/|$) ]]; }

mount --bind "$root" "$root"
for folder in /*; do
  if [[ -d $folder && ! -L $folder ]] && ! is_system "$folder"; then share "$folder"; fi
done
for folder in /var/tmp "$checkout" "$(dirname "$root")" "$PWD" "${TMPDIR:-/tmp}"; do
  # A folder inside the system's, such as /var/lib/ci/work, but never /usr or /usr/bin itself.
  if is_system "$folder" && [[ $folder == /var/tmp || $folder == /*/*/* ]]; then share "$folder"; fi
done
for file in /etc/resolv.conf /etc/hosts; do
  [[ -e $root$file ]] || touch "$root$file"
  mount --bind "$file" "$root$file"
done

# npm must trust what this machine trusts, such as a company's mirror.
certificates=${NODE_EXTRA_CA_CERTS:-/etc/ssl/certs/ca-certificates.crt}
if [[ -f $certificates ]]; then
  export NODE_EXTRA_CA_CERTS=/etc/host-certificates.crt
  [[ -e $root$NODE_EXTRA_CA_CERTS ]] || touch "$root$NODE_EXTRA_CA_CERTS"
  mount --bind "$certificates" "$root$NODE_EXTRA_CA_CERTS"
fi

export PATH=/usr/bin:/usr/sbin:$PATH
exec unshare --root="$root" --wd="$PWD" "$@"
