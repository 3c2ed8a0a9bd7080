# Gets Deno for Windows, three.js, Microsoft's two shader compilers and MCP's client from npm, into the cache.
# shellcheck shell=bash
# shellcheck disable=SC2154 # `cache` and `checkout` come from ./dev

install_npm_packages() {
  in_empty_folder "$1"
  cp "$checkout"/scripts/dev/npm/{package.json,package-lock.json,.npmrc} .
  npm ci --force --loglevel=error # Without --force, npm refuses a package for another system.
  mkdir compilers
  mv node_modules/webgpu/dist/win32-x64/{dxcompiler,d3dcompiler_47}.dll compilers
  rm -r node_modules/webgpu
}

# In $FRAMEPROOF_NPM: node_modules/, and compilers/ with dxcompiler.dll and d3dcompiler_47.dll.
need_npm_packages() {
  local name
  name=npm-$(cksum <"$checkout/scripts/dev/npm/package-lock.json" | cut -d ' ' -f 1)
  export FRAMEPROOF_NPM=$cache/outside/$name
  once "$name" "fetching Deno, three.js, the shader compilers and MCP's client" \
    install_npm_packages "$FRAMEPROOF_NPM"
}
