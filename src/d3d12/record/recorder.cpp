// The recorder's entry points for queues, frames and triggers.
#include "base/thread_pool.h"
#include "d3d12/api/calls.h"
#include "d3d12/record/reserved_resources.h"
#include "d3d12/record/session.h"
#include "d3d12/record/tape_skim.h"

namespace fp::record {
namespace {

using Kind = QueueWork::Kind;

HRESULT add_work(Object& queue, QueueWork work) {
  return beside_capture(
      [&](Session& only) { return only.add(queue.shared_from_this(), std::move(work)); });
}

}  // namespace

void start(const CaptureSettings& settings) noexcept {
  with_session([&](Session& only) { only.start(settings); });
}

ULONG release(Object& object) noexcept {
  // A held object may keep others alive, as a heap or a collection, and the device counts those.
  if (leaves_releases_owed(object)) with_session([](Session& only) { only.drain(); });
  const ULONG count = release_unless_held(object);
  if (const Device* device = object.as<Device>(); device && count == 0 && device->hidden > 0) {
    with_session([&](Session& only) { only.forget_device(object.id); });
  }
  return count;
}

void closed_list(const ObjectPtr& device, const std::shared_ptr<const Tape>& tape) noexcept {
  if (!session().captures) return;
  guarded([&] {
    lasting_threads().post([device, tape] { guarded([&] { skim_of(*device, *tape); }); });
  });
}

void reset_list() noexcept {
  guarded([] { backlog().help(); });
}

bool execute_plain(Object& queue, std::span<ID3D12CommandList* const> lists,
                   std::span<const ByteView> effects) noexcept {
  return guarded([&] { return backlog().pass_on(queue, lists, effects); });
}

void execute(Object& queue, std::vector<SubmittedList> lists) noexcept {
  add_work(queue, {Kind::Execute, std::move(lists)});
}

HRESULT queue_signal(Object& queue, Object& fence, uint64_t value) noexcept {
  if (const std::optional<HRESULT> result = backlog().pass_on(queue, fence, value)) {
    make_put_off_releases();
    return *result;
  }
  return add_work(queue, {Kind::Signal, {}, fence.shared_from_this(), value});
}

HRESULT queue_wait(Object& queue, Object& fence, uint64_t value) noexcept {
  return add_work(queue, {Kind::Wait, {}, fence.shared_from_this(), value});
}

HRESULT fence_signal(Object& fence, uint64_t value) noexcept {
  // Before the lock is taken: a capture that waits for the GPU holds it.
  const HRESULT result = fence.real_as<ID3D12Fence>()->Signal(value);
  if (SUCCEEDED(result)) with_session([&](Session& only) { only.signalled(fence, value); });
  return result;
}

void queue_call(Object& queue, ByteView call) noexcept {
  with_session([&](Session& only) {
    only.add(queue.shared_from_this(), {.kind = Kind::Other, .call = {call.begin(), call.end()}});
    // Held work must reach the runtime first, and be planned with the old mappings.
    const auto id = ByteReader(call).get<api::CallId>();
    if (id == api::CallId::QueueUpdateTileMappings || id == api::CallId::QueueCopyTileMappings) {
      only.release(queue.shared_from_this());
      follow_tile_mappings(call);
    }
  });
}

void before_present(Object& queue, Object& back_buffer) noexcept {
  with_session(
      [&](Session& only) { only.before_present(queue.shared_from_this(), back_buffer.id); });
}

void after_present() noexcept {
  with_session([](Session& only) { only.after_present(); });
}

void device_removed() noexcept {
  if (const auto& trail = session().trail) guarded([&] { trail->look(); });
}

void trigger() noexcept {
  with_session([](Session& only) { only.trigger(); });
}

bool begin_capture() noexcept {
  return with_session([](Session& only) { return only.begin(0); });
}

bool end_capture() noexcept {
  return with_session([](Session& only) { return only.end(); });
}

uint64_t presents() noexcept { return session().presents; }

}  // namespace fp::record
