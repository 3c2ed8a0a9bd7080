#include "d3d12/seal/draw_tables.h"

#include <algorithm>

#include "d3d12/api/calls.h"
#include "d3d12/api/enum_text.h"

namespace fp {
namespace {

struct DrawCounts {
  std::optional<int64_t> vertices, instances, first_vertex, first_index, first_instance;
  std::optional<int64_t> x, y, z;
};

DrawCounts counts_of(const api::Call& call) {
  using namespace api::list;
  const auto groups = [](const auto& grid) {
    return DrawCounts{
        .x = grid.ThreadGroupCountX, .y = grid.ThreadGroupCountY, .z = grid.ThreadGroupCountZ};
  };
  if (const auto* draw = call.as<DrawInstanced>()) {
    return {draw->VertexCountPerInstance, draw->InstanceCount, draw->StartVertexLocation,
            std::nullopt, draw->StartInstanceLocation};
  }
  if (const auto* draw = call.as<DrawIndexedInstanced>()) {
    return {draw->IndexCountPerInstance, draw->InstanceCount, draw->BaseVertexLocation,
            draw->StartIndexLocation, draw->StartInstanceLocation};
  }
  if (const auto* grid = call.as<Dispatch>()) return groups(*grid);
  if (const auto* grid = call.as<DispatchMesh>()) return groups(*grid);
  return {};
}

std::optional<int64_t> pass_at(const Plan& plan, size_t call, int64_t first_pass) {
  const auto pass = std::ranges::lower_bound(plan.passes, call, {}, &Pass::last);
  if (pass == plan.passes.end() || pass->first > call) return std::nullopt;
  return first_pass + (pass - plan.passes.begin());
}

}  // namespace

DrawTables::DrawTables(FrameWriter& file, SealedObjects& objects)
    : objects_(objects),
      bindings_(file, objects),
      uses_(file, objects),
      insert_draw_(file.prepare(
          "INSERT INTO draw_rows VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")),
      insert_state_(file.prepare("INSERT INTO draw_states VALUES (?, ?, ?)")) {}

void DrawTables::add(const records::Submission& submission, std::span<const EventPlace> places,
                     int64_t first_pass) {
  objects_.use_queue(submission.queue);
  bindings_.start_submission();
  api::Arena arena;
  api::Translator untranslated;
  std::vector<Descriptor> views;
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
      if (kind == api::CommandKind::Draw || kind == api::CommandKind::Dispatch ||
          call.as<api::list::ExecuteIndirect>()) {
        add_draw(event, call, pass_at(submission.plan, number, first_pass));
      }
      views.clear();
    }
  }
}

void DrawTables::add_draw(int64_t event, const api::Call& call, std::optional<int64_t> pass) {
  DrawShape shape{api::command_kind(call.id) == api::CommandKind::Draw,
                  call.id == api::CallId::ListDrawIndexedInstanced};
  const auto* indirect = call.as<api::list::ExecuteIndirect>();
  if (indirect) {
    const CommandSignatureInfo* layout =
        objects_.command_signature(api::id_of(indirect->pCommandSignature));
    if (!layout) return;
    shape.draws = layout->draws;
    for (const D3D12_INDIRECT_ARGUMENT_DESC& argument : layout->arguments) {
      shape.indexed |= argument.Type == D3D12_INDIRECT_ARGUMENT_TYPE_DRAW_INDEXED;
      state_.forget(argument, shape.draws);
    }
  }
  const ObjectId pipeline = state_.bound.pipeline;
  const DrawCounts counts = counts_of(call);
  insert_draw_.run(event, std::string_view(shape.draws ? "draw" : "dispatch"), indirect != nullptr,
                   shape.draws ? pass : std::nullopt,
                   objects_.pipeline(pipeline) ? std::optional(pipeline) : std::nullopt,
                   shape.draws ? std::optional(state_id()) : std::nullopt, shape.indexed,
                   counts.vertices, counts.instances, counts.first_vertex, counts.first_index,
                   counts.first_instance, counts.x, counts.y, counts.z);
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
