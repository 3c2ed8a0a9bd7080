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
  const auto found = std::ranges::find(known_backends, api, &Backend::api);
  if (found == known_backends.end())
    bad_input(
        "the capture is of the API '{}', which this version cannot run or check; try a later "
        "Frameproof",
        api);
  return **found;
}

const Backend& backend_of(const FrameFile& file) {
  const std::string api = file.meta("api");
  return api.empty() ? default_backend() : backend_named(api);
}

}  // namespace fp
