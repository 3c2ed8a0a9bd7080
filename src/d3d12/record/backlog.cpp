#include "d3d12/record/backlog.h"

#include "capture/guard.h"
#include "d3d12/interpret/resource_states.h"
#include "d3d12/record/live_objects.h"
#include "d3d12/record/queue_markers.h"
#include "d3d12/record/registry.h"

namespace fp::record {
namespace {

// For a program that submits its lists again and again, and records none.
constexpr size_t kMostBytes = kMiB;

}  // namespace

Backlog& backlog() {
  static auto* const only = new Backlog;  // Never destroyed, as the session is not.
  return *only;
}

bool Backlog::pass_on(Object& queue, std::span<ID3D12CommandList* const> lists,
                      std::span<const ByteView> effects) {
  {
    const std::lock_guard lock(lock_);
    if (closings_ > 0) return false;
    append(queue, Part::List, effects);
    ++passing_;
  }
  queue.real_as<ID3D12CommandQueue>()->ExecuteCommandLists(lists.size(), lists.data());
  --passing_;
  if (bytes_.load(std::memory_order_relaxed) > kMostBytes) guarded([&] { catch_up(); });
  return true;
}

std::optional<HRESULT> Backlog::pass_on(Object& queue, Object& fence, uint64_t value) {
  {
    const std::lock_guard lock(lock_);
    if (closings_ > 0) return std::nullopt;
    fence.as<Fence>()->promised = value;
    ++passing_;
  }
  const HRESULT result =
      queue.real_as<ID3D12CommandQueue>()->Signal(fence.real_as<ID3D12Fence>(), value);
  --passing_;
  return result;
}

void Backlog::add(Object& queue, Part part, std::span<const ByteView> effects) {
  {
    const std::lock_guard lock(lock_);
    append(queue, part, effects);
  }
  if (bytes_ > kMostBytes) catch_up();
}

void Backlog::append(Object& queue, Part part, std::span<const ByteView> effects) {
  size_t bytes = 0;
  for (const ByteView calls : effects) bytes += calls.size();
  if (bytes == 0) return;
  // Either all is added, or nothing.
  std::vector<Entry>& entries = added_->entries;
  entries.reserve(std::bit_ceil(entries.size() + effects.size()));
  uint8_t* next = added_->calls.extend(bytes);
  for (const ByteView calls : effects) {
    entries.push_back({queue.id, queue.as<Queue>()->desc.Type, part, false, calls.size()});
    next = std::ranges::copy(calls, next).out;
  }
  entries.back().is_last = true;
  bytes_.store(added_->calls.size(), std::memory_order_relaxed);
}

void Backlog::catch_up() {
  const std::lock_guard lock(following_);
  follow_all();
}

void Backlog::help() {
  if (bytes_.load(std::memory_order_relaxed) == 0) return;
  if (const std::unique_lock lock(following_, std::try_to_lock); lock) follow_all();
}

void Backlog::follow_all() {
  Work* work = nullptr;
  {
    const std::lock_guard lock(lock_);
    if (added_->entries.empty()) return;
    work = std::exchange(added_, &both_[added_ == both_.data() ? 1 : 0]);
    added_->entries.clear();
    added_->calls.clear();
    bytes_ = 0;
  }
  LiveResources resources;
  Interpreter calls(resources);
  api::CallArena arena;
  api::Translator untranslated;
  std::optional<StateTracker> states;
  ByteReader in(work->calls.view());
  for (const Entry& entry : work->entries) {
    if (!states) states.emplace(resources, entry.type);
    for (calls.start_list(in.take(entry.size)); !calls.at_end_of_list(); arena.release()) {
      const Action& action = calls.next(arena, untranslated);
      if (entry.part == Part::List) states->apply(action);
      follow_marker(entry.queue, action,
                    entry.part == Part::QueueCall ? MarkerPlace::Queue : MarkerPlace::List);
    }
    if (!entry.is_last) continue;
    states->decay();
    states.reset();
  }
}

void Backlog::close() {
  const std::lock_guard lock(lock_);
  ++closings_;
}

void Backlog::open() {
  const std::lock_guard lock(lock_);
  --closings_;
}

void Backlog::wait_for_runtime() const {
  while (passing_ > 0) std::this_thread::yield();
}

void unregister(Object& object) {
  if (const Resource* resource = object.as<Resource>(); resource && resource->heap)
    backlog().catch_up();
  registry().remove(object);
}

}  // namespace fp::record
