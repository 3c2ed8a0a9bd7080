#include "d3d12/edit/submission_edit.h"

#include <algorithm>

#include "d3d12/api/calls.h"
#include "d3d12/edit/prints.h"
#include "d3d12/edit/root_arguments.h"
#include "d3d12/timeline/bindings.h"
#include "d3d12/timeline/resource_states.h"

namespace fp::edit {
namespace {

using namespace api::list;

class SubmissionEdit : private EditContext {
 public:
  SubmissionEdit(const Step& step, const EditContext& context)
      : EditContext(context),
        events_(step.events),
        tape_(step),
        graphics_(tape_, false),
        compute_(tape_, true),
        constants_(additions, "Frameproof: edited constants"),
        prints_(additions, "Frameproof: prints") {}

  void run(ObjectId device) {
    for (number_ = 0; number_ < tape_.calls().size(); ++number_) visit(tape_.calls()[number_]);
    mark_checkpoints();
    for (AddedBuffer* buffer : {&constants_, &prints_}) {
      if (!buffer->empty()) buffer->create(device);
    }
    additions.steps.push_back(tape_.finish());
    if (!prints_.empty()) {
      const Copy read = prints_.copy(CopyKind::Output);
      effects.print_reads[read.id] = std::move(sites_);
      additions.steps.push_back(step_of(records::Contents{{.copies = {read}}}));
    }
    for (const AddedBuffer* buffer : {&constants_, &prints_}) {
      if (!buffer->empty()) additions.steps.push_back(step_of(records::Destroyed{buffer->id()}));
    }
  }

 private:
  void visit(const api::Call& call) {
    if (call.as<api::View>()) return;
    follow(call);
    const auto selected = edits.by_event.find(events_.at(number_));
    std::vector<uint32_t> rules;
    if (selected != edits.by_event.end()) rules = selected->second;

    const auto is_skip = [&](uint32_t rule) { return edits.all[rule].rule.verb == Verb::Skip; };
    const bool skips = std::ranges::any_of(rules, is_skip);
    if (skips) {
      skip(call);
      note_edit(std::exchange(rules, {}));
    }
    const auto* indirect = call.as<ExecuteIndirect>();
    const CommandSignatureInfo* layout =
        indirect ? objects.command_signature(api::id_of(indirect->pCommandSignature)) : nullptr;
    const api::CommandKind kind = api::command_kind(call.id);
    if (layout || kind == api::CommandKind::Draw || kind == api::CommandKind::Dispatch)
      bind(layout ? layout->draws : kind == api::CommandKind::Draw, indirect, rules);
  }

  void follow(const api::Call& call) {
    if (tape_.starts_list(number_)) bound_ = {};
    bound_.apply(call);
    graphics_.follow(number_);
    compute_.follow(number_);
    if (tape_.starts_list(number_) || call.as<SetPipelineState>() || call.as<Reset>() ||
        call.as<ClearState>() || bound_.pipeline == ObjectId::None) {
      pipeline_ = bound_.pipeline;
      unused_setter_ = number_;
    }
    if (call.as<BeginRenderPass>()) in_render_pass_ = true;
    if (call.as<EndRenderPass>()) in_render_pass_ = false;
    const auto* barriers = call.as<ResourceBarrier>();
    if (!barriers || !barriers->pBarriers) return;
    for (const auto& each : std::span(barriers->pBarriers, barriers->NumBarriers)) {
      if (each.Type == D3D12_RESOURCE_BARRIER_TYPE_TRANSITION)
        states_[api::id_of(each.Transition.pResource)] = each.Transition.StateAfter;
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
  void skip(const api::Call& call) {
    Plan& plan = tape_.record().plan;
    std::erase(plan.addressed, number_);
    std::erase_if(plan.records, [&](const Copy& copy) { return copy.reader == number_; });
    if (call.as<ExecuteIndirect>()) {
      // Wine's runtime runs an indirect dispatch whatever its count.
      std::vector<uint32_t>& left_out = plan.unreplayable;
      left_out.insert(std::ranges::upper_bound(left_out, number_), number_);
    }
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

  void bind(bool draws, const ExecuteIndirect* indirect, const std::vector<uint32_t>& rules) {
    const RootBindings& root = draws ? bound_.graphics : bound_.compute;
    if (const ObjectId id = bound_.pipeline_id(objects); id != bound_.pipeline)
      variants.require_unchanged(id, draws, rules, events_[number_]);
    const Variant untouched{bound_.pipeline, root.signature};
    const Variant& variant =
        rules.empty() ? untouched : variants.of(bound_.pipeline, root.signature, rules);
    note_edit(variant.applied);
    if (variant.order_dependent) order_dependent_.insert(number_);
    bind_pipeline(variant.pipeline);

    RootArguments::Values changed;
    for (const ConstantPatch& patch : variant.patches) {
      try {
        if (indirect) require_kept(*indirect, patch);
        add_patch(patch, root.arguments.at(patch.parameter), changed);
      } catch (const Error& error) {
        patch.rule->refuse(text("at event {}, {}", events_[number_], error.what()));
      }
    }
    if (variant.prints) add_prints(variant, changed);
    (draws ? graphics_ : compute_).bind(number_, variant.signature, changed);

    if (indirect && variant.signature != root.signature) {
      ExecuteIndirect call = *indirect;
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

  void require_kept(const ExecuteIndirect& call, const ConstantPatch& patch) const {
    for (const auto& each :
         objects.command_signature(api::id_of(call.pCommandSignature))->arguments) {
      const auto is_set = [&](const auto& word) {
        return word.first / kWord - each.Constant.DestOffsetIn32BitValues <
               each.Constant.Num32BitValuesToSet;
      };
      if ((each.Type == D3D12_INDIRECT_ARGUMENT_TYPE_CONSTANT &&
           each.Constant.RootParameterIndex == patch.parameter &&
           std::ranges::any_of(patch.words, is_set)) ||
          (each.Type == D3D12_INDIRECT_ARGUMENT_TYPE_CONSTANT_BUFFER_VIEW &&
           each.ConstantBufferView.RootParameterIndex == patch.parameter)) {
        bad_input("ExecuteIndirect takes that constant from its own arguments");
      }
    }
  }

  void add_patch(const ConstantPatch& patch, uint64_t argument, RootArguments::Values& changed) {
    if (patch.type == D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS) {
      for (const auto [offset, word] : patch.words)
        changed[{patch.parameter, offset / kWord}] = {patch.type, word};
      return;
    }
    const D3D12_CONSTANT_BUFFER_VIEW_DESC view =
        patch.type == D3D12_ROOT_PARAMETER_TYPE_CBV
            ? D3D12_CONSTANT_BUFFER_VIEW_DESC{argument, patch.size}
            : view_in_table(argument, patch.table_offset);
    changed[{patch.bound_as, 0}] = {D3D12_ROOT_PARAMETER_TYPE_CBV,
                                    constants_.address(patched_copy(view, patch))};
  }

  D3D12_CONSTANT_BUFFER_VIEW_DESC view_in_table(uint64_t table, uint32_t offset) const {
    for (const ObjectId id : bound_.heaps) {
      const DescriptorHeapInfo* heap = objects.descriptor_heap(id);
      if (!heap || heap->desc.Type == D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER) continue;
      const std::optional<uint32_t> start = heap->index_of(table);
      const Descriptor slot = start ? objects.descriptor(id, *start + offset) : Descriptor{};
      if (slot.kind == DescriptorKind::Cbv && slot.has_desc) return slot.cbv;
    }
    return {};
  }

  // Its offset in `constants_`. Other draws may share the program's buffer, so it is left alone.
  uint64_t patched_copy(const D3D12_CONSTANT_BUFFER_VIEW_DESC& view, const ConstantPatch& patch) {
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
    if (!uploaded) copy_around(patch, *place, size, offset);
    return copies_[key] = offset;
  }

  // The GPU may have written these constants, so it copies those that the rule leaves.
  void copy_around(const ConstantPatch& patch, BufferPlace source, uint64_t size, uint64_t to) {
    if (in_render_pass_)
      bad_input("the constants are in GPU memory, which cannot be copied inside a render pass");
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
    Plan& plan = tape_.record().plan;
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
  Bindings bound_;                      // By the program.
  ObjectId pipeline_ = ObjectId::None;  // On the edited list.
  std::optional<uint32_t> unused_setter_;
  bool in_render_pass_ = false;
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
