#include "d3d12/edit/submission_edit.h"

#include <algorithm>

#include "d3d12/api/calls.h"
#include "d3d12/edit/root_arguments.h"
#include "d3d12/interpret/bindings.h"
#include "d3d12/interpret/resource_states.h"
#include "d3d12/rewrite/prints.h"

namespace fp::edit {
namespace {

using namespace api::list;

class SubmissionEdit : private EditContext {
 public:
  SubmissionEdit(const Step& step, const EditContext& context)
      : EditContext(context),
        events_(step.events),
        tape_(step),
        graphics_(tape_),
        compute_(tape_),
        constants_(additions, "Frameproof: edited constants"),
        prints_(additions, "Frameproof: prints") {}

  void run(ObjectId device) {
    interpret(tapes_of(tape_.submission()), objects, [&](const Action& action) { visit(action); });
    mark_checkpoints();
    for (AddedBuffer* buffer : {&constants_, &prints_}) {
      if (!buffer->empty()) buffer->create(device);
    }
    additions.steps.push_back(tape_.finish());
    if (!prints_.empty()) {
      const Copy read = prints_.copy(CopyKind::Output);
      effects.print_reads[read.id] = std::move(sites_);
      additions.steps.push_back(step_of(steps::Contents{{.copies = {read}}}));
    }
    for (const AddedBuffer* buffer : {&constants_, &prints_}) {
      if (!buffer->empty()) additions.steps.push_back(step_of(steps::Destroyed{buffer->id()}));
    }
  }

 private:
  void visit(const Action& action) {
    follow(action);
    const auto selected = edits.by_event.find(events_.at(number_));
    std::vector<uint32_t> rules;
    if (selected != edits.by_event.end()) rules = selected->second;

    const auto is_skip = [&](uint32_t rule) { return edits.all[rule].rule.verb == Verb::Skip; };
    const bool skips = std::ranges::any_of(rules, is_skip);
    if (skips) {
      skip(action);
      note_edit(std::exchange(rules, {}));
    }
    if (action.runs_shaders()) bind(action, rules);
  }

  void follow(const Action& action) {
    number_ = action.number;
    const auto& [bound, setter] = action.state.pipeline;
    if (action.starts_list || setter == number_ || bound.plain == ObjectId::None) {
      pipeline_ = bound.plain;
      unused_setter_ = number_;
    }
    for (const AnyBarrier& each : action.barriers) {
      if (const auto* moves = std::get_if<Transition>(&each))
        states_[moves->resource] = moves->after;
    }
  }

  void note_edit(const std::vector<uint32_t>& rules) {
    for (const uint32_t rule : rules) ++effects.events_by_rule[rule];
    if (!rules.empty()) edited_.insert(number_);
  }

  template <class Call>
  bool zero(const api::Call& call, UINT Call::* count) {
    if (!call.as<Call>()) return false;
    Call idle = *call.as<Call>();
    idle.*count = 0;
    tape_.replace(number_, idle);
    return true;
  }

  // It stays an event, which does nothing.
  void skip(const Action& action) {
    const api::Call& call = action.call;
    Plan& plan = tape_.submission().plan;
    std::erase(plan.addressed, number_);
    std::erase_if(plan.records, [&](const Copy& copy) { return copy.reader == number_; });
    // Wine's runtime runs an indirect dispatch whatever its count.
    if (action.indirect) plan.leave_out(number_);
    if (zero(call, &DrawInstanced::InstanceCount) ||
        zero(call, &DrawIndexedInstanced::InstanceCount) ||
        zero(call, &Dispatch::ThreadGroupCountX) || zero(call, &DispatchMesh::ThreadGroupCountX) ||
        zero(call, &ExecuteIndirect::MaxCommandCount)) {
      return;
    }
    constexpr UINT kAnsiMarker = 1;
    const std::string name = text("Skipped {}", api::call_name(call.id));
    tape_.replace(number_,
                  SetMarker{kAnsiMarker, name.c_str(), static_cast<UINT>(name.size() + 1)});
  }

  void bind(const Action& action, const std::vector<uint32_t>& rules) {
    const bool draws = action.kind == ActionKind::Draw;
    const ObjectId pipeline = action.state.pipeline.value.plain;
    const ObjectId signature = action.root().signature.value;
    if (const ObjectId id = action.state.pipeline_id(objects); id != pipeline)
      variants.require_unchanged(id, draws, rules, events_[number_]);
    const Variant untouched{pipeline, signature};
    const Variant& variant = rules.empty() ? untouched : variants.of(pipeline, signature, rules);
    note_edit(variant.applied);
    if (variant.order_dependent) order_dependent_.insert(number_);
    bind_pipeline(variant.pipeline);

    RootArguments::Values changed;
    for (const ConstantPatch& patch : variant.patches) {
      try {
        if (action.indirect) require_kept(*action.indirect, patch);
        add_patch(action, patch, changed);
      } catch (const Error& error) {
        patch.rule->refuse(text("at event {}, {}", events_[number_], error.what()));
      }
    }
    if (variant.prints) add_prints(variant, changed);
    (draws ? graphics_ : compute_).bind(action, variant.signature, changed);

    if (action.indirect && variant.signature != signature) {
      ExecuteIndirect call = *action.call.as<ExecuteIndirect>();
      call.pCommandSignature = api::pointer_for<ID3D12CommandSignature>(
          variants.command_signature(api::id_of(call.pCommandSignature), variant.signature));
      tape_.replace(number_, call);
    }
  }

  // The program's own call is rewritten if no draw has used it, so that events keep their ids.
  void bind_pipeline(ObjectId wanted) {
    const std::optional<uint32_t> setter = std::exchange(unused_setter_, {});
    if (std::exchange(pipeline_, wanted) == wanted) return;
    auto* pipeline = api::pointer_for<ID3D12PipelineState>(wanted);
    if (setter && tape_.calls()[*setter].as<SetPipelineState>()) {
      tape_.replace(*setter, SetPipelineState{pipeline});
    } else if (const auto* reset = setter ? tape_.calls()[*setter].as<Reset>() : nullptr) {
      tape_.replace(*setter, Reset{reset->pAllocator, pipeline});
    } else {
      tape_.insert_before(number_, SetPipelineState{pipeline});
    }
  }

  static void require_kept(const CommandSignatureInfo& indirect, const ConstantPatch& patch) {
    for (const auto& each : indirect.arguments) {
      const auto is_set = [&](const auto& word) {
        return word.first / kWord - each.Constant.DestOffsetIn32BitValues <
               each.Constant.Num32BitValuesToSet;
      };
      if ((each.Type == D3D12_INDIRECT_ARGUMENT_TYPE_CONSTANT &&
           each.Constant.RootParameterIndex == patch.parameter &&
           std::ranges::any_of(patch.words, is_set)) ||
          indirect.sets_root_view(patch.parameter)) {
        bad_input("ExecuteIndirect takes that constant from its own arguments");
      }
    }
  }

  void add_patch(const Action& action, const ConstantPatch& patch, RootArguments::Values& changed) {
    if (patch.type == D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS) {
      for (const auto [offset, word] : patch.words)
        changed[{patch.parameter, offset / kWord}] = {patch.type, word};
      return;
    }
    const RootArgument* own = action.root().find(patch.parameter);
    const uint64_t argument = own ? own->value : 0;
    const D3D12_CONSTANT_BUFFER_VIEW_DESC view =
        patch.type == D3D12_ROOT_PARAMETER_TYPE_CBV
            ? D3D12_CONSTANT_BUFFER_VIEW_DESC{argument, patch.size}
            : view_in_table(action, argument, patch.table_offset);
    changed[{patch.bound_as, 0}] = {D3D12_ROOT_PARAMETER_TYPE_CBV,
                                    constants_.address(patched_copy(action, view, patch))};
  }

  D3D12_CONSTANT_BUFFER_VIEW_DESC view_in_table(const Action& action, uint64_t table,
                                                uint32_t offset) const {
    const DescriptorHeapInfo* heap = bound_heap(action.state, /*samplers=*/false, objects);
    const std::optional<uint32_t> start = heap ? heap->index_of(table) : std::nullopt;
    const Descriptor slot = start ? objects.descriptor(heap->id, *start + offset) : Descriptor{};
    return slot.kind == DescriptorKind::Cbv && slot.has_desc ? slot.cbv
                                                             : D3D12_CONSTANT_BUFFER_VIEW_DESC{};
  }

  // Its offset in `constants_`. Other draws may share the program's buffer, so it is left alone.
  uint64_t patched_copy(const Action& action, const D3D12_CONSTANT_BUFFER_VIEW_DESC& view,
                        const ConstantPatch& patch) {
    const std::optional<BufferPlace> place = objects.locate(view.BufferLocation);
    const TrackedResource* source = place ? objects.resource(place->buffer) : nullptr;
    const uint64_t size = source ? std::min<uint64_t>({view.SizeInBytes, patch.size,
                                                       source->info.desc.Width - place->offset})
                                 : 0;
    const bool uploaded = !source || has_fixed_state(*source);
    const std::tuple key{&patch, view.BufferLocation, size};
    if (uploaded && copies_.contains(key)) return copies_[key];

    Bytes bytes = source && uploaded ? uploads.read(source->info, place->offset, size) : Bytes();
    bytes.resize(align_up(patch.size, kWord));
    for (const auto [offset, word] : patch.words) std::memcpy(&bytes[offset], &word, kWord);
    const uint64_t offset = constants_.append(bytes);
    if (!uploaded && action.scope.place != Scope::Place::Outside)
      bad_input("the constants are in GPU memory, which cannot be copied inside a render pass");
    if (!uploaded) copy_around(patch, *place, size, offset);
    return copies_[key] = offset;
  }

  // The GPU may have written these constants, so it copies those that the rule leaves.
  void copy_around(const ConstantPatch& patch, BufferPlace source, uint64_t size, uint64_t to) {
    auto* from_buffer = api::pointer_for<ID3D12Resource>(source.buffer);
    auto* to_buffer = api::pointer_for<ID3D12Resource>(constants_.id());
    std::vector<D3D12_RESOURCE_BARRIER> barriers{
        {.Transition = {to_buffer, 0, D3D12_RESOURCE_STATE_VERTEX_AND_CONSTANT_BUFFER,
                        D3D12_RESOURCE_STATE_COPY_DEST}}};
    // A buffer that no barrier has moved in this submission is promoted.
    const D3D12_RESOURCE_STATES state = states_[source.buffer];
    if (state != D3D12_RESOURCE_STATE_COMMON && !(state & D3D12_RESOURCE_STATE_COPY_SOURCE))
      barriers.push_back({.Transition = {from_buffer, 0, state, D3D12_RESOURCE_STATE_COPY_SOURCE}});
    const ResourceBarrier move{static_cast<UINT>(barriers.size()), barriers.data()};

    tape_.insert_before(number_, move);
    uint64_t first = 0;
    const auto copy_up_to = [&](uint64_t end) {
      if (first >= end) return;
      tape_.insert_before(number_, CopyBufferRegion{to_buffer, to + first, from_buffer,
                                                    source.offset + first, end - first});
    };
    for (const auto [offset, word] : patch.words) {
      copy_up_to(std::min<uint64_t>(offset, size));
      first = offset + kWord;
    }
    copy_up_to(size);
    for (auto& each : barriers) std::swap(each.Transition.StateBefore, each.Transition.StateAfter);
    tape_.insert_before(number_, move);
  }

  void add_prints(const Variant& variant, RootArguments::Values& changed) {
    const auto window = print_window(*variant.prints);
    const uint64_t window_at = constants_.append(view_bytes(window.data(), sizeof window));
    const uint64_t records_at = prints_.append(Bytes(print_bytes(*variant.prints)));
    changed[{variant.print_parameter, 0}] = {D3D12_ROOT_PARAMETER_TYPE_CBV,
                                             constants_.address(window_at)};
    changed[{variant.print_parameter + 1, 0}] = {D3D12_ROOT_PARAMETER_TYPE_UAV,
                                                 prints_.address(records_at)};
    sites_.push_back({events_[number_], records_at, *variant.prints});
  }

  // A target holds its pass's draws. An output that had to wait for the end of a render pass or a
  // list holds the calls since the copies before it.
  void mark_checkpoints() {
    Plan& plan = tape_.submission().plan;
    uint32_t point = 0;
    uint32_t since = 0;
    for (Copy& copy : plan.copies) {
      if (copy.after != point) since = std::exchange(point, copy.after) + 1;
      if (copy.kind == CopyKind::Input) continue;
      if (!is_checkpoint(copy.kind) || copy.after >= tape_.calls().size()) continue;
      const api::Call& call = tape_.calls()[copy.after];
      Pass calls{call.as<EndRenderPass>() || call.as<Close>() ? since : copy.after, copy.after};
      if (copy.pass != 0 && copy.pass <= plan.passes.size()) calls = plan.passes[copy.pass - 1];
      const auto holds_one = [&](const std::set<uint32_t>& numbers) {
        return numbers.lower_bound(calls.first) != numbers.upper_bound(calls.last);
      };
      if (holds_one(edited_)) effects.checkpoints.insert(copy.id);
      copy.order_dependent |= holds_one(order_dependent_);
    }
  }

  const std::vector<int64_t>& events_;
  TapeEdit tape_;
  RootArguments graphics_, compute_;
  AddedBuffer constants_, prints_;

  uint32_t number_ = 0;
  ObjectId pipeline_ = ObjectId::None;  // On the edited list.
  std::optional<uint32_t> unused_setter_;

  std::map<ObjectId, D3D12_RESOURCE_STATES> states_;
  std::map<std::tuple<const ConstantPatch*, uint64_t, uint64_t>, uint64_t> copies_;
  std::set<uint32_t> edited_, order_dependent_;
  std::vector<PrintSite> sites_;
};

}  // namespace

void edit_submission(const Step& submission, ObjectId device, const EditContext& context) {
  SubmissionEdit(submission, context).run(device);
}

}  // namespace fp::edit
