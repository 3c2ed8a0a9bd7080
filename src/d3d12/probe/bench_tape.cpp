#include "d3d12/probe/bench_tape.h"

#include "base/error.h"
#include "d3d12/api/calls.h"
#include "d3d12/interpret/resource_states.h"
#include "d3d12/interpret/subresources.h"
#include "d3d12/plan/copies.h"

namespace fp::probe {
namespace {

using namespace api::list;

api::CallId id_of_call(ByteView encoded) {
  api::CallArena arena;
  api::Translator untranslated;
  ByteReader in(encoded);
  return api::decode(in, arena, untranslated).id;
}

Bytes shortened(const DrawCounts& counts, const DrawChange& change) {
  const auto vertices = change.vertices.value_or(counts.vertices.value());
  const auto instances = change.instances.value_or(counts.instances.value());
  const auto first_instance = static_cast<UINT>(counts.first_instance.value());
  if (!counts.first_index)
    return encoded_call(DrawInstanced{
        vertices, instances, static_cast<UINT>(counts.first_vertex.value()), first_instance});
  return encoded_call(
      DrawIndexedInstanced{vertices, instances, static_cast<UINT>(*counts.first_index),
                           static_cast<INT>(counts.first_vertex.value()), first_instance});
}

}  // namespace

void BenchTape::want(const StateNeed& need) {
  wanted_[{need.resource, need.subresource}] = need.state;
  stale_.emplace(need.resource, need.subresource);
}

void BenchTape::borrow(const StateNeed& need) {
  borrowed_[{need.resource, need.subresource}] = need.state;
}

void BenchTape::forget_wants() {
  wanted_.clear();
  stale_.clear();
}

void BenchTape::put_barriers() {
  std::map<Subresource, D3D12_RESOURCE_STATES> moves = std::exchange(borrowed_, {});
  for (const Subresource& each : std::exchange(stale_, {}))
    moves.try_emplace(each, wanted_.at(each));
  std::vector<D3D12_RESOURCE_BARRIER> barriers;
  for (const auto& [place, state] : moves) {
    const auto wanted = wanted_.find(place);
    if (wanted != wanted_.end() && wanted->second != state) stale_.insert(place);
    TrackedResource* resource = objects_.resource(place.first);
    if (!resource) continue;
    const D3D12_RESOURCE_STATES before =
        std::exchange(resource->state.subresources.at(place.second).state, state);
    if (before == state) continue;
    if (always_decays(resource->info)) decaying_.insert(place);
    barriers.push_back(legacy_barrier(
        {.resource = place.first, .subresource = place.second, .before = before, .after = state}));
  }
  if (std::exchange(has_unfinished_writes_, false))
    barriers.push_back({.Type = D3D12_RESOURCE_BARRIER_TYPE_UAV});
  if (!barriers.empty())
    put(encoded_call(ResourceBarrier{static_cast<UINT>(barriers.size()), barriers.data()}));
}

void BenchTape::start_list() {
  bound_ = {};
  submission_.lists.emplace_back();
  put(encoded_call(Reset{}));
}

// NOLINTNEXTLINE(misc-no-recursion): start_list() has made a list by then.
void BenchTape::put(ByteView encoded) {
  if (submission_.lists.empty()) start_list();
  Bytes& tape = submission_.lists.back().calls;
  tape.insert(tape.end(), encoded.begin(), encoded.end());
  events_.push_back(event_);
}

void BenchTape::add_call(ByteView encoded) {
  put_barriers();
  put_with_views(encoded);
}

// A plan counts each View as a call.
void BenchTape::put_with_views(ByteView encoded) {
  api::CallArena arena;
  api::Translator untranslated;
  for (ByteReader in(encoded); !in.done();) put(api::decode(in, arena, untranslated).bytes);
}

// A list can only go on to a later work of the same list, and cannot take back a changed state.
void BenchTape::bind(const FlatStretch& stretch, const FlatWork& work, const DrawChange& change) {
  std::vector<api::CallId> replaced;
  replaced.reserve(change.state.size());
  for (const Bytes& call : change.state) replaced.push_back(id_of_call(call));
  const FlatWork* const last = bound_.work;
  if (last && (last->list != work.list || last->number > work.number ||
               bound_.replaced != replaced || bound_.signature != change.signature)) {
    start_list();
  }
  // Mesa 25's lavapipe loses root constants if a query begins between them and the first draw.
  if (!change.before.empty()) put(change.before);
  const ObjectId pipeline = change.pipeline.value_or(work.pipeline);
  uint32_t from = bound_.work ? bound_.work->number : 0;
  // Setting a pipeline takes back some of the state that follows it.
  if (pipeline != bound_.pipeline) from = std::min(from, work.pipeline_call);
  for (const uint32_t call : work.state) {
    if (call < from) continue;
    if (call == work.pipeline_call && change.pipeline) {
      put(encoded_call(SetPipelineState{api::pointer_for<ID3D12PipelineState>(pipeline)}));
    } else if (call == work.signature_call && change.signature) {
      put(encoded_call(
          SetGraphicsRootSignature{api::pointer_for<ID3D12RootSignature>(*change.signature)}));
    } else {
      put(stretch.calls[call]);
    }
  }
  for (const Bytes& call : change.state) put(call);

  std::shared_ptr<const void> targets = bound_.targets;
  if (work.is_draw())
    targets = change.targets ? std::shared_ptr<const void>(change.targets) : work.setting;
  if (targets != bound_.targets)
    put_with_views(call_that_binds(change.targets ? *change.targets : work.setting->targets));
  bound_ = {&work, pipeline, change.signature, std::move(replaced), std::move(targets)};
}

void BenchTape::add_work(const FlatStretch& stretch, const FlatWork& work,
                         const DrawChange& change) {
  event_ = static_cast<int64_t>(work.event);
  put_barriers();
  bind(stretch, work, change);

  if (change.vertices || change.instances) {
    put(shortened(work.counts, change));
  } else {
    work.is_draw() ? put(work.call) : put_with_views(work.call);
  }
  const uint32_t number = events_.size() - 1;
  if (work.addressed) submission_.plan.addressed.push_back(number);
  for (const Copy& copy : work.records) submission_.plan.records.emplace_back(copy).reader = number;
  if (!change.after.empty()) put(change.after);
  has_unfinished_writes_ = !work.side_effects.empty() || work.kind == ActionKind::ClearOutput;
}

Copy BenchTape::copy_of(const Region& region, CopyKind kind, uint64_t id) {
  const TrackedResource* resource = objects_.resource(region.resource);
  if (!resource || region.subresource >= resource->state.subresources.size())
    unknowable("the work that was redone does not use that part of resource {}", region.resource);
  const Region whole = whole_subresource(region.resource, resource->info.desc, region.subresource);
  auto copy = copy_from(*resource, kind == CopyKind::Tile ? whole : region, resource->state,
                        D3D12_COMMAND_LIST_TYPE_DIRECT);
  if (!copy) unknowable("{}", copy.error().reason);
  copy->id = id;
  copy->kind = kind;
  copy->region = region;
  // The CPU reads what no barrier can move.
  if (has_fixed_state(*resource)) copy->staging = 0;
  return *copy;
}

void BenchTape::add_read(const Region& region, Taker take) {
  if (events_.empty()) start_list();
  Copy& copy = submission_.plan.copies.emplace_back(
      copy_of(region, CopyKind::Transfer, objects_.new_number()));
  copy.after = events_.size() - 1;
  takers_[copy.id] = std::move(take);
}

void BenchTape::submit() {
  if (events_.empty()) return;
  for (const Subresource& each : std::exchange(decaying_, {})) {
    objects_.resource(each.first)->state.subresources[each.second] = {};
    if (wanted_.contains(each)) stale_.insert(each);
  }
  steps::Submission submission = std::exchange(submission_, {});
  submission.queue = objects_.queue();
  bound_ = {};
  running_takers_ = std::exchange(takers_, {});
  objects_.runner().run(submission, std::exchange(events_, {}));
}

}  // namespace fp::probe
