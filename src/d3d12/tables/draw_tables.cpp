#include "d3d12/tables/draw_tables.h"

#include "base/text.h"
#include "d3d12/tables/record_uses.h"
#include "format/json_writer.h"

namespace fp {
namespace {

std::string state_json(const ListState& state) {
  JsonWriter out;
  out.open('{');
  out.key("viewports").open('[');
  for (const D3D12_VIEWPORT& port : state.viewports) {
    out.open('{');
    out.key("x").real(port.TopLeftX);
    out.key("y").real(port.TopLeftY);
    out.key("width").real(port.Width);
    out.key("height").real(port.Height);
    out.key("min_depth").real(port.MinDepth);
    out.key("max_depth").real(port.MaxDepth);
    out.close('}');
  }
  out.close(']');
  out.key("scissors").open('[');
  for (const D3D12_RECT& rect : state.scissors) {
    out.open('{');
    out.key("left").literal(std::to_string(rect.left));
    out.key("top").literal(std::to_string(rect.top));
    out.key("right").literal(std::to_string(rect.right));
    out.key("bottom").literal(std::to_string(rect.bottom));
    out.close('}');
  }
  out.close(']');
  out.key("blend_factor").open('[');
  for (const float factor : state.blend_factor) out.real(factor);
  out.close(']');
  out.key("stencil_reference").literal(std::to_string(state.stencil_reference));
  if (state.back_stencil_reference != state.stencil_reference)
    out.key("back_stencil_reference").literal(std::to_string(state.back_stencil_reference));
  const auto put_reals = [&](const char* key, std::span<const float> values) {
    out.key(key).open('[');
    for (const float value : values) out.real(value);
    out.close(']');
  };
  put_reals("depth_bounds", state.depth_bounds);
  if (state.depth_bias) put_reals("depth_bias", *state.depth_bias);
  if (state.view_instance_mask)
    out.key("view_instance_mask").literal(std::to_string(*state.view_instance_mask));
  if (state.shading_rate) out.key("shading_rate").string(api::enum_text(*state.shading_rate));
  if (const SamplePattern& pattern = state.sample_pattern; pattern.samples > 0) {
    out.key("sample_positions").open('[');
    for (const int8_t each :
         std::span(pattern.positions).first(size_t{pattern.samples} * pattern.pixels) |
             std::views::join)
      out.literal(std::to_string(each));
    out.close(']');
  }
  if (state.strip_cut) out.key("strip_cut").string(api::enum_text(*state.strip_cut));
  out.close('}');
  return out.take();
}

std::optional<std::string> program_name(const Action& action) {
  const std::optional<Identifier>& identifier = action.state.pipeline.value.program;
  const PipelineInfo* pipeline = identifier ? action.pipeline() : nullptr;
  const Export* program =
      pipeline && pipeline->exports ? pipeline->exports->find(*identifier, true) : nullptr;
  return program ? std::optional(to_utf8(program->name)) : std::nullopt;
}

}  // namespace

DrawTables::DrawTables(FrameWriter& file, SealedObjects& objects, ReadCopies& read)
    : file_(file),
      objects_(objects),
      read_(read),
      bindings_(file, objects),
      records_(file, objects),
      uses_(file, objects) {}

void DrawTables::start_submission(const Plan& plan, int64_t first_pass) {
  plan_ = &plan;
  first_pass_ = first_pass;
  bindings_.start_submission();
}

void DrawTables::add(int64_t event, const Action& action) {
  const ListState& state = action.state;
  if (action.starts_list || state.pipeline.by == action.number ||
      std::ranges::contains(state.fixed, action.number, &Set<api::CallId>::by))
    state_.reset();
  uses_.add(event, action);
  const std::optional<int64_t> commands =
      action.has_records() ? add_records(event, action) : std::nullopt;
  if (!action.runs_shaders()) return;

  const bool draws = action.kind == ActionKind::Draw;
  if (draws && !state_) state_ = state_id(action.state);
  const DrawCounts& counts = action.counts;
  file_.append("INTO draw_rows", event, std::string_view(draws ? "draw" : "dispatch"),
               action.indirect != nullptr, draws ? pass_at(action.number) : std::nullopt,
               action.pipeline() ? std::optional(action.state.pipeline_id(objects_)) : std::nullopt,
               draws ? state_ : std::nullopt, action.indexed, counts.vertices, counts.instances,
               counts.first_vertex, counts.first_index, counts.first_instance, counts.x, counts.y,
               counts.z, commands, program_name(action),
               action.root().signature.value == ObjectId::None
                   ? std::nullopt
                   : std::optional(action.root().signature.value));
  bindings_.add(event, action, plan_->is_left_out(action.number));
}

std::optional<int64_t> DrawTables::add_records(int64_t event, const Action& action) {
  const auto records = read_records(action, read_.reader(action.number));
  if (!records) return std::nullopt;
  RecordUses reached(action, *records);
  bindings_.follow_records(event, action, *records, [&](const auto& rows) { reached.add(rows); });
  for (const UseRow& row : reached.rows()) uses_.add(event, row);
  return records_.add(event, action, *records);
}

std::optional<int64_t> DrawTables::pass_at(uint32_t call) const {
  const auto pass = std::ranges::lower_bound(plan_->passes, call, {}, &Pass::last);
  if (pass == plan_->passes.end() || pass->first > call) return std::nullopt;
  return first_pass_ + (pass - plan_->passes.begin());
}

int64_t DrawTables::state_id(const ListState& state) {
  const auto [known, is_new] =
      states_.try_emplace({state.topology, state_json(state)}, states_.size() + 1);
  if (is_new) {
    file_.insert("INTO draw_states", known->second,
                 api::without_prefix(api::enum_text(state.topology), "D3D_PRIMITIVE_TOPOLOGY_"),
                 known->first.second);
  }
  return known->second;
}

}  // namespace fp
