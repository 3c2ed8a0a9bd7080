# Fetches what Debian 13's binary packages lack, into the cache: source packages, and older and newer ones.
# shellcheck shell=bash
# shellcheck disable=SC2154 # `cache` comes from ./dev

# private_apt TYPE SUITE ARGS...: apt-get with lists of its own; the machine's settings stay as they are.
private_apt() {
  local type=$1 suite=$2 state=$cache/apt/$1-$2
  shift 2
  local options=(-o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o "Dir::State::Lists=$state/lists" -o Dir::Cache="$state" -o APT::Sandbox::User=root)
  mkdir -p "$state/lists/partial"
  # Signatures are checked. The expiry date is not: a mirror's copy of testing can be weeks old.
  echo "$type [check-valid-until=no] $(debian_mirror) $suite main" >"$state/sources.list"
  apt-get "${options[@]}" update
  apt-get "${options[@]}" "$@"
}

in_empty_folder() {
  rm -rf "$1"
  mkdir -p "$1"
  cd "$1" || exit
}

unpack_source() {
  in_empty_folder "$cache/downloads/$1"
  private_apt deb-src trixie source --download-only "$1"
  rm -rf "${cache:?}/sources/$1"
  mkdir -p "$cache/sources"
  dpkg-source --no-check --no-copy -x ./*.dsc "$cache/sources/$1"
}

# need_sources PACKAGE...: each in $cache/sources/PACKAGE.
need_sources() {
  local package
  for package; do
    once "source-$package" "fetching Debian's source package $package" unpack_source "$package"
  done
}

# SQLite's build is one C file that its Makefile assembles.
amalgamate_sqlite() {
  in_empty_folder "$cache/sources/sqlite3-amalgamation"
  ../sqlite3/configure --disable-tcl
  make sqlite3.c
}

need_library_sources() {
  need_sources sqlite3 libzstd cpp-httplib
  once sqlite3-amalgamation "preparing SQLite for the Windows build" amalgamate_sqlite
}

# unpack_package SUITE PACKAGE FOLDER: into FOLDER/PACKAGE.
unpack_package() {
  in_empty_folder "$3/$2"
  private_apt deb "$1" download "$2/$1"
  dpkg-deb -x ./*.deb .
  rm ./*.deb
}

# Debian 12's loader and libraries, in $FRAMEPROOF_OLDER_GLIBC.
need_older_glibc() {
  once older-glibc "fetching Debian 12's glibc" unpack_package bookworm libc6 "$cache/bookworm"
  export FRAMEPROOF_OLDER_GLIBC=$cache/bookworm/libc6/lib/x86_64-linux-gnu
}

# The tool starts through the newer suite's own loader and libc.
unpack_newer_tool() {
  local tool=$1 home=$cache/tools/$1 package
  in_empty_folder "$home"
  private_apt deb forky download "$tool" libc6 libgcc-s1
  for package in ./*.deb; do dpkg-deb -x "$package" .; done
  rm ./*.deb
  mkdir -p "$cache/tools/bin"
  local libraries=$home/usr/lib/x86_64-linux-gnu
  printf '#!/bin/bash\nexec %q --library-path %q %q "$@"\n' \
    "$libraries/ld-linux-x86-64.so.2" "$libraries" "$home/usr/bin/$tool" >"$cache/tools/bin/$tool"
  chmod +x "$cache/tools/bin/$tool"
}

# need_newer_tool TOOL: TOOL from Debian's next release, on the PATH.
need_newer_tool() {
  once "tool-$1" "fetching $1 from Debian's next release" unpack_newer_tool "$1"
  export PATH=$cache/tools/bin:$PATH
}
