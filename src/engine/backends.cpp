#include "engine/backends.h"

#include "base/error.h"
#include "store/derived_tables.h"

namespace fp {
namespace {
std::vector<const Backend*> known_backends;
}  // namespace

void set_backends(std::vector<const Backend*> all) {
  known_backends = std::move(all);
  set_table_deriver([](const FrameFile& file, FrameWriter& tables) {
    backend_of(file).derive_tables(file, tables);
  });
}

const Backend& default_backend() { return *known_backends.at(0); }

const Backend& backend_named(std::string_view api) {
  if (api.empty()) return default_backend();
  const auto found = std::ranges::find(known_backends, api, &Backend::api);
  if (found == known_backends.end())
    bad_input(
        "the capture is of the API '{}', which this version cannot run or check; try a later "
        "Frameproof",
        api);
  return **found;
}

const Backend& backend_of(const FrameFile& file) { return backend_named(file.meta("api")); }

const Backend& backend_for_runtime(const std::string& runtime) {
  for (const Backend* backend : known_backends | std::views::drop(1)) {
    if (backend->is_own_runtime(runtime)) return *backend;
  }
  return default_backend();
}

}  // namespace fp
