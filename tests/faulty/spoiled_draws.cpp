#include "spoiled_draws.h"

#include <cstdlib>
#include <filesystem>

#include "hook.h"

namespace {

using List = ID3D12GraphicsCommandList;
using Draw = Hook<&List::DrawInstanced>;

std::string kind;
UINT spoiled_instances = 0;

void draw(List* list, UINT vertices, UINT instances, UINT first_vertex, UINT first_instance) {
  if (instances != spoiled_instances)
    return Draw::real(list, vertices, instances, first_vertex, first_instance);
  if (kind == "crash") TerminateProcess(GetCurrentProcess(), 1);
}

bool is_second_process() {
  const char* const mark = std::getenv("FAULT_FILE");
  if (!mark || std::filesystem::remove(mark)) return true;
  std::filesystem::create_directory(mark);
  return false;
}

}  // namespace

void spoil_draws(List* list, const std::string& fault) {
  if (fault == "unclear") Hook<&List::ClearRenderTargetView>::install(list, [](auto...) {});
  const size_t colon = fault.find(':');
  // A process may make several devices.
  if (colon == std::string::npos || !kind.empty()) return;
  kind = fault.substr(0, colon);
  spoiled_instances = std::stoul(fault.substr(colon + 1));
  if (kind != "flicker" || is_second_process()) Draw::install(list, draw);
}
