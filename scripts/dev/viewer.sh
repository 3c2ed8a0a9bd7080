# The tools that check the viewer: TypeScript, ESLint, Prettier and Playwright.
# shellcheck shell=bash
# shellcheck disable=SC2154 # `cache` and `checkout` come from ./dev

need_viewer_tools() {
  local viewer=$checkout/viewer
  cmp --silent "$viewer/package-lock.json" "$viewer/node_modules/installed.json" && return
  say "installing the viewer's tools"
  npm ci --prefix "$viewer" --prefer-offline --loglevel=error >&2 || die "npm could not install them"
  cp "$viewer/package-lock.json" "$viewer/node_modules/installed.json"
}

# viewer_tool TOOL ARGS...: runs one of them in viewer/. ARGS name files from the checkout's root.
viewer_tool() {
  local tool=$1
  shift
  need_viewer_tools
  (cd "$checkout/viewer" && "node_modules/.bin/$tool" "${@#viewer/}")
}

prettier() { viewer_tool prettier --log-level=warn "$@"; }
eslint() { viewer_tool eslint --max-warnings=0 "$@"; }
tsc() { viewer_tool tsc; } # It checks every file, whichever are named.

# The builds are done, and Wine has started.
test_viewer() { viewer_tool playwright test "$@"; }
