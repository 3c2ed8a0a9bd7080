#include "vulkan/player/player.h"

#include "vulkan/interpret/layouts.h"
#include "vulkan/player/one_queue.h"
#include "vulkan/player/transitions.h"

namespace fp::vk {
namespace {

constexpr std::chrono::seconds kPatienceForMemory{120};

bool is_label(ActionKind kind) {
  return kind == ActionKind::BeginMarker || kind == ActionKind::EndMarker ||
         kind == ActionKind::SetMarker;
}

}  // namespace

uint64_t Player::RealHandles::handle(VkObjectType type, uint64_t stored) {
  const Object* const found = object_of(objects_.handle(type, stored));
  return found ? found->handle : 0;
}

Player::Player(Toolkit& toolkit, GpuQueue& queue, Objects& objects, PlayHost& host,
               PlayOptions options)
    : toolkit_(toolkit),
      queue_(queue),
      objects_(objects),
      host_(host),
      options_(std::move(options)),
      real_(objects, toolkit.gpu) {}

Batch& Player::batch() {
  if (!batch_) batch_ = std::make_shared<Batch>(toolkit_, queue_);
  return *batch_;
}

void Player::play(ByteView calls, const Plan& plan) {
  std::span<const Copy> copies = plan.copies;
  const bool is_replay = toolkit_.gpu.is_replay;
  interpret(calls, objects_, [&](const Action& action) {
    if (action.kind == ActionKind::BeginPass) discard_attachments(action);
    copy_at({action.number}, copies);
    const bool runs = host_.before(*this, action) && !(is_replay && plan.skips(action.number));
    if (runs) issue(action);
    if (runs && action.kind != ActionKind::BeginPass)
      std::ranges::for_each(action.barriers, apply_transition);
    note_state(action);
    host_.after(*this, action);
    if (options_.marks && is_gpu_work(action.kind))
      options_.marks->mark(toolkit_.gpu, batch().list(), action);
    copy_at({.call = action.number, .after = true}, copies);
  });
  if (calls.empty()) copy_at({.call = UINT32_MAX, .after = true}, copies);
}

void Player::copy_at(CopyPlace place, std::span<const Copy>& copies) {
  size_t count = 0;
  while (count < copies.size() && copies[count].place <= place) ++count;
  if (count > 0) host_.copy(*this, copies.first(count));
  copies = copies.subspan(count);
}

void Player::note_state(const Action& action) {
  const ListState::Scope& scope = action.state.scope;
  is_enclosed_ = (scope.pass && !action.ends_pass) || scope.open_queries > 0;
  options_.may_split &= !action.waits_for_host;
  const CallId id = action.call.id;
  if (action.starts_list || id == CallId::EndCommandBuffer) state_calls_.clear();
  const bool ends_with_pass = id == CallId::CmdSetRenderingAttachmentLocations ||
                              id == CallId::CmdSetRenderingInputAttachmentIndices;
  if (action.kind == ActionKind::State && !ends_with_pass)
    state_calls_.push_back(action.call.bytes);
  if (action.kind == ActionKind::Predicate)
    predicate_ = scope.predicate.by == kNoCall ? std::nullopt : std::optional(action.call.bytes);
}

// What a render pass object would do as it begins is done first, so that copies can follow.
void Player::discard_attachments(const Action& action) {
  Transitions discards;
  for (const Barrier& each : action.barriers) {
    const Object& image = *each.what.resource;
    image_of(image).for_each(each.what.part, [&](uint32_t subresource) {
      discards.add(image, subresource, each.old_layout, each.new_layout);
    });
    apply_transition(each);
  }
  if (options_.stores_all && !action.barriers.empty())
    discards.record(toolkit_.gpu, batch().list());
}

void Player::begin_pass(const Action& action, const api::Call& call) {
  const RenderPass& pass = *action.pass();
  if (const auto* begin = call.as<call::CmdBeginRendering>())
    load_and_store(*begin->pRenderingInfo);
  if (pass.resumes) return;
  Transitions starts;
  if (pass.object) {
    const StoringPass& storing = toolkit_.storing_pass(*pass.object);
    const auto* const first = call.as<call::CmdBeginRenderPass>();
    changeable(first ? first->pRenderPassBegin
                     : call.as<call::CmdBeginRenderPass2>()->pRenderPassBegin)[0]
        .renderPass = storing.pass.get();
    for (const auto [attachment, layouts] : std::views::zip(pass.attachments, storing.starts)) {
      Access whole = view_access(attachment.view, Role::Target);
      if (!whole || whole.resource->is_buffer()) continue;
      const Object& image = *whole.resource;
      const Image& facts = image_of(image);
      if (facts_of(facts.info.format).has_stencil) whole.part.planes = (1U << facts.planes) - 1;
      facts.for_each(whole.part, [&](uint32_t subresource) {
        const VkImageAspectFlags aspect =
            aspect_of(facts.info.format, facts.place_of(subresource).plane);
        starts.add(image, subresource, image.layouts[subresource],
                   layouts[aspect == VK_IMAGE_ASPECT_STENCIL_BIT]);
      });
    }
  }
  starts.record(toolkit_.gpu, batch().list());
}

void Player::issue(const Action& action) {
  const Gpu& gpu = toolkit_.gpu;
  if (action.kind == ActionKind::Nothing || (is_label(action.kind) && gpu.is_replay)) return;
  alignas(uint64_t) uint8_t room[1024];
  api::Arena arena(room, sizeof room);
  ByteReader in(action.call.bytes);
  const api::Call call = api::decode(in, arena, real_);
  if (action.kind == ActionKind::BeginPass || action.kind == ActionKind::EndPass)
    take_contents_in_line(call);
  if (action.kind == ActionKind::BeginPass && options_.stores_all) begin_pass(action, call);
  const VkCommandBuffer list = batch().list();
  if (gpu.is_replay && (action.kind == ActionKind::Barrier || action.uses_event))
    return issue_on_one_queue(gpu, list, action, call);
  api::issue(gpu.functions, list, call);
  if (action.ends_pass && options_.stores_all) full_barrier(gpu, list);
}

void Player::issue_again(ByteView call) {
  api::Arena arena;
  ByteReader in(call);
  api::issue(toolkit_.gpu.functions, batch().list(), api::decode(in, arena, real_));
}

void Player::submit(std::span<const SemaphoreUse> signals) {
  if (options_.kept) batch().keep(options_.kept);
  batch().submit(waits_, signals);
  waits_.clear();
  has_submitted_ = true;
  host_.submitted(std::move(batch_));
}

void Player::split() {
  if (predicate_) toolkit_.gpu.functions.CmdEndConditionalRenderingEXT(batch().list());
  submit({});
  std::ranges::for_each(state_calls_, std::bind_front(&Player::issue_again, this));
  if (predicate_) issue_again(*predicate_);
}

void Player::finish(std::span<const SemaphoreUse> signals) {
  if (batch_ || !waits_.empty() || !signals.empty()) submit(signals);
}

size_t Player::make_room(std::span<const uint64_t> sizes) {
  const uint64_t half = options_.budget / 2;
  if (batch().staged_bytes() > 0 && batch().staged_bytes() + sizes[0] > half && can_split())
    split();
  // One copy that is larger than the budget is still made, alone.
  const uint64_t limit = can_split() ? half : options_.budget;
  uint64_t staged = batch().staged_bytes();
  size_t count = 0;
  for (; count < sizes.size() && (staged == 0 || staged + sizes[count] <= limit); ++count)
    staged += sizes[count];
  if (options_.may_split && batch().staged_bytes() == 0)
    toolkit_.staging.wait_for(options_.budget - std::min(options_.budget, std::max(half, staged)),
                              kPatienceForMemory);
  return count;
}

void Player::read(std::span<const Copy> copies) {
  std::vector<uint64_t> sizes;
  for (const Copy& each : copies)
    sizes.push_back(shape_of(objects_.resource(each.region.resource), each.region).bytes());
  while (!copies.empty()) {
    const size_t count = make_room(std::span(sizes).last(copies.size()));
    if (count == 0) {
      batch().reads.push_back({.copy = copies[0],
                               .failure =
                                   "the memory for copies ran out where the submission cannot "
                                   "be split; raise --budget"});
    }
    batch().read(copies.first(count), objects_);
    copies = copies.subspan(std::max<size_t>(count, 1));
  }
}

void Player::write(std::span<Batch::Write> writes) {
  if (writes.empty()) return;
  make_room(std::array<uint64_t, 1>{writes[0].bytes.size()});
  batch().write(writes, objects_);
}

}  // namespace fp::vk
