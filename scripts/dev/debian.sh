# Gets a Debian 13 with the project's packages: the machine itself, or a cached root on Debian 12.
# shellcheck shell=bash
# shellcheck disable=SC2154 # `cache` and `checkout` come from ./dev

root=$cache/debian-13

debian_release() {
  # shellcheck source=/dev/null
  (source /etc/os-release && [[ $ID == debian ]] && echo "${VERSION_ID:-}") || true
}

# The mirror that this machine already uses.
debian_mirror() {
  local mirror
  # shellcheck disable=SC2016 # apt expands $(REPO_URI)
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
  [[ -n $mirror ]] || die "apt knows no Debian mirror; check /etc/apt/sources.list"
  echo "$mirror"
}

apt_install() {
  as_root dpkg --configure -a # Finishes an installation that was interrupted.
  as_root apt-get update
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@"
}

install_packages() {
  local packages installed
  mapfile -t packages <"$checkout/scripts/dev/packages.txt"
  installed=$(dpkg-query -W -f '${db:Status-Status}\n' "${packages[@]}" 2>/dev/null |
    grep -cx installed || true)
  ((installed == ${#packages[@]})) && return
  rm -f "$cache/done/packages"
  once packages "installing the compilers, Wine and Mesa (a few minutes)" apt_install "${packages[@]}"
}

bootstrap_root() {
  apt_install debootstrap
  as_root rm -rf --one-file-system "$root"
  # In a mount namespace, so that an interrupted debootstrap leaves nothing mounted.
  as_root unshare --mount debootstrap --variant=minbase trixie "$root" "$(debian_mirror)"
  apt-config dump | { grep -i '^Acquire::.*Proxy' || true; } |
    as_root tee "$root/etc/apt/apt.conf.d/90host-proxy"
}

# Runs a command in the cached root, with the caller's folders, environment and exit code.
run_in_debian_13() {
  local enter=$checkout/scripts/dev/enter-root.sh
  once debian-13 "making a Debian 13 root in $root (about a minute)" bootstrap_root
  if ((EUID == 0)); then
    exec unshare --mount "$enter" "$root" "$checkout" "$@"
  fi
  # Only the real root can install packages, so that part alone goes through sudo.
  local packages
  mapfile -t packages <"$checkout/scripts/dev/packages.txt"
  once "root-packages-$(cksum <"$checkout/scripts/dev/packages.txt" | cut -d ' ' -f 1)" \
    "installing the compilers, Wine and Mesa in that root (a few minutes)" \
    as_root env DEBIAN_FRONTEND=noninteractive unshare --mount "$enter" "$root" "$checkout" \
    sh -c 'dpkg --configure -a && apt-get update && apt-get install -y --no-install-recommends "$@"' \
    sh "${packages[@]}"
  exec unshare --mount --map-root-user "$enter" "$root" "$checkout" "$@"
}
