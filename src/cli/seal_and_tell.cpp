#include "cli/seal_and_tell.h"

#include "engine/backends.h"
#include "report/progress.h"
#include "report/seal_report.h"
#include "seal/sealer.h"

namespace fp {

SealedFile seal_and_tell(SealRequest request, const std::function<bool()>& should_stop) {
  ProgressBar bar;
  request.progress = [&](std::string_view what, uint64_t done, uint64_t total) {
    if (should_stop()) {
      throw Error(ExitCode::Incomplete,
                  text("sealing was interrupted, so {} was not written", request.output.string()));
    }
    bar.update(what, done, total);
  };
  const SealedFile sealed = seal_spool(backend_named(api_of_spool(request.spool)), request);
  bar.erase();
  print_sealed(sealed);
  return sealed;
}

}  // namespace fp
