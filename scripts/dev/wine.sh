# A display and a Wine of this run's own, which end when the run does.
# shellcheck shell=bash
# shellcheck disable=SC2154 # `cache` comes from ./dev

wineserver=/usr/lib/wine/wineserver64

stop_wine_and_display() {
  if [[ -n ${wine_pid:-} ]]; then
    kill -INT "$wine_pid" 2>/dev/null || true
    wait "$wine_pid" || true
    rm -rf "$WINEPREFIX"
  fi
  kill "$display_pid" 2>/dev/null || true
  wait "$display_pid" || true
}

start_display() {
  local number pipe
  pipe=$(mktemp -u "$cache/display.XXXXXX")
  mkfifo "$pipe"
  setpriv --pdeathsig TERM Xvfb -displayfd 3 -screen 0 1920x1080x24 -nolisten tcp -noreset \
    3>"$pipe" </dev/null &>/dev/null &
  display_pid=$!
  trap stop_wine_and_display EXIT
  read -r number <"$pipe" || die "Xvfb did not start"
  rm "$pipe"
  export DISPLAY=:$number
  unset WAYLAND_DISPLAY
}

make_prefix() {
  export WINEPREFIX=$cache/wine-prefix WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=d'
  rm -rf "$WINEPREFIX"
  wineboot --init
  # DXVK divides by zero at Present when Xvfb reports a refresh rate of 0.
  wine reg add 'HKCU\Software\Wine\X11 Driver' /v UseXRandR /d N /f
  wine reg add 'HKCU\Software\Wine\X11 Driver' /v UseXVidMode /d N /f
  # A crash would otherwise wait in the debugger.
  wine reg add 'HKCU\Software\Wine\DllOverrides' /v winedbg.exe /d '' /f
  "$wineserver" --wait
}

# Wine has one server for each prefix. A prefix for each run, sharing only the C: drive, lets runs
# overlap and lets each stop its own server.
start_wine() {
  export WINEDEBUG=${WINEDEBUG--all} VKD3D_DEBUG=${VKD3D_DEBUG-none}
  export VKD3D_SHADER_DEBUG=${VKD3D_SHADER_DEBUG-none} LANG=${LANG:-C.UTF-8}
  start_display
  once wine-prefix "making a Wine prefix" make_prefix
  mkdir -p "$cache/runs"
  WINEPREFIX=$(mktemp -d "$cache/runs/wine.XXXXXX")
  export WINEPREFIX
  cp -a "$cache/wine-prefix"/{*.reg,dosdevices,.update-timestamp} "$WINEPREFIX"
  ln -s "$cache/wine-prefix/drive_c" "$WINEPREFIX/drive_c"
  # The first call names the server's socket in the prefix. Two at once could disagree on it.
  "$wineserver" --kill=0 2>/dev/null || true
  setpriv --pdeathsig INT "$wineserver" --foreground --persistent </dev/null &>/dev/null &
  wine_pid=$!
  until "$wineserver" --kill=0 2>/dev/null; do sleep 0.02; done
  # Wine's background programs keep the pipes of the first program open, so that one gets none.
  # It stays, minimised, or else the desktop would end and start again with some later program's.
  wine start /min notepad </dev/null &>/dev/null || die "Wine did not start; try deleting $cache"
}
