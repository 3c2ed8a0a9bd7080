#include "d3d12/record/live_editor.h"

#include "d3d12/interpret/interpreter.h"
#include "d3d12/interpret/marker_text.h"

namespace fp::record {
namespace {

void follow_markers(const Action& action, MarkerPlace place, live::OpenMarkers& markers) {
  if (action.kind == ActionKind::BeginMarker)
    markers.begin(marker_text(action.marker_metadata, action.marker_data), place);
  if (action.kind == ActionKind::EndMarker) markers.end(place);
}

}  // namespace

// One try at one submission.
class LiveEditor::SubmissionEditor {
 public:
  SubmissionEditor(LiveEditor& editor, live::RuleSet& rules, const ObjectPtr& queue,
                   Occasion occasion)
      : markers(editor.markers_[queue->id]),
        editor_(editor),
        made_(editor.made_.value()),
        rules_(rules),
        device_(queue->device),
        occasion_(occasion) {}

  // Null if no rule changes it.
  std::shared_ptr<Tape> edited(const Tape& own) {
    own_ = &own;
    copied_ = 0;
    interpret(std::array{TapedList{own.calls.view()}}, editor_.work_, [&](const Action& action) {
      follow_markers(action, MarkerPlace::List, markers);
      const auto& [bound, setter] = action.state.pipeline;
      if (action.starts_list || setter == action.number || bound.plain == ObjectId::None)
        pipeline_ = bound.plain;
      if (action.runs_shaders() && !own.incomplete) edit_work(action);
    });
    if (copy_) copy_up_to(own.calls.size());
    return std::move(copy_);
  }

  live::OpenMarkers markers;
  std::set<uint32_t> applied;

 private:
  void edit_work(const Action& action) {
    const std::vector<uint32_t> selected =
        rules_.select({.draws = action.kind == ActionKind::Draw,
                       .shaders = editor_.work_.shaders_of(action),
                       .markers = markers});
    if (rules_.skips(selected)) {
      applied.insert(selected.begin(), selected.end());
      return leave_out(action);
    }
    LiveVariant* const variant = variant_for(action, selected);
    if (!variant) return bind_pipeline(action, action.state.pipeline.value.plain);
    applied.insert(variant->applied.begin(), variant->applied.end());
    if (variant->pipeline->object().id != pipeline_)
      before(action).edits->kept.push_back(variant->pipeline);
    bind_pipeline(action, variant->pipeline->object().id);
    if (!variant->printer) return;
    action.kind == ActionKind::Draw ? add_prints<edit::GraphicsCalls>(action, *variant)
                                    : add_prints<edit::ComputeCalls>(action, *variant);
  }

  // Null if the program's own pipeline is to run.
  LiveVariant* variant_for(const Action& action, const std::vector<uint32_t>& selected) {
    if (selected.empty()) return nullptr;
    const ObjectId pipeline = action.state.pipeline.value.plain;
    if (pipeline == ObjectId::None) {
      tell(rules_.entries()[selected[0]].rule, "leaves out what a state object runs");
      return nullptr;
    }
    LiveVariant& variant = made_.variants.of(pipeline, action.root().signature.value, selected);
    if (!variant.printer || !occasion_.is_captured) return variant.pipeline ? &variant : nullptr;
    tell(*variant.printer, "is left out of what is captured, since its shader prints");
    std::vector<uint32_t> others = selected;
    std::erase_if(others, [&](uint32_t index) {
      return rules_.entries()[index].rule.origin == variant.printer->origin;
    });
    return variant_for(action, others);
  }

  void tell(const edit::Rule& rule, std::string_view what) {
    editor_.messages_.send_once(live::Note{text("{}: '{}' {}", rule.origin, rule.text, what)});
  }

  void bind_pipeline(const Action& action, ObjectId wanted) {
    if (std::exchange(pipeline_, wanted) == wanted) return;
    ByteWriter& out = before(action).calls;
    api::encode(out, api::list::SetPipelineState{api::pointer_for<ID3D12PipelineState>(wanted)});
    // These two last only until a pipeline is set.
    if (const auto& bias = action.state.depth_bias)
      api::encode(out, api::list::RSSetDepthBias{(*bias)[0], (*bias)[1], (*bias)[2]});
    if (const auto& cut = action.state.strip_cut)
      api::encode(out, api::list::IASetIndexBufferStripCutValue{*cut});
  }

  template <class Calls>
  void add_prints(const Action& action, LiveVariant& variant) {
    Tape& tape = before(action);
    const edit::Rule& rule = *variant.printer;
    edit::RootValues arguments;
    try {
      arguments = made_.prints.arguments(device_, rule, rule.replacement.threads,
                                         variant.print_parameter, *tape.edits);
    } catch (const Error& error) {
      rule.refuse(error.what());
    }
    tape.edits->kept.push_back(variant.signature);
    ByteWriter after;
    edit::swap_root_signature<Calls>(
        action, variant.signature->object().id, arguments,
        [&](const auto& call) { api::encode(tape.calls, call); },
        [&](const auto& call) { api::encode(after, call); });
    leave_out(action);
    if (const auto* own = action.call.as<api::list::ExecuteIndirect>()) {
      api::list::ExecuteIndirect call = *own;
      if (const OwnObjectPtr& signature =
              LiveVariants::command_signature(variant, api::id_of(call.pCommandSignature))) {
        tape.edits->kept.push_back(signature);
        call.pCommandSignature = api::pointer_for<ID3D12CommandSignature>(signature->object().id);
      }
      api::encode(tape.calls, call);
    } else {
      tape.calls.put_bytes(action.encoded);
    }
    tape.calls.put_bytes(after.view());
  }

  // The copy, with all that comes before the call.
  Tape& before(const Action& action) {
    if (!copy_) {
      copy_ = std::make_shared<Tape>();
      copy_->effects.put_bytes(own_->effects.view());
      copy_->builds = own_->builds;
      copy_->closed = true;
      copy_->edits = std::make_shared<TapeEdits>();
    }
    copy_up_to(action.encoded.data() - own_->calls.view().data());
    return *copy_;
  }

  void leave_out(const Action& action) {
    before(action);
    copied_ += action.encoded.size();
  }

  void copy_up_to(size_t end) {
    const std::vector<size_t>& queries = own_->query_calls;
    for (size_t i = copy_->query_calls.size(); i < queries.size() && queries[i] < end; ++i)
      copy_->query_calls.push_back(copy_->calls.size() + queries[i] - copied_);
    copy_->calls.put_bytes(own_->calls.view().subspan(copied_, end - copied_));
    copied_ = end;
  }

  LiveEditor& editor_;
  Made& made_;
  live::RuleSet& rules_;
  const ObjectPtr& device_;
  const Occasion occasion_;

  // Of the list at hand.
  const Tape* own_ = nullptr;
  std::shared_ptr<Tape> copy_;
  size_t copied_ = 0;                   // So many of its bytes are dealt with.
  ObjectId pipeline_ = ObjectId::None;  // The one that the copy has bound.
};

LiveEditor::LiveEditor(const std::filesystem::path& file, live::MessageWriter& messages)
    : messages_(messages), rules_(file, messages) {
  rules_.keep_looking();
}

void LiveEditor::edit(const ObjectPtr& queue, std::vector<SubmittedList>& lists,
                      Occasion occasion) {
  if (!std::ranges::all_of(lists, is_playable))
    messages_.send_once(live::Note{text("the rules leave out {}", kUntapedWork)});
  if (!std::ranges::all_of(lists, is_taped)) return;
  work_.forget_the_dead();
  std::vector<std::shared_ptr<Tape>> tapes;
  const std::vector<std::string> applied =
      rules_.apply([&](const std::shared_ptr<live::RuleSet>& rules) {
        if (!made_ || &made_->variants.rules() != rules.get())
          made_.emplace(rules, rules_, messages_);
        made_->variants.forget_the_dead();
        made_->prints.start_submission(occasion.frame);
        SubmissionEditor submission(*this, *rules, queue, occasion);
        tapes.clear();
        for (const SubmittedList& list : lists) tapes.push_back(submission.edited(*list.tape));
        markers_[queue->id] = std::move(submission.markers);
        return std::move(submission.applied);
      });
  for (const std::shared_ptr<Tape>& tape : tapes) {
    if (tape) tape->edits->rules = applied;
  }
  for (size_t i = 0; i < lists.size(); ++i) {
    if (tapes[i]) lists[i].tape = std::move(tapes[i]);
  }
}

void LiveEditor::queue_call(ObjectId queue, ByteView call) {
  interpret_one(call, [&](const Action& action) {
    follow_markers(action, MarkerPlace::Queue, markers_[queue]);
  });
}

}  // namespace fp::record
