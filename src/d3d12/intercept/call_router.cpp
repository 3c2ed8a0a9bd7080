#include "d3d12/intercept/call_router.h"

#include "d3d12/intercept/numbered_jumps.h"

FP_NUMBERED_JUMPS(fp_routed_methods, 256, fp_route);

extern "C" [[gnu::used]] const void* fp_route(void** arguments, size_t count,
                                              size_t method) noexcept {
  return static_cast<fp::intercept::Routed*>(arguments[0])->router({arguments, count}, method);
}

namespace fp::intercept {

static_assert(std::size(fp_routed_methods) == kRoutedMethods);

const void* routed_method(size_t index) { return fp_routed_methods[index]; }

}  // namespace fp::intercept
