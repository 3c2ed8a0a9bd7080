#include "d3d12/plan/input_planning.h"

#include "d3d12/interpret/subresources.h"
#include "d3d12/plan/copies.h"

namespace fp {

InputPlanning::Reading InputPlanning::read(const Action& action, bool may_run) {
  Reading reading;
  reading.records = read_records(
      action, [&](uint64_t address, uint64_t size) -> std::expected<Bytes, std::string> {
        Accesses found(at_.objects);
        found.add_address(address, size, {});
        if (!at_.request.follows_inputs) return std::unexpected("they are not followed here");
        if (found.all().empty()) return std::unexpected("they lie in no buffer");
        const auto [memory, range] = in_memory(found.all()[0]);
        const bool is_unrun = unrun_.contains(memory) && unrun_[memory].overlaps(range);
        if (is_unrun && !may_run)
          return std::unexpected("the GPU writes them where the submission cannot be split");
        reading.must_run |= is_unrun;
        const auto [known, is_new] = given_.try_emplace(found.all()[0].region);
        if (is_new)
          reading.wanted.push_back(
              {.kind = CopyKind::Records, .region = known->first, .reader = at_.number});
        return known->second;
      });
  if (reading.wanted.empty()) given_.clear();
  return reading;
}

void InputPlanning::give(const Copy& records, std::expected<Bytes, std::string> bytes) {
  if (bytes) at_.result.plan.records.push_back(records);
  given_[records.region] = std::move(bytes);
}

void InputPlanning::want(const Action& action,
                         const std::expected<CallRecords, std::string>& records) {
  if (action.addressed) at_.note_addressed();
  if (action.addressed && !records)
    at_.skip("the call's records cannot be translated: " + records.error());
  for (const Access& access : action.named.all()) {
    if (!at_.request.follows_inputs || access.use.writes || access.is_structure() ||
        !at_.is_chosen(CopyKind::Input, access))
      continue;
    auto copy = at_.within_limit(
        access, copy_of_input(*access.resource, access.region, at_.request.queue_type));
    if (copy) copy->reader = at_.number;
    at_.wanted.add(copy, copy ? std::max(at_.number, 1U) - 1 : at_.number);
  }
}

void InputPlanning::keep_sizes(std::vector<Access> named) {
  std::erase_if(named, [](const Access& each) { return !each.use.writes || each.is_structure(); });
  for (const Access& each : named)
    at_.note_incomparable(each, "the sizes of acceleration structures");
  at_.keep_contents(CopyKind::Query, named);
}

void InputPlanning::follow_scope(const Action& action) {
  in_pass_ = action.scope.place != Scope::Place::Outside;
  if (written_in_pass_.empty() || (in_pass_ && action.kind != ActionKind::Barrier)) return;
  for (const auto& [memory, written] : std::exchange(written_in_pass_, {})) {
    for (const Range range : written.ranges()) unrun_[memory].add(range);
  }
}

void InputPlanning::note_writes(std::span<const Access> accesses) {
  for (const Access& access : reads_addresses_ ? accesses : std::span<const Access>()) {
    if (!access.use.writes || access.is_structure() || !is_buffer(access.resource->info.desc))
      continue;
    // A slot of an array that names a buffer in another state is stale.
    if (access.use.shader && !copy_of_output(access, at_.request.queue_type)) continue;
    const auto [memory, range] = in_memory(access);
    (in_pass_ ? written_in_pass_ : unrun_)[memory].add(range);
  }
}

}  // namespace fp
