#include "vulkan_game/renderdoc.h"

#include <dlfcn.h>

#include "base/error.h"

namespace fp::bench {
namespace {

// Version 1.0.0 of RenderDoc's table of functions, as far as it is needed.
struct RenderDoc {
  static constexpr int kVersion = 10000;

  void* unused[19];
  void (*start_frame_capture)(void* device, void* window);
  uint32_t (*is_frame_capturing)();
  uint32_t (*end_frame_capture)(void* device, void* window);
};

}  // namespace

void capture_with_renderdoc_if_loaded(Phases& phases) {
  void* const library = dlopen("librenderdoc.so", RTLD_NOW | RTLD_NOLOAD);
  if (!library) return;
  const auto get = reinterpret_cast<int (*)(int, RenderDoc**)>(dlsym(library, "RENDERDOC_GetAPI"));
  RenderDoc* api = nullptr;
  if (!get || !get(RenderDoc::kVersion, &api))
    runtime_failed("librenderdoc.so is loaded, but does not give its functions");
  phases.begin_capture = [api] { api->start_frame_capture(nullptr, nullptr); };
  phases.end_capture = [api] {
    if (!api->end_frame_capture(nullptr, nullptr))
      runtime_failed("RenderDoc captured nothing; its log says why");
  };
}

}  // namespace fp::bench
