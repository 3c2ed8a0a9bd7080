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

# viewer_tool TOOL ARGS...: runs one of them in the checkout's root, with the viewer's settings.
viewer_tool() {
  need_viewer_tools
  (cd "$checkout" && "viewer/node_modules/.bin/$1" "${@:2}")
}

prettier() { viewer_tool prettier --config viewer/package.json --log-level=warn "$@"; }
eslint() { viewer_tool eslint --config viewer/eslint.config.js --max-warnings=0 "$@"; }
tsc() { viewer_tool tsc --project viewer; } # It checks every file, whichever are named.

# The builds are done, and Wine has started.
test_viewer() { viewer_tool playwright test --config viewer "$@"; }
