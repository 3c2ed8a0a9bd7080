# ./dev lint [--fix] [FILE...]: checks formatting, lint and types, by default of every tracked file.
# shellcheck shell=bash
# shellcheck disable=SC2154 # `checkout` comes from ./dev, and `huge_pages` from tasks.sh

# lint_with PATTERN COMMAND...: runs COMMAND on the `lint_files` that match. A failure is kept for
# the end, so that one run shows every finding.
lint_with() {
  local pattern=$1 file matches=()
  shift
  for file in "${lint_files[@]}"; do
    if [[ $file =~ $pattern && -f $file ]]; then matches+=("$file"); fi
  done
  ((${#matches[@]})) || return 0
  say "$*"
  "$@" "${matches[@]}" || lint_failures+=("$1")
}

# Brings a preset's compile commands and generated headers up to date, and compiles nothing.
generate_headers() {
  local build=$checkout/build/$1 headers
  configure "$1"
  ninja -C "$build" --quiet build.ninja || return
  mapfile -t headers < <(ninja -C "$build" -t targets all |
    sed -nE 's/^(.*\.(h|inc)): CUSTOM_COMMAND$/\1/p')
  ninja -C "$build" --quiet build.ninja "${headers[@]}"
}

check_layers() { python3 scripts/check_layers.py "$@"; }
check_names() { python3 scripts/check_names.py "$@"; }

tidy() {
  local preset
  for preset in sanitize windows linux; do generate_headers $preset || return; done
  env "$huge_pages" python3 scripts/tidy.py "$@"
}

task_lint() {
  local argument fix=false lint_files=() lint_failures=()
  for argument; do
    if [[ $argument == --fix ]]; then
      fix=true
    elif [[ -f $argument ]]; then
      lint_files+=("$(realpath --relative-to="$checkout" -- "$argument")")
    else
      die "lint takes --fix and files, and '$argument' is neither"
    fi
  done
  cd "$checkout" || exit
  ((${#lint_files[@]})) || mapfile -d '' lint_files < <(git ls-files -z)
  ((${#lint_files[@]})) || die "git lists no files in $checkout; name the files to lint"
  need_newer_tool ruff
  need_library_sources

  local cpp='\.(c|cpp|h)$' python='\.py$' typescript='^viewer/.*\.tsx?$'
  local web='^(viewer|tests)/.*\.(tsx?|js|css|html)$'
  if $fix; then
    lint_with "$cpp" clang-format -i
    lint_with "$python" ruff check --quiet --fix-only
    lint_with "$python" ruff format --quiet
    lint_with "$web" prettier --write
  fi
  lint_with "$cpp" clang-format --dry-run --Werror
  lint_with '\.(c|cpp|h|h\.in|j2)$' check_layers
  lint_with '\.cpp$' check_names
  lint_with '\.sh$|^dev$|^\.ci/run$' shellcheck --external-sources
  lint_with "$python" ruff check --quiet
  lint_with "$python" ruff format --quiet --diff
  lint_with '^(generator|scripts)/.*\.py$' mypy --strict
  lint_with '^python/.*\.py$' mypy --strict
  lint_with "$web" prettier --check
  lint_with "$typescript|^tests/.*\.js$" eslint
  lint_with "$typescript" tsc
  lint_with '\.cpp$' tidy
  ((${#lint_failures[@]} == 0)) && return
  say "lint failed: ${lint_failures[*]}"
  return 1
}
