#include "vulkan/record/live_editor.h"

#include "vulkan/interpret/interpreter.h"
#include "vulkan/record/describer.h"
#include "vulkan/record/live_shaders.h"
#include "vulkan/rewrite/changed_pipeline.h"

namespace fp::vk {
namespace {

struct LoadedEdits {
  explicit LoadedEdits(const live::RuleSet& rules) {
    for (const auto& [rule, shader] : rules.entries()) {
      all.push_back({rule});
      try {
        if (rule.verb == edit::Verb::Replace)
          all.back().shader = editing::load_shader(rule, shader);
      } catch (const Error& error) {
        rule.refuse(error.what());
      }
    }
  }
  std::vector<editing::Edit> all;
};

void require_features(const edit::Rule& rule, const VkPhysicalDeviceFeatures& features) {
  if (rule.state.wireframe == true && !features.fillModeNonSolid)
    rule.refuse("the device lacks fillModeNonSolid");
  if (rule.state.depth_clip == false && !features.depthClamp)
    rule.refuse("the device lacks depthClamp");
}

void follow_labels(const Action& action, MarkerPlace place, live::OpenMarkers& markers) {
  if (action.kind == ActionKind::BeginMarker) markers.begin(action.marker, place);
  if (action.kind == ActionKind::EndMarker) markers.end(place);
}

}  // namespace

// One try at one batch.
class LiveEditor::BatchEditor {
 public:
  BatchEditor(LiveEditor& editor, const LiveQueue& queue)
      : markers(editor.markers_[queue.object->id]),
        editor_(editor),
        device_(*queue.device),
        rules_(*editor.in_force_),
        edits_(rules_.prepared<LoadedEdits>().all) {}

  void visit(const Action& action) {
    follow_labels(action, MarkerPlace::List, markers);
    if (!action.runs_shaders() || !action.pipeline()) return;
    const std::vector<uint32_t> selected = rules_.select({.draws = action.kind == ActionKind::Draw,
                                                          .shaders = shader_hashes(action),
                                                          .markers = markers});
    if (rules_.skips(selected)) {
      applied.insert(selected.begin(), selected.end());
      return calls.leave_out(action.number);
    }
    const Object& own = *action.bind_point().pipeline;
    if (binder_.bind(action, selected.empty() ? own : variant_for(action, selected), calls)) return;
    edits_[last_changer_].rule.refuse(
        "a draw would need another pipeline while transform feedback is active; give the rule all "
        "draws of its pipeline, or none");
  }

  live::OpenMarkers markers;
  std::set<uint32_t> applied;
  editing::CallEdits calls;
  EditedWork result;

 private:
  const Object& variant_for(const Action& action, std::span<const uint32_t> selected) {
    const Object& own = *action.bind_point().pipeline;
    for (const uint32_t index : selected) require_features(edits_[index].rule, device_.features);
    std::shared_ptr<LiveVariants>& variants = editor_.variants_[own.id];
    if (!variants) {
      variants = std::make_shared<LiveVariants>(
          device_, std::const_pointer_cast<Object>(own.shared_from_this()));
    }
    const editing::ChangedPipeline changed = editing::change_pipeline(
        {.action = action,
         .edits = edits_,
         .unreached = "the program may not have bound, since its own shaders do not"},
        selected, variants->described, calls);
    applied.insert(changed.applied.begin(), changed.applied.end());
    if (changed.pipeline == &own) return own;
    last_changer_ = changed.applied.back();
    if (!named_.insert(changed.pipeline).second) return *changed.pipeline;
    try {
      result.added.push_back(variants->make_real(*changed.pipeline));
    } catch (const Error& error) {
      edits_[last_changer_].rule.refuse(error.what());
    }
    result.handles.push_back(variants);
    return *changed.pipeline;
  }

  LiveEditor& editor_;
  const LiveDevice& device_;
  live::RuleSet& rules_;
  const std::vector<editing::Edit>& edits_;
  editing::PipelineBinder binder_;
  std::set<const Object*> named_;
  uint32_t last_changer_ = 0;
};

LiveEditor::LiveEditor(const std::filesystem::path& file, live::MessageWriter& messages)
    : rules_(file, messages) {
  rules_.keep_looking();
}

std::shared_ptr<const EditedWork> LiveEditor::edited(const QueueWork& work) {
  Describer objects;
  const Bytes own = objects.describe(work).calls;
  std::erase_if(variants_,
                [](const auto& entry) { return entry.second->has_outlived_the_original(); });
  std::shared_ptr<EditedWork> result;
  std::vector<std::string> applied = rules_.apply([&](const std::shared_ptr<live::RuleSet>& rules) {
    if (std::exchange(in_force_, rules) != rules) variants_.clear();
    BatchEditor batch(*this, *work.queue);
    interpret(own, objects, [&](const Action& action) { batch.visit(action); });
    if (!batch.calls.empty()) {
      batch.result.calls = batch.calls.applied_to(own).calls;
      result = std::make_shared<EditedWork>(std::move(batch.result));
    }
    markers_[work.queue->object->id] = std::move(batch.markers);
    return std::move(batch.applied);
  });
  if (result) result->rules = std::move(applied);
  return result;
}

void LiveEditor::queue_call(const LiveQueue& queue, ByteView call) {
  interpret(call, no_objects(), [&](const Action& action) {
    follow_labels(action, MarkerPlace::Queue, markers_[queue.object->id]);
  });
}

void LiveEditor::forget_device(const LiveDevice& device) {
  std::erase_if(variants_, [&](const auto& entry) { return &entry.second->device() == &device; });
}

}  // namespace fp::vk
