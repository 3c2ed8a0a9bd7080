#include "vulkan/cut/cut_tapes.h"

#include "vulkan/edit/reached.h"
#include "vulkan/interpret/interpreter.h"
#include "vulkan/interpret/layouts.h"
#include "vulkan/rewrite/added_calls.h"

namespace fp::vk::cutting {
namespace {

// The parts of a render pass that was suspended become one.
void stand_alone(const api::Call& any, bool is_reopened) {
  take_contents_in_line(any);
  const auto* const begin = any.as<call::CmdBeginRendering>();
  if (!begin) return;
  VkRenderingInfo& info = changeable(begin->pRenderingInfo)[0];
  info.flags &= ~(VK_RENDERING_SUSPENDING_BIT | VK_RENDERING_RESUMING_BIT);
  if (!is_reopened) return;
  for (const auto some : {changeable(info.pColorAttachments, info.colorAttachmentCount),
                          changeable(info.pDepthAttachment), changeable(info.pStencilAttachment)}) {
    for (VkRenderingAttachmentInfo& each : some) each.loadOp = VK_ATTACHMENT_LOAD_OP_LOAD;
  }
  load_and_store(info);
}

}  // namespace

TapeCutter::TapeCutter(const SurveyedSteps& survey, const Choice& choice, const KeptObjects& kept,
                       Objects& objects)
    : survey_(survey), choice_(choice), kept_(kept), objects_(objects) {
  for (const Fill& fill : choice.fills | std::views::values | std::views::join) {
    const bool is_stored = fill.source.kind == ByteSource::Kind::Contents;
    fills_.emplace(is_stored ? survey.contents.at(fill.source.copy) : Position{}, &fill);
  }
}

KeptCalls TapeCutter::see(const Step& step, uint32_t number) {
  if (const auto* changed = step.as<step::Layouts>()) doubt(objects_.find(changed->image));
  const auto* const submission = step.as<step::Submission>();
  if (!submission) return {};
  step_ = number;
  is_first_work_ = true;
  calls_.clear();
  inputs_.clear();
  for (const Copy& copy : submission->plan.copies) {
    if (copy.kind == CopyKind::Input) inputs_.emplace(copy.owner, &copy);
  }
  const bool is_kept = keeps_any(number, choice_);
  const VkCommandBufferBeginInfo begin{kTagOf<VkCommandBufferBeginInfo>};
  if (is_kept) put(editing::encoded(call::BeginCommandBuffer{&begin}));
  interpret(submission->calls, objects_, [&](const Action& action) {
    calls_.push_back(action.call.bytes);
    if (is_kept && (number < survey_.last.step || action.number <= survey_.end)) see_call(action);
    for (const Barrier& each : action.barriers) {
      if (each.changes_layout()) doubt(each.what.resource);
      apply_transition(each);
    }
  });
  if (!is_kept) return {};
  for (auto open = std::ranges::count(std::exchange(labels_, {}), true); open > 0; --open)
    put(editing::encoded(call::CmdEndDebugUtilsLabelEXT{}));
  put(editing::encoded(call::EndCommandBuffer{}));
  result_.layouts = layouts_.end_submission();
  return std::exchange(result_, {});
}

void TapeCutter::doubt(Object* image) {
  if (image && kept_.ids.contains(image->id)) layouts_.doubt(*image);
}

void TapeCutter::put(ByteView call, uint32_t origin) {
  result_.calls.insert(result_.calls.end(), call.begin(), call.end());
  result_.origins.push_back(origin);
}

void TapeCutter::see_call(const Action& action) {
  const Position at{step_, action.number};
  const bool is_in_pass = open_pass_ != kNoCall;
  bool kept = is_kept(at, survey_, choice_);
  // Whatever began transform feedback, its end must follow.
  if (streams_ && !action.state.scope.streams) kept = true;
  if (kept) streams_ = action.state.scope.streams && (streams_ || action.kind == ActionKind::Other);
  switch (action.kind) {
    case ActionKind::State: break;
    case ActionKind::BeginMarker: labels_.push_back(kept); break;
    case ActionKind::EndMarker:
      kept = !labels_.empty() && labels_.back();
      if (!labels_.empty()) labels_.pop_back();
      break;
    case ActionKind::Barrier:
      kept = is_in_pass && !action.uses_event && at < survey_.last &&
             (!survey_.floor || at > *survey_.floor);
      break;
    case ActionKind::BeginPass:
      return kept && !action.pass()->resumes ? begin_pass(action) : void();
    case ActionKind::EndPass:
      if (!is_in_pass || action.state.scope.is_suspended) return;
      for (const Barrier& each : action.barriers) layouts_.follow(each);
      if (action.ends_pass) open_pass_ = kNoCall;
      return put(editing::changed_call(action.call.bytes, take_contents_in_line), action.number);
    default: return kept ? put_work(action) : void();
  }
  if (kept) put(action.call.bytes, action.number);
}

void TapeCutter::put_work(const Action& action) {
  if (open_pass_ == kNoCall) prepare(action);
  const bool is_conditional = editing::is_conditional(action);
  if (is_conditional) put(calls_[action.state.scope.predicate.by]);
  const auto own = static_cast<uint32_t>(result_.origins.size());
  for (auto [each, end] = inputs_.equal_range(action.number); each != end; ++each) {
    Copy input = *each->second;
    input.place = {open_pass_ == kNoCall ? own : open_pass_};
    input.owner = own;
    result_.inside.push_back({input, {ByteSource::Kind::Checkpoint, input.id}});
  }
  put(action.call.bytes, action.number);
  if (is_conditional) put(editing::encoded(call::CmdEndConditionalRenderingEXT{}));
}

void TapeCutter::begin_pass(const Action& action) {
  const bool is_reopened = survey_.reopened.has_value();
  if (is_reopened) take_reopened_layouts(*action.pass());
  prepare(action);
  if (!is_reopened) {
    for (const Barrier& each : action.barriers) layouts_.follow(each);
  }
  open_pass_ = result_.origins.size();
  put(editing::changed_call(action.call.bytes,
                            [&](const api::Call& any) { stand_alone(any, is_reopened); }),
      action.number);
}

// The cut ends with this render pass, so the original's layouts no longer matter.
void TapeCutter::take_reopened_layouts(const RenderPass& pass) {
  for (const auto [attachment, layouts] :
       std::views::zip(pass.attachments, kept_.reopened_layouts)) {
    Access whole = view_access(attachment.view, Role::Target);
    if (!whole || whole.resource->is_buffer()) continue;
    const Image& facts = image_of(*whole.resource);
    if (facts_of(facts.info.format).has_stencil) whole.part.planes = (1U << facts.planes) - 1;
    facts.for_each(whole.part, [&](uint32_t index) {
      const VkImageAspectFlags aspect = aspect_of(facts.info.format, facts.place_of(index).plane);
      whole.resource->layouts[index] = layouts[aspect == VK_IMAGE_ASPECT_STENCIL_BIT];
    });
    doubt(whole.resource);
  }
}

// For a call outside a render pass, or the beginning of one.
void TapeCutter::prepare(const Action& action) {
  const std::vector<VkImageMemoryBarrier> transitions = layouts_.catch_up();
  if (std::exchange(has_worked_, true)) put(editing::barrier_for_all(transitions));
  const Position at{step_, action.number};
  for (auto each = fills_.begin(); each != fills_.end() && each->first <= at;
       each = fills_.erase(each))
    add_fill(*each->second, each->first == at && !survey_.reopened);
  is_first_work_ = false;
}

void TapeCutter::add_fill(const Fill& fill, bool belongs_here) {
  const auto next = static_cast<uint32_t>(result_.origins.size());
  CutCopy made{{.kind = fill.kind, .region = fill.region}, fill.source};
  if (made.source.copy & kOfCheckpoint) {
    made.source.kind = ByteSource::Kind::Checkpoint;
    made.source.copy &= ~kOfCheckpoint;
  }
  Copy& copy = made.copy;
  // A render pass that discards an attachment has it only once it begins.
  const bool stays_undefined = belongs_here && fill.kind == CopyKind::Undefined;
  if (!stays_undefined && !survey_.resources.at(fill.region.resource).is_buffer &&
      !layouts_.has_contents(fill.region))
    return;
  if (!stays_undefined && copy.kind != CopyKind::CpuWrite) copy.kind = CopyKind::Initial;
  if (is_first_work_ && !stays_undefined) return result_.before.push_back(made);
  copy.place = {next};
  copy.owner = next - 1;
  result_.inside.push_back(made);
}

}  // namespace fp::vk::cutting
