#include "vulkan/plan/planner.h"

#include "base/text.h"
#include "capture/checkpoint_filter.h"
#include "vulkan/interpret/bindings.h"
#include "vulkan/interpret/interpreter.h"
#include "vulkan/plan/checkpoints.h"
#include "vulkan/plan/read_views.h"

namespace fp::vk {
namespace {

// A longer array is looked through once for each submission.
constexpr size_t kLongestPlainArray = 16;

void follow_marker(const Action& action, std::vector<std::string>& open) {
  if (action.kind == ActionKind::BeginMarker) open.emplace_back(action.marker);
  if (action.kind == ActionKind::EndMarker && !open.empty()) open.pop_back();
}

// Another process or API hands it over.
bool comes_from_outside(const Barrier& barrier) {
  return barrier.changes_family() && (barrier.family_before == VK_QUEUE_FAMILY_EXTERNAL ||
                                      barrier.family_before == VK_QUEUE_FAMILY_FOREIGN_EXT);
}

}  // namespace

class SubmissionPlanner {
 public:
  SubmissionPlanner(Planner& capture, ObjectId queue)
      : capture_(capture),
        known_(capture.known_),
        markers_(capture.markers_[queue]),
        checkpoints_(capture.settings_, layouts_, planned_.plan) {
    known_.start_submission();
  }

  void add(const Action& action) {
    action_ = &action;
    follow_marker(action, markers_);
    if (!is_gpu_work(action.kind)) return;
    checkpoints_.start(action);
    if (!action.ends_pass) follow_barriers();
    if (action.kind == ActionKind::BeginPass && !action.pass()->resumes) last_pass_ = 0;
    if (action.kind == ActionKind::Draw) draw();
    if (action.queries.pool) follow_queries();
    if (action.kind != ActionKind::ResolveQueries) use_named();
    if (action.runs_shaders()) use_bindings();
    if (action.kind == ActionKind::EndPass && !action.state.scope.is_suspended) in_pass_ = false;
    if (action.ends_pass) follow_barriers();
    checkpoints_.finish(action, last_pass_);
  }

  Planned finish(uint32_t calls) {
    checkpoints_.finish_submission(calls - 1);
    std::ranges::stable_sort(planned_.plan.copies, {}, [](const Copy& copy) {
      // Records are compared only once what they rest on has been put back.
      return std::pair(copy.place, copy.kind == CopyKind::Input);
    });
    planned_.buffers = known_.finish_submission();
    planned_.unseen = std::move(checkpoints_.unseen);
    return std::move(planned_);
  }

 private:
  struct SeenArray {
    std::unordered_multimap<const Object*, Access> images;
    size_t disturbed = 0;  // So many of those that KnownContents lists have been looked at.
    std::optional<uint64_t> shared_at;  // When all that it writes last waited for a checkpoint.
  };

  const CheckpointFilter& filter() const { return capture_.settings_.filter; }

  bool is_chosen(const Shader* writer = nullptr) const {
    return allows_markers(filter(), markers_) &&
           allows_shader(filter(), writer ? &writer->code->hash : nullptr);
  }

  void report_once(const Object& object, bool is_resource, const std::string& reason) {
    if (!capture_.reported_.insert(object.id).second) return;
    planned_.plan.gaps.push_back(
        {GapKind::Unsupported, action_->number, is_resource ? object.id : ObjectId::None, reason});
  }

  void use(const Access& access) {
    if (!access.resource->place.memory && access.resource->is_sparse())
      report_once(*access.resource, true, "it is sparse, and its bindings are not captured");
    const RenderPass* const pass = action_->pass();
    known_.use(access, pass ? pass->begun_by : action_->number, layouts_, planned_.plan.copies);
  }

  void follow_barriers() {
    for (const Barrier& each : action_->barriers) {
      if (!each.what) continue;
      if (each.discards() || comes_from_outside(each)) known_.lose(each.what);
      if (each.changes_layout() || comes_from_outside(each)) known_.disturb(*each.what.resource);
      layouts_.apply(each);
    }
  }

  void use_named() {
    const Action& action = *action_;
    for (const Access& each : action.named) {
      if (!each.writes) use(each);
      if (each.role == Role::Arguments) checkpoints_.add_input(each, is_chosen_draw());
    }
    for (const Access& each : action.named) {
      if (!each.writes) continue;
      use(each);
      const CopyKind kind = each.role == Role::Stream                      ? CopyKind::Output
                            : action.pass() && !each.resource->is_buffer() ? CopyKind::Target
                                                                           : CopyKind::Transfer;
      checkpoints_.add(each, {.kind = kind,
                              .chosen = is_chosen(),
                              .order_dependent = each.role == Role::Resolve && pass_shows_order_,
                              .pass = kind == CopyKind::Target ? last_pass_ : 0});
    }
  }

  bool is_chosen_draw() const {
    const Pipeline* const pipeline = action_->runs_shaders() ? action_->pipeline() : nullptr;
    return is_chosen() ||
           (pipeline && std::ranges::any_of(pipeline->shaders, [&](const auto& each) {
              return is_chosen(each.get());
            }));
  }

  bool shows_order() const {
    const Pipeline* const pipeline = action_->pipeline();
    return pipeline && std::ranges::any_of(pipeline->shaders, [](const auto& shader) {
             return shader->info.order_dependent;
           });
  }

  void draw() {
    const Action& action = *action_;
    std::vector<Pass>& passes = planned_.plan.passes;
    const bool starts = !std::exchange(in_pass_, true);
    if (starts) passes.push_back({.first = action.number});
    passes.back().last = action.number;
    ++passes.back().draws;
    last_pass_ = passes.size();
    if (starts) pass_is_chosen_ = pass_shows_order_ = false;

    const Checkpoints::Write write{.kind = CopyKind::Target,
                                   .chosen = is_chosen_draw(),
                                   .order_dependent = shows_order(),
                                   .pass = last_pass_};
    const bool adds = starts || (write.chosen && !pass_is_chosen_) ||
                      (write.order_dependent && !pass_shows_order_);
    pass_is_chosen_ |= write.chosen;
    pass_shows_order_ |= write.order_dependent;
    if (adds && action.pass()) {
      std::vector<Access> targets = colour_targets(*action.pass());
      targets.push_back(depth_target(*action.pass()));
      for (const Access& target : targets) {
        if (!target || !target.writes) continue;
        use(target);
        checkpoints_.add(target, write);
      }
    }
    for_each_fixed(action, [&](const Access& access) {
      use(access);
      if (access.writes)
        checkpoints_.add(access, {.kind = CopyKind::Output, .chosen = write.chosen});
    });
  }

  void use_reached(const Access& access, const Shader& shader, bool inferred) {
    use(access);
    if (!access.writes) return;
    checkpoints_.add(access, {.kind = CopyKind::Output,
                              .chosen = is_chosen(&shader),
                              .inferred = inferred,
                              .order_dependent = shader.info.order_dependent});
  }

  // The presentation engine may have an image that a stale slot names.
  bool may_be_meant(const Access& access) const {
    const Object& resource = *access.resource;
    return !(resource.traits & kOfSwapChain) ||
           layouts_.of(resource, 0) != VK_IMAGE_LAYOUT_PRESENT_SRC_KHR;
  }

  void use_elements(const Bound& bound, SeenArray* seen) {
    for (uint32_t element = 0; element < bound.descriptors.size(); ++element) {
      const uint64_t view = bound.descriptors[element].target;
      read_views_.catch_up(known_.disturbed());
      if (!seen && !bound.declared.written && read_views_.has(view)) continue;
      const Access access = bound.may_use(element) ? bound.access(element) : Access{};
      if (!access) continue;
      if (!access.resource->is_buffer()) read_views_.add(view, *access.resource);
      if (seen && !access.resource->is_buffer()) seen->images.emplace(access.resource, access);
      if (may_be_meant(access)) use_reached(access, bound.shader, bound.is_inferred());
    }
  }

  void use_array(const Bound& bound) {
    const auto [entry, is_new] = arrays_.try_emplace(
        {bound.set->set, bound.binding, bound.descriptors.size(), bound.declared.written});
    SeenArray& seen = entry->second;
    const auto disturbed = known_.disturbed().subspan(seen.disturbed);
    const std::set<const Object*> again(disturbed.begin(), disturbed.end());
    seen.disturbed += disturbed.size();
    if (is_new || (bound.declared.written && seen.shared_at != checkpoints_.takings())) {
      const bool shares = action_->pass() || checkpoints_.shares_loose_outputs();
      use_elements(bound, is_new ? &seen : nullptr);
      if (shares && is_chosen(&bound.shader)) seen.shared_at = checkpoints_.takings();
      return;
    }
    for (const Object* image : again) {
      for (auto [each, end] = seen.images.equal_range(image); each != end; ++each) {
        if (may_be_meant(each->second)) use_reached(each->second, bound.shader, true);
      }
    }
  }

  void use_addresses(const Shader& shader) {
    const bool writes = shader.info.writes_addresses;
    if (addressed_ && !writes) return;
    if (!addressed_) addressed_ = capture_.objects_.addressed();
    for (Object* buffer : *addressed_) {
      Access access = buffer_access(buffer, 0, VK_WHOLE_SIZE, Role::Shader);
      access.writes = writes;
      if (access) use_reached(access, shader, true);
    }
  }

  void use_bindings() {
    const Pipeline* const pipeline = action_->pipeline();
    if (!pipeline) return;
    for (const auto& shader : pipeline->shaders) {
      if (!shader->problem.empty()) {
        report_once(*action_->bind_point().pipeline, false,
                    text("what its {} reaches is not known: {}", stage_words(shader->stage),
                         shader->problem));
      }
      for (const DeclaredBinding& declared : shader->info.bindings) {
        const Bound bound = bound_at(*action_, *shader, declared, capture_.objects_);
        const bool is_long = bound.descriptors.size() > kLongestPlainArray && bound.is_inferred() &&
                             bound.set->set && !takes_dynamic_offset(bound.binding->type);
        is_long ? use_array(bound) : use_elements(bound, nullptr);
      }
      if (shader->info.reads_addresses || shader->info.writes_addresses) use_addresses(*shader);
    }
  }

  void follow_queries() {
    const Action& action = *action_;
    const Queries& queries = action.queries;
    const Range range{queries.first, uint64_t{queries.first} + queries.count};
    RangeSet& ended = capture_.ended_queries_[queries.pool->id];
    if (action.kind == ActionKind::EndQuery) return ended.add(range);
    if (action.kind != ActionKind::ResolveQueries) return ended.remove(range);
    if (action.named.empty()) return;
    const VkQueryType type = queries.pool->as<VkQueryPoolCreateInfo>()->queryType;
    const bool is_portable =
        type != VK_QUERY_TYPE_TIMESTAMP && type != VK_QUERY_TYPE_PIPELINE_STATISTICS;
    const bool waits = queries.flags & VK_QUERY_RESULT_WAIT_BIT;
    if (is_portable && waits && ended.holds(range)) return use_named();
    const Access results = as_write(action.named[0], true);
    use(results);
    planned_.plan.skipped.push_back(action.number);
    planned_.plan.copies.push_back({.kind = CopyKind::Query,
                                    .region = regions_of(results)[0],
                                    .place = {.call = action.number, .after = true},
                                    .owner = action.number});
    planned_.incomparable.push_back({action.number, results.resource->id,
                                     !is_portable ? "timestamps or statistics"
                                     : !waits     ? "queries that it does not wait for"
                                                  : "queries from before the capture"});
  }

  Planner& capture_;
  KnownContents& known_;
  std::vector<std::string>& markers_;
  Planned planned_;
  DraftLayouts layouts_;
  Checkpoints checkpoints_;
  ReadViews read_views_;
  const Action* action_ = nullptr;
  std::map<std::tuple<const Object*, const SetBinding*, size_t, bool>, SeenArray> arrays_;
  std::optional<std::vector<Object*>> addressed_;
  uint32_t last_pass_ = 0;  // Of this render pass.
  bool in_pass_ = false;
  bool pass_is_chosen_ = false;
  bool pass_shows_order_ = false;
};

Planned Planner::plan(ObjectId queue, ByteView calls) {
  SubmissionPlanner planner(*this, queue);
  uint32_t count = 0;
  interpret(calls, objects_, [&](const Action& action) {
    planner.add(action);
    ++count;
  });
  return planner.finish(count);
}

Plan Planner::plan_present(ObjectId queue, Object& image) {
  Plan plan;
  const Access shown = image_access(
      &image, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS}, Role::Copy);
  const CheckpointFilter& filter = settings_.filter;
  if (!allows_checkpoint(filter, CopyKind::Present, [&] { return image.name; }) ||
      !allows_markers(filter, markers_[queue]) || !allows_shader(filter, nullptr))
    return plan;
  known_.start_submission();
  known_.use(shown, 0, {}, plan.copies);
  for (Copy& each : plan.copies) each.kind = CopyKind::Initial;
  for (const Region& region : regions_of(shown)) {
    if (has_no_contents(image.layouts[region.subresource])) {
      plan.gaps.push_back({GapKind::WrongState, kNoCall, image.id,
                           "it is presented while its layout is undefined"});
    } else {
      plan.copies.push_back({.kind = CopyKind::Present, .region = region});
    }
  }
  known_.doubt(image);
  return plan;
}

void Planner::follow_queue_call(ObjectId queue, ByteView call) {
  interpret(call, no_objects(),
            [&](const Action& action) { follow_marker(action, markers_[queue]); });
}

void Planner::forget_contents() {
  known_ = {};
  ended_queries_.clear();
}

void Planner::forget(ObjectId object) {
  known_.forget(object);
  ended_queries_.erase(object);
}

}  // namespace fp::vk
