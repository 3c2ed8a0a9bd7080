#include "d3d12/probe/timeline.h"

#include "base/error.h"
#include "d3d12/interpret/resource_states.h"
#include "model/overloaded.h"

namespace fp::probe {
namespace {

std::optional<ObjectId> object_made_by(const Step& step) {
  switch (step.kind) {
    case steps::Kind::Resource: return unpacked<steps::Resource>(step.bytes).info.id;
    case steps::Kind::Heap: return unpacked<steps::Heap>(step.bytes).id;
    case steps::Kind::DescriptorHeap: return unpacked<steps::DescriptorHeap>(step.bytes).info.id;
    case steps::Kind::Created: return unpacked<steps::Created>(step.bytes).id;
    case steps::Kind::Exported: return unpacked<steps::Exported>(step.bytes).id;
    default: return std::nullopt;
  }
}

}  // namespace

Descriptor TimelineObjects::descriptor(ObjectId heap, uint32_t index) {
  const Descriptor found = StoredObjects::descriptor(heap, index);
  if (found.kind != DescriptorKind::Unwritten) seen_slots[{heap, index}] = found;
  return found;
}

void add_build(std::vector<EventSpan>& builds, uint64_t event, bool joins) {
  if (!joins) builds.push_back({.first = event});
  builds.back().last = event;
}

Timeline::Timeline(StepSource& source) : source_(source) {
  source.rewind();
  while (std::optional<Step> step = source.next()) {
    if (step->kind == steps::Kind::Submission && !step->events.empty())
      submissions_[step->events.back()] = steps_.size();
    if (const std::optional<ObjectId> id = object_made_by(*step)) {
      // An object is given again after each restart.
      std::vector<size_t>& known = made_by_[*id];
      if (std::ranges::none_of(known, [&](size_t each) { return steps_[each].kind == step->kind; }))
        known.push_back(steps_.size());
    }
    steps_.push_back(std::move(*step));
  }
}

std::span<const size_t> Timeline::steps_of(ObjectId object) const {
  const auto found = made_by_.find(object);
  return found == made_by_.end() ? std::span<const size_t>() : found->second;
}

const Standing& Timeline::seek(uint64_t event) {
  const auto found = submissions_.lower_bound(event);
  if (found == submissions_.end() || std::cmp_less(event, steps_[found->second].events.front()))
    unknowable("event {} is on no command list", event);
  standing_ = {};
  objects_.emplace([this](Hash hash) {
    auto& shader = shaders_[hash];
    if (!shader) shader = pipeline_shader(hash, source_.shader(hash));
    return shader;
  });
  for (; standing_.step < found->second; ++standing_.step) follow(steps_[standing_.step]);
  return standing_;
}

void Timeline::follow(const Step& step) {
  if (step.kind == steps::Kind::Submission) return pass_submission();
  if (step.kind == steps::Kind::Contents) return;
  objects_->follow(step);
  if (step.kind == steps::Kind::Descriptors || step.kind == steps::Kind::Created) return;
  step.visit(
      Overloaded{[&](const steps::Resource& body) { standing_.alive.insert(body.info.id); },
                 [&](const steps::DescriptorHeap& body) { standing_.alive.insert(body.info.id); },
                 [&](const steps::Destroyed& body) { standing_.alive.erase(body.id); },
                 [&](const steps::Queue& body) { standing_.devices[body.id] = body.device; },
                 [&](const steps::Structure&) { standing_.structures.push_back(standing_.step); },
                 [&](const steps::Tiles& body) {
                   for (const auto& [tile, memory] : body.mappings)
                     standing_.tiles[body.resource][tile] = memory;
                 },
                 [&](const steps::Restart&) {
                   standing_ = {.step = standing_.step, .devices = standing_.devices};
                 },
                 [](const auto&) {}});
}

void Timeline::pass_submission() {
  const auto [known, is_new] = digests_.try_emplace(standing_.step);
  Digest& digest = known->second;
  if (is_new) {
    const Step& step = steps_[standing_.step];
    const auto submission = unpacked<steps::Submission>(step.bytes);
    bool joins = false;
    interpret(tapes_of(submission), no_objects(), [&](const Action& action) {
      if (action.kind == ActionKind::Barrier) {
        digest.barriers.insert(digest.barriers.end(), action.encoded.begin(), action.encoded.end());
      } else if (is_gpu_work(action.kind)) {
        const bool builds = action.kind == ActionKind::Structure;
        if (builds) add_build(digest.builds, step.events.at(action.number), joins);
        joins = builds;
      }
    });
  }
  StateTracker states(*objects_, D3D12_COMMAND_LIST_TYPE_DIRECT);
  interpret(std::array{TapedList{digest.barriers}}, *objects_,
            [&](const Action& action) { states.apply(action); });
  states.decay();
  std::ranges::copy(digest.builds, std::back_inserter(standing_.builds));
}

}  // namespace fp::probe
