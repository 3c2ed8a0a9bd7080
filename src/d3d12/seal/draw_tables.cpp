#include "d3d12/seal/draw_tables.h"

#include <algorithm>

#include "base/text.h"
#include "d3d12/api/calls.h"
#include "d3d12/api/enum_text.h"
#include "d3d12/seal/draw_counts.h"

namespace fp {
namespace {

DrawCounts counts_of(const api::Call& call) {
  using namespace api::list;
  if (const auto* draw = call.as<DrawInstanced>()) return plain_counts(*draw);
  if (const auto* draw = call.as<DrawIndexedInstanced>()) return indexed_counts(*draw);
  if (const auto* grid = call.as<Dispatch>()) return group_counts(*grid);
  if (const auto* grid = call.as<DispatchMesh>()) return group_counts(*grid);
  if (const auto* rays = call.as<DispatchRays>()) return ray_counts(*rays->pDesc);
  return {};
}

std::optional<int64_t> pass_at(const Plan& plan, size_t call, int64_t first_pass) {
  const auto pass = std::ranges::lower_bound(plan.passes, call, {}, &Pass::last);
  if (pass == plan.passes.end() || pass->first > call) return std::nullopt;
  return first_pass + (pass - plan.passes.begin());
}

}  // namespace

DrawTables::DrawTables(FrameWriter& file, SealedObjects& objects, ReadCopies& read)
    : objects_(objects),
      read_(read),
      bindings_(file, objects),
      records_(file, objects),
      uses_(file, objects),
      insert_draw_(file.prepare(
          "INSERT INTO draw_rows VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")),
      insert_state_(file.prepare("INSERT INTO draw_states VALUES (?, ?, ?)")) {}

void DrawTables::add(const records::Submission& submission, std::span<const EventPlace> places,
                     int64_t first_pass) {
  objects_.use_queue(submission.queue);
  bindings_.start_submission();
  api::Arena arena;
  api::Translator untranslated;
  std::vector<Descriptor> views;
  const std::vector<uint32_t>& unreplayable = submission.plan.unreplayable;
  const std::set<size_t> skipped(unreplayable.begin(), unreplayable.end());
  size_t number = 0;
  for (const records::List& list : submission.lists) {
    state_ = {};
    for (ByteReader in(list.calls); !in.done(); arena.release(), ++number) {
      const api::Call call = api::decode(in, arena, untranslated);
      if (const auto* view = call.as<api::View>()) {
        views.push_back(view->descriptor);
        continue;
      }
      const int64_t event = places[number].event;
      const api::CommandKind kind = api::command_kind(call.id);
      state_.apply(call, views);
      uses_.add(event, call, views, state_.predicated);
      const bool has_records = call.as<api::list::ExecuteIndirect>() ||
                               call.as<api::list::BuildRaytracingAccelerationStructure>() ||
                               reads_records(call, objects_);
      const auto commands =
          has_records ? add_records(event, call, read_.reader(number)) : std::nullopt;
      if (kind == api::CommandKind::Draw || kind == api::CommandKind::Dispatch ||
          call.as<api::list::ExecuteIndirect>()) {
        add_draw(event, call, pass_at(submission.plan, number, first_pass), commands,
                 skipped.contains(number));
      }
      views.clear();
    }
  }
  if (!places.empty()) uses_.end_submission(places.back().event);
}

DrawShape DrawTables::shape_of(const api::Call& call) {
  const auto* indirect = call.as<api::list::ExecuteIndirect>();
  const CommandSignatureInfo* layout =
      indirect ? objects_.command_signature(api::id_of(indirect->pCommandSignature)) : nullptr;
  if (!layout) {
    return {api::command_kind(call.id) == api::CommandKind::Draw,
            call.id == api::CallId::ListDrawIndexedInstanced};
  }
  return {layout->draws,
          std::ranges::contains(layout->arguments, D3D12_INDIRECT_ARGUMENT_TYPE_DRAW_INDEXED,
                                &D3D12_INDIRECT_ARGUMENT_DESC::Type),
          layout};
}

std::optional<int64_t> DrawTables::add_records(int64_t event, const api::Call& call,
                                               const ReadBytes& read) {
  const Bindings& bound = state_.bound;
  const DrawShape shape = shape_of(call);
  RecordUses reached(objects_);
  reached.add_scratch(call, bound);
  std::optional<int64_t> commands;
  const auto records = shape.indirect || reads_records(call, objects_)
                           ? read_records(call, bound, objects_, read)
                           : std::unexpected("it has none");
  if (records) {
    reached.add(call, *records);
    for (const LocalArguments& local : records->locals)
      reached.add(bindings_.rows_of_local(event, bound, local));
    if (shape.indirect) {
      uint32_t number = 0;
      for (const ByteView command : commands_in(*records, *shape.indirect)) {
        records_.add_command({event, bound, read, number++}, *shape.indirect, command);
        if (shape.indirect->holds_addresses)
          reached.add(bindings_.rows_of_command(bound, shape, command));
      }
      commands = number;
    } else if (const auto* rays = call.as<api::list::DispatchRays>()) {
      records_.add_rays({event, bound, read}, *rays->pDesc);
    } else if (call.as<api::list::DispatchGraph>()) {
      records_.add_nodes({event, bound, read});
    }
  }
  for (const RecordUses::Row& row : reached.rows()) uses_.add(event, row);
  return commands;
}

std::optional<std::string> DrawTables::program_name() {
  const Bindings& bound = state_.bound;
  const PipelineInfo* pipeline = bound.pipeline_in(objects_);
  if (!bound.program || !pipeline || !pipeline->exports) return std::nullopt;
  const Export* program = pipeline->exports->find(*bound.program, true);
  return program ? std::optional(to_utf8(program->name)) : std::nullopt;
}

void DrawTables::add_draw(int64_t event, const api::Call& call, std::optional<int64_t> pass,
                          std::optional<int64_t> commands, bool skipped) {
  DrawShape shape = shape_of(call);
  shape.skipped = skipped;
  const bool indirect = call.as<api::list::ExecuteIndirect>();
  if (indirect) {
    if (!shape.indirect) return;
    for (const auto& argument : shape.indirect->arguments) state_.forget(argument, shape.draws);
  }
  const ObjectId pipeline = state_.bound.pipeline_id(objects_);
  const DrawCounts counts = counts_of(call);
  insert_draw_.run(event, std::string_view(shape.draws ? "draw" : "dispatch"), indirect,
                   shape.draws ? pass : std::nullopt,
                   objects_.pipeline(pipeline) ? std::optional(pipeline) : std::nullopt,
                   shape.draws ? std::optional(state_id()) : std::nullopt, shape.indexed,
                   counts.vertices, counts.instances, counts.first_vertex, counts.first_index,
                   counts.first_instance, counts.x, counts.y, counts.z, commands, program_name());
  bindings_.add(event, state_, shape);
}

int64_t DrawTables::state_id() {
  const auto [known, is_new] =
      states_.try_emplace({state_.topology, state_.json()}, states_.size() + 1);
  if (is_new) {
    insert_state_.run(known->second,
                      without_prefix(api::enum_text(state_.topology), "D3D_PRIMITIVE_TOPOLOGY_"),
                      known->first.second);
  }
  return known->second;
}

}  // namespace fp
