#include "d3d12/probe/bench_objects.h"

#include "base/error.h"
#include "d3d12/interpret/resource_states.h"
#include "d3d12/interpret/subresources.h"

namespace fp::probe {
namespace {

// Above all ids of a capture, and all addresses that drivers give.
constexpr uint64_t kFirstOwn = uint64_t{1} << 62;
constexpr uint64_t kRoomForBuffer = uint64_t{1} << 30;

}  // namespace

BenchObjects::BenchObjects(Timeline& timeline, ID3D12Device* device, ReplayObserver& observer,
                           ReplayOptions options)
    : StepFilter(timeline.source()),
      timeline_(timeline),
      options_(std::move(options)),
      next_number_(kFirstOwn) {
  options_.own_records = false;
  runner_ = DeviceTarget(device).make_runner(*this, observer, options_);
}

std::vector<ResourceInfo> BenchObjects::stage(const FlatStretch& stretch) {
  const Standing& standing = stretch.standing;
  device_ = stretch.device;
  const auto [queue, is_new] = queues_.try_emplace(device_, ObjectId{new_number()});
  queue_ = queue->second;
  if (is_new) runner_->run(step_of(steps::Queue{queue_, device_}));

  std::vector<ResourceInfo> gone;
  for (const ObjectId id : std::vector(mortal_.begin(), mortal_.end())) {
    // A reserved resource is made again, so that it has no mapping of another time.
    const TrackedResource* old = resource(id);
    if (standing.alive.contains(id) && !(old && old->info.reserved)) continue;
    if (old) gone.push_back(old->info);
    remove(id);
  }
  for (const ObjectId id : stretch.objects) make(id);
  for (const auto& [id, tiles] : standing.tiles) {
    if (!resource(id)) continue;
    steps::Tiles step{id};
    for (const auto& [tile, memory] : tiles) {
      make(memory.heap);
      step.mappings.push_back({tile, memory});
    }
    runner_->run(step_of(step));
  }
  if (!stretch.slots.empty()) runner_->run(step_of(steps::Descriptors{device_, stretch.slots}));
  return gone;
}

std::vector<ObjectId> BenchObjects::parts_of(ObjectId id) const {
  NamedObjects named;
  for (const size_t index : timeline_.steps_of(id)) {
    const Step& step = timeline_.step(index);
    if (step.kind == steps::Kind::Resource)
      named.ids.push_back(unpacked<steps::Resource>(step.bytes).info.heap);
    if (step.kind != steps::Kind::Created) continue;
    const Bytes call = unpacked<steps::Created>(step.bytes).call;
    api::Arena arena;
    ByteReader in(call);
    api::decode(in, arena, named);
  }
  return std::move(named.ids);
}

void BenchObjects::make(ObjectId id) {
  if (made_.contains(id)) return;
  // An object's steps come behind those of its parts.
  std::set<size_t> all;
  for (std::vector wanted{id}; !wanted.empty();) {
    const ObjectId next = wanted.back();
    wanted.pop_back();
    if (!made_.insert(next).second) continue;
    std::ranges::copy(timeline_.steps_of(next), std::inserter(all, all.end()));
    std::ranges::copy(parts_of(next), std::back_inserter(wanted));
  }
  for (const size_t index : all) {
    const Step& step = timeline_.step(index);
    if (step.kind == steps::Kind::Resource) {
      auto body = unpacked<steps::Resource>(step.bytes);
      mortal_.insert(body.info.id);
      make_resource(std::move(body));
      continue;
    }
    if (step.kind == steps::Kind::DescriptorHeap)
      mortal_.insert(unpacked<steps::DescriptorHeap>(step.bytes).info.id);
    runner_->run(step);
  }
}

void BenchObjects::make_resource(steps::Resource resource) {
  TrackedResource tracked{resource.info, {resource.states}};
  if (!has_fixed_state(tracked)) std::ranges::fill(tracked.state.subresources, SubresourceState{});
  resource.states = tracked.state.subresources;
  runner_->run(step_of(resource));
  resources_[resource.info.id] = std::move(tracked);
}

TrackedResource* BenchObjects::resource(ObjectId id) {
  const auto found = resources_.find(id);
  return found == resources_.end() ? nullptr : &found->second;
}

Bytes BenchObjects::call_of(ObjectId id) const {
  const std::span<const size_t> all = timeline_.steps_of(id);
  if (all.empty() || timeline_.step(all[0]).kind != steps::Kind::Created)
    unknowable("the capture lacks object {}", id);
  return unpacked<steps::Created>(timeline_.step(all[0]).bytes).call;
}

void BenchObjects::run_own(const Step& step) try {
  runner_->run(step);
} catch (const Error& error) {
  if (error.code() != ExitCode::RuntimeFailed || runner_->stalled()) throw;
  unknowable("this runtime refused an object that the question needs: {}", error.what());
}

ObjectId BenchObjects::add_resource(const D3D12_RESOURCE_DESC& desc) {
  const uint64_t number = new_number();
  const ResourceInfo info{
      .id = ObjectId{number},
      .device = device_,
      .desc = desc,
      .address = is_buffer(desc) ? kFirstOwn + (number - kFirstOwn) * kRoomForBuffer : 0};
  const ResourceState states{std::vector<SubresourceState>(subresource_count(desc))};
  run_own(step_of(steps::Resource{info, states.subresources}));
  resources_[info.id] = {info, states};
  return info.id;
}

ObjectId BenchObjects::add_object(const Bytes& call) {
  if (const auto known = added_.find(call); known != added_.end()) return known->second;
  const ObjectId id{new_number()};
  run_own(step_of(steps::Created{id, call}));
  return added_[call] = id;
}

void BenchObjects::remove(ObjectId id) {
  runner_->run(step_of(steps::Destroyed{id}));
  made_.erase(id);
  mortal_.erase(id);
  resources_.erase(id);
}

ByteView BenchObjects::add_shader(ByteView bytecode) {
  return shaders_.try_emplace(hash_bytes(bytecode), bytecode.begin(), bytecode.end()).first->second;
}

uint64_t BenchObjects::add_contents(Bytes bytes) {
  contents_[next_number_] = std::move(bytes);
  return new_number();
}

std::optional<Bytes> BenchObjects::contents(uint64_t copy) {
  auto own = contents_.extract(copy);
  return own ? std::move(own.mapped()) : source_.contents(copy);
}

Bytes BenchObjects::shader(Hash hash) {
  const auto own = shaders_.find(hash);
  return own == shaders_.end() ? source_.shader(hash) : own->second;
}

}  // namespace fp::probe
