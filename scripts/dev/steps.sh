# Set-up steps that run once, survive an interruption, and may be asked for by two runs at a time.
# shellcheck shell=bash
# shellcheck disable=SC2154 # `cache` comes from ./dev

# once NAME MESSAGE COMMAND...: runs COMMAND unless a step of this name has finished. The mark is
# written last, so an interrupted step starts again. The output goes to a log, shown on failure.
once() {
  local mark=$cache/done/$1 log=$cache/logs/$1.log message=$2 lock status=0
  shift 2
  [[ -e $mark ]] && return
  mkdir -p "$cache/done" "$cache/logs"
  exec {lock}>"$mark.lock"
  flock "$lock"
  if [[ ! -e $mark ]]; then
    say "$message"
    # In the background, since `set -e` is ignored inside a command whose status is tested.
    ("$@") </dev/null >"$log" 2>&1 {lock}>&- &
    wait $! || status=$?
    if ((status != 0)); then
      tail -n 25 "$log" >&2
      die "that failed; the whole output is in $log. Run the same command again to resume."
    fi
    touch "$mark"
  fi
  exec {lock}>&-
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}
