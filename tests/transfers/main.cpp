// Runs each CASE or CASE:FORMAT on the command line, and prints for each a line with the argument,
// `pass`, `skip` or `fail`, and the reason, separated by tabs.
#include <cstdio>
#include <map>

#include "cases.h"
#include "format/texel_format.h"

namespace fp {
namespace {

void run_case(Rig& rig, std::string_view argument) {
  static const std::map<std::string_view, void (*)(Rig&, DXGI_FORMAT)> kCases = {
      {"array", array_round_trip},
      {"line", line_round_trip},
      {"volume", volume_round_trip},
      {"samples", samples_round_trip},
      {"every_pattern", every_pattern},
      {"one_plane_alone", one_plane_alone},
      {"other_queues", other_queues},
      {"drawn_values", drawn_values},
      {"cleared_volume_slice", cleared_volume_slice},
      {"buffer_ranges", buffer_ranges},
      {"many_small_reads", many_small_reads},
      {"budget_holds", budget_holds},
      {"pool_reuse", pool_reuse},
      {"refusals", refusals},
      {"counted_objects", counted_objects},
      {"fence_waits", fence_waits},
      {"root_signature_bytes", root_signature_bytes},
  };
  const size_t colon = argument.find(':');
  const auto test = kCases.find(argument.substr(0, colon));
  const auto format =
      colon == argument.npos ? DXGI_FORMAT_UNKNOWN : format_named(argument.substr(colon + 1));
  if (test == kCases.end() || !format) bad_input("there is no such case or format");
  test->second(rig, *format);
}

std::string verdict(Rig& rig, std::string_view argument) {
  try {
    run_case(rig, argument);
    return "pass\t";
  } catch (const Skip& skip) {
    return "skip\t" + skip.reason;
  } catch (const std::exception& error) {
    return text("fail\t{}", error.what());
  }
}

}  // namespace
}  // namespace fp

int main(int count, char** arguments) {
  fp::Com<ID3D12Device> device;
  if (FAILED(D3D12CreateDevice(nullptr, D3D_FEATURE_LEVEL_11_0, device.iid(), device.out()))) {
    std::fputs("There is no Direct3D 12 device.\n", stderr);
    return 1;
  }
  fp::Rig rig(device.get());
  for (const char* argument : std::span(arguments + 1, count - 1)) {
    std::printf("%s\t%s\n", argument, fp::verdict(rig, argument).c_str());
    std::fflush(stdout);
  }
}
