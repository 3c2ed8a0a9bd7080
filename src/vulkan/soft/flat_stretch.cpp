#include "vulkan/soft/flat_stretch.h"

#include "redo/used_parts.h"
#include "vulkan/interpret/interpreter.h"
#include "vulkan/soft/reach.h"
#include "vulkan/soft/stream_counters.h"

namespace fp::vk::soft {
namespace {

class Flattener {
 public:
  Flattener(const Step& step, EventSpan events, Objects& objects, StepSource& source,
            const LiveBytes& live)
      : submission_(*step.as<step::Submission>()),
        events_(events),
        objects_(objects),
        source_(source),
        live_(live) {
    made_->step = &step;
    for (const Copy& copy : submission_.plan.copies) {
      if (copy.kind == CopyKind::Input || copy.kind == CopyKind::Query ||
          copy.kind == CopyKind::Undefined)
        copies_.emplace(copy.owner, &copy);
    }
  }

  std::shared_ptr<FlatStretch> run() {
    Interpreter interpreter(objects_);
    for (ByteReader in(submission_.calls); !in.done();) {
      const Action& action = interpreter.next(in);
      event_ = made_->step->event_of(action.number);
      if (event_ > events_.last) break;
      if (action.kind == ActionKind::Predicate) note_condition(action);
      event_ < events_.first ? pass_over(action) : see(action);
    }
    const auto whole = [&](ObjectId image, uint32_t subresource) {
      return whole_subresource(objects_.resource(image), subresource);
    };
    made_->needs.inputs = parts_.inputs(whole);
    made_->written = parts_.written(whole);
    made_->reads_its_targets = parts_.reads_its_targets();
    return made_;
  }

 private:
  auto copies_of(const Action& action) const {
    const auto [first, end] = copies_.equal_range(action.number);
    return std::ranges::subrange(first, end) | std::views::values;
  }

  void note_condition(const Action& action) {
    condition_.reset();
    condition_event_ = event_;
    condition_word_ =
        action.named.empty() ? std::nullopt : std::optional(regions_of(action.named[0])[0]);
  }

  bool is_left_to_run(const Action& action) {
    if (!is_conditional(action)) return true;
    if (!condition_ && condition_word_) condition_ = live_(condition_event_, *condition_word_);
    if (!condition_)
      unknowable("the capture lacks the value that the conditional rendering of event {} read",
                 condition_event_);
    return is_rendered(action, *condition_);
  }

  // Only a stretch that has the first draw of its transform feedback knows the counters.
  void pass_over(const Action& action) {
    std::optional<StreamCounters>& counters = made_->counters;
    if (action.kind == ActionKind::Draw && action.state.scope.streams) counters.reset();
    if (!begins_feedback(action)) return;
    counters.emplace();
    const auto places = counter_places(action);
    for (size_t slot = 0; slot < places.size(); ++slot) {
      const std::optional<Bytes> word = places[slot] ? live_(event_, *places[slot]) : Bytes(kWord);
      if (!word) return counters.reset();
      std::memcpy(&(*counters)[slot], word->data(), kWord);
    }
  }

  void see(const Action& action) {
    const bool is_work = action.runs_shaders() || moves_bytes(action);
    if (is_work && !submission_.plan.skips(action.number)) {
      add_call(action);
    } else if (is_work || action.kind == ActionKind::ResolveQueries) {
      if (!std::ranges::contains(copies_of(action), CopyKind::Query, &Copy::kind))
        made_->needs.left_out.push_back(
            text("{} {} cannot be redone", api::call_name(action.call.id), event_));
      use(reach_of(action, objects_), /*runs=*/false);
    }
    // What a query or a discard happened to leave in the live run.
    for (const Copy* copy : copies_of(action)) {
      if (copy->kind != CopyKind::Input) put_back(action, *copy);
    }
  }

  void add_call(const Action& action) {
    const bool runs = is_left_to_run(action);
    const std::vector<Access> reached = reach_of(action, objects_, runs ? &seen_ : nullptr);
    use(reached, runs);
    if (!runs) return;
    redo::OutlinedWork work{
        .event = event_,
        .kind = action.runs_shaders() ? action.kind : ActionKind::Transfer,
        .has_side_effects = std::ranges::any_of(reached, [](const Access& each) {
          return each.writes && (each.role == Role::Shader || each.role == Role::Stream);
        })};
    if (!action.runs_shaders()) return add(work, {.call = action.number});
    bool is_known = true;
    const auto commands = commands_in(action, [&](const Region& region) {
      std::optional<Bytes> bytes = records_in(action, region);
      is_known &= bytes.has_value();
      return std::move(bytes).value_or(Bytes());
    });
    if (!is_known) return add(work, {.call = action.number});
    if (!commands) return add(work, {.call = action.number, .command = Command{action.counts}});
    for (uint32_t index = 0; index < commands->size(); ++index) {
      work.command = index;
      add(work, {.call = action.number,
                 .command = Command{.counts = (*commands)[index], .index = index}});
    }
  }

  std::optional<Bytes> records_in(const Action& action, const Region& region) {
    for (const Copy* copy : copies_of(action)) {
      if (copy->kind != CopyKind::Input || copy->region != region) continue;
      if (std::optional<Bytes> bytes = source_.checkpoint(copy->id)) return bytes;
    }
    return live_(event_, region);
  }

  void put_back(const Action& action, const Copy& copy) {
    const Region& region = copy.region;
    const Object& resource = objects_.resource(region.resource);
    shape_of(resource, region);
    parts_.add({.resource = region.resource,
                .is_buffer = resource.is_buffer(),
                .range = resource.is_buffer() ? Range{region.first, region.first + region.count}
                                              : Range{region.subresource, region.subresource + 1},
                .writes = true,
                .replaces = true});
    add({.event = event_, .puts_back = true}, {.call = action.number, .put_back = copy});
  }

  void add(const redo::OutlinedWork& work, const FlatWork& call) {
    made_->works.push_back(work);
    made_->calls.push_back(call);
  }

  // A call that does not run leaves what it would write as it was, which may still be asked for.
  void use(std::span<const Access> all, bool runs) {
    for (const Access& each : all) {
      if (!runs && !each.writes) continue;
      redo::UsedParts::Use use{.resource = each.resource->id,
                               .is_buffer = each.resource->is_buffer(),
                               .range = each.bytes,
                               .writes = each.writes,
                               .replaces = runs && each.fills,
                               .is_drawn = each.role == Role::Target && each.writes,
                               .is_sampled = each.role != Role::Target && each.role != Role::Clear};
      if (use.is_buffer) {
        parts_.add(use);
        continue;
      }
      image_of(*each.resource).for_each(each.part, [&](uint32_t subresource) {
        use.range = {subresource, subresource + 1};
        parts_.add(use);
      });
    }
  }

  const step::Submission& submission_;
  EventSpan events_;
  Objects& objects_;
  StepSource& source_;
  const LiveBytes& live_;
  std::shared_ptr<FlatStretch> made_ = std::make_shared<FlatStretch>();
  std::multimap<uint32_t, const Copy*> copies_;  // By the call whose event they have.
  redo::UsedParts parts_;
  SeenArrays seen_;

  uint64_t event_ = 0;
  uint64_t condition_event_ = 0;
  std::optional<Region> condition_word_;
  std::optional<Bytes> condition_;
};

}  // namespace

std::shared_ptr<FlatStretch> flatten(const Step& step, EventSpan events, Objects& objects,
                                     StepSource& source, const LiveBytes& live) {
  return Flattener(step, events, objects, source, live).run();
}

}  // namespace fp::vk::soft
