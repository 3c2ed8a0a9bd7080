#include "d3d12/timeline/input_planning.h"

#include "base/text.h"
#include "d3d12/api/calls.h"
#include "d3d12/timeline/record_accesses.h"
#include "d3d12/timeline/running_gpu.h"

namespace fp {

void InputPlanning::reach_through_records(const api::Call& call, Accesses& reached) {
  const auto records = read_records(call, at_.bindings, at_.objects,
                                    std::bind_front(&InputPlanning::read_now, this));
  at_.list_once(at_.result.plan.addressed);
  if (!records) return at_.skip("the call's records cannot be translated: " + records.error());
  if (const size_t lost = add_record_accesses(call, *records, at_.bindings, at_.bound, reached)) {
    at_.gap(GapKind::Unsupported,
            text("{} of the addresses in the call's records lie in no buffer, "
                 "and are replayed as null",
                 lost));
  }
}

std::expected<Bytes, std::string> InputPlanning::read_now(uint64_t address, uint64_t size) {
  Accesses found(at_.objects);
  found.add_address(address, size, {});
  if (!at_.request.gpu) return std::unexpected("they are not followed here");
  if (found.all().empty()) return std::unexpected("they lie in no buffer");
  if (at_.unrun.touch(found.all()[0]) && !run_so_far_())
    return std::unexpected("the GPU writes them where the submission cannot be split");
  Copy copy{.kind = CopyKind::Records, .region = found.all()[0].region, .reader = at_.number};
  auto bytes = at_.request.gpu->read(copy);
  if (bytes) at_.result.plan.records.push_back(copy);
  return bytes;
}

void InputPlanning::want_inputs(const std::vector<Access>& accesses) {
  for (const Access& access : accesses) {
    if (!at_.request.gpu || access.use.writes || access.is_structure() ||
        !at_.is_chosen(CopyKind::Input, access)) {
      continue;
    }
    auto copy = at_.within_limit(
        access, copy_of_input(*access.resource, access.region, at_.request.queue_type));
    if (copy) copy->reader = at_.number;
    at_.wanted.add(copy, copy ? std::max(at_.number, 1U) - 1 : at_.number);
  }
}

void InputPlanning::after_build(const api::Call& call, std::vector<Access> named) {
  std::erase_if(named, [](const Access& each) { return !each.use.writes || each.is_structure(); });
  for (const Access& each : named)
    at_.note_incomparable(each, "the sizes of acceleration structures");
  at_.keep_contents(CopyKind::Query, named);
  if (const auto* build = call.as<api::list::BuildRaytracingAccelerationStructure>())
    scribble(build->pDesc->ScratchAccelerationStructureData);
}

void InputPlanning::scribble(uint64_t address) {
  if (const auto place = at_.objects.locate(address)) at_.result.scribbled.insert(place->buffer);
}

}  // namespace fp
