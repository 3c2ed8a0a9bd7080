#include "engine/reached_outputs.h"

#include <algorithm>
#include <set>

#include "engine/backends.h"
#include "format/texel_format.h"

namespace fp {
namespace {

// How a row came to be bound. Only a listed one says to which register.
enum class HowBound : uint8_t { Listed, InArray, ByRecord };

// The first column is a HowBound. The record of an indirect command or a shader table can set a
// root view as well as a table.
constexpr std::string_view kBoundOutputs = R"(
  SELECT possible, kind, stage, slot, space, resource, writes, format, stride, detail ->> 'root',
      start, size, first_mip, mips, first_slice, slices
    FROM draw_sets d JOIN binding_sets s ON s.id = d.binding_set
    JOIN binding_rows b ON b.id = s.binding
    WHERE event = ?1 AND +resource IS NOT NULL
      AND kind IN ('target', 'depth_target', 'stream_output', 'read_write', 'counter')
  UNION ALL SELECT 2, kind, NULL, NULL, NULL, resource, writes, NULL, NULL, 1,
      start, size, first_mip, mips, first_slice, slices
    FROM call_uses WHERE event = ?1 AND kind IN ('read_write', 'counter'))";

struct BoundOutput {
  HowBound binding{};
  std::string kind;
  std::string stage;
  uint32_t slot = 0;
  uint32_t space = 0;
  std::string format;
  uint32_t stride = 0;
};

// Those that a row can stand for.
std::vector<ShaderOutput> declared_uavs(const BoundOutput& row, const PipelineOrder& order) {
  std::vector<ShaderOutput> all;
  std::ranges::copy_if(order.outputs, std::back_inserter(all), [&](const ShaderOutput& each) {
    if (each.whole_heap) return row.binding == HowBound::InArray;
    if (!(row.kind == "counter" ? each.counted : each.written)) return false;
    if (row.binding != HowBound::Listed) return row.binding == HowBound::ByRecord || each.count > 1;
    return each.stage == row.stage && each.space == row.space && row.slot >= each.first &&
           row.slot - each.first < each.count;
  });
  return all;
}

// A raw buffer declares no records, so they are what the shader stores in one piece.
ReachedBytes records_of(const BoundOutput& row, const ShaderOutput& uav) {
  const DXGI_FORMAT format = format_or_unknown(row.format);
  if (row.stride != 0) return {.record_bytes = row.stride};
  if (format != DXGI_FORMAT_UNKNOWN && format != DXGI_FORMAT_R32_TYPELESS)
    return {.record_bytes = plane_layout(format, 0).block_bytes};
  if (uav.stride != 0) return {.record_bytes = uav.stride};
  return {.record_bytes = uav.stored_bytes, .raw = true};
}

// Empty if the order cannot reach it. Only the records are filled in.
std::optional<ReachedBytes> reach_of_row(const BoundOutput& row, const PipelineOrder& order) {
  const auto reached_if = [](bool reached, uint64_t record_bytes) {
    return reached ? std::optional(ReachedBytes{.record_bytes = record_bytes}) : std::nullopt;
  };
  if (row.kind == "target") {
    return reached_if(row.slot < 8 * sizeof order.targets && (order.targets >> row.slot & 1) != 0,
                      1);
  }
  if (row.kind == "depth_target") return reached_if(order.coverage, 1);
  // Stream output keeps its order, so nothing can show that it is right. It has no stage.
  if (row.binding == HowBound::Listed && row.stage.empty()) return reached_if(order.vertices, 0);

  const std::vector<ShaderOutput> uavs = declared_uavs(row, order);
  if (row.kind == "counter")
    return reached_if(std::ranges::any_of(uavs, &ShaderOutput::counter_reached), 0);
  if (std::ranges::none_of(uavs, &ShaderOutput::contents_reached)) return std::nullopt;
  // If it may as well be a UAV that must come out exact, another order is no excuse.
  const ReachedBytes records = records_of(row, uavs[0]);
  const auto agrees = [&](const ShaderOutput& uav) {
    return uav.contents_reached && records_of(row, uav) == records;
  };
  return std::ranges::all_of(uavs, agrees) ? records : ReachedBytes{};
}

}  // namespace

ReachedOutputs::ReachedOutputs(const FrameFile& file)
    : file_(file),
      draws_(file.prepare("SELECT event, pipeline FROM draw_rows"
                          " WHERE event BETWEEN ? AND ? AND +pipeline IS NOT NULL")),
      bound_(file.prepare(kBoundOutputs)) {}

std::vector<ReachedBytes> ReachedOutputs::in(const CheckpointInfo& checkpoint,
                                             uint64_t first_event) {
  if (checkpoint.kind != "target" && checkpoint.kind != "output") return {};
  std::set<ReachedBytes> all;
  for (draws_.with(first_event, checkpoint.event); draws_.step();) {
    const std::optional<PipelineOrder>& order = order_of(draws_.integer(1));
    if (!order) continue;
    const Outputs& outputs = outputs_of(draws_.integer(0), *order);
    const auto found = outputs.find(checkpoint.resource);
    if (found == outputs.end()) continue;
    const auto& [bound, by_bytes] = found->second;
    const auto from = [&](size_t index) {
      const Range held{checkpoint.start, checkpoint.start + checkpoint.size};
      return checkpoint.is_buffer() ? by_bytes.on_to_overlap(index, held) : index;
    };
    for (size_t i = from(0); i < bound.size(); i = from(i + 1)) {
      if (const std::optional<ReachedBytes> bytes = bound[i].within(checkpoint)) all.insert(*bytes);
    }
  }
  return {all.begin(), all.end()};
}

std::optional<ReachedBytes> ReachedOutputs::Output::within(const CheckpointInfo& checkpoint) const {
  if (is_target != (checkpoint.kind == "target")) return std::nullopt;
  if (!checkpoint.is_buffer()) {
    const uint64_t slice = checkpoint.slice + checkpoint.start;
    if (checkpoint.mip - first_mip >= mips || slice >= first_slice + slices ||
        slice + checkpoint.depth <= first_slice) {
      return std::nullopt;
    }
    const uint64_t texels =
        checkpoint.width * checkpoint.height * checkpoint.depth * checkpoint.samples;
    const bool has_texels = bytes.record_bytes != 0 && texels != 0 && checkpoint.size % texels == 0;
    return ReachedBytes{.end = checkpoint.size,
                        .record_bytes = has_texels ? checkpoint.size / texels : 0};
  }
  if (bytes.end <= checkpoint.start || bytes.first >= checkpoint.start + checkpoint.size)
    return std::nullopt;
  ReachedBytes part = bytes;
  part.first = std::max(bytes.first, checkpoint.start) - checkpoint.start;
  part.end = bytes.end - checkpoint.start;
  // The checkpoint of another view may start in the middle of a record.
  if (part.record_bytes != 0 && !part.raw &&
      (checkpoint.start + part.first - bytes.first) % part.record_bytes != 0) {
    part.record_bytes = 0;
  }
  return part;
}

const std::optional<PipelineOrder>& ReachedOutputs::order_of(int64_t pipeline) {
  const auto [known, is_new] = pipelines_.try_emplace(pipeline);
  if (is_new) known->second = backend_of(file_).pipeline_order(file_, pipeline);
  return known->second;
}

const ReachedOutputs::Outputs& ReachedOutputs::outputs_of(int64_t event,
                                                          const PipelineOrder& order) {
  const auto [known, is_new] = outputs_.try_emplace(event);
  Outputs& outputs = known->second;
  if (!is_new) return outputs;
  for (const auto& [resource, output] : find_outputs(event, order))
    outputs[resource].all.push_back(output);
  for (auto& [resource, each] : outputs) {
    std::vector<Range> bounds;
    bounds.reserve(each.all.size());
    for (const Output& output : each.all) bounds.push_back({output.bytes.first, output.bytes.end});
    each.by_bytes = RangeIndex(std::move(bounds));
  }
  return outputs;
}

ReachedOutputs::FoundOutputs ReachedOutputs::find_outputs(int64_t event,
                                                          const PipelineOrder& order) {
  FoundOutputs outputs;
  std::set<std::pair<ObjectId, uint64_t>> starts;
  std::vector<FoundOutputs::iterator> root_views;
  for (bound_.with(event); bound_.step();) {
    const BoundOutput row{.binding = static_cast<HowBound>(bound_.number(0)),
                          .kind = bound_.string(1),
                          .stage = bound_.string(2),
                          .slot = static_cast<uint32_t>(bound_.number(3)),
                          .space = static_cast<uint32_t>(bound_.number(4)),
                          .format = bound_.string(7),
                          .stride = static_cast<uint32_t>(bound_.number(8))};
    const ObjectId resource{bound_.number(5)};
    starts.emplace(resource, bound_.number(10));
    std::optional<ReachedBytes> bytes =
        bound_.number(6) != 0 ? reach_of_row(row, order) : std::nullopt;
    if (!bytes) continue;
    bytes->first = bound_.number(10);
    bytes->end = bytes->first + bound_.number(11);
    const auto added = outputs.emplace(resource, Output{.is_target = row.kind.ends_with("target"),
                                                        .bytes = *bytes,
                                                        .first_mip = bound_.number(12),
                                                        .mips = bound_.number(13),
                                                        .first_slice = bound_.number(14),
                                                        .slices = bound_.number(15)});
    if (bound_.number(9) != 0) root_views.push_back(added);
  }

  // A root view reaches to its buffer's end, but its records stop where another view starts.
  for (const FoundOutputs::iterator& view : root_views) {
    auto& [resource, output] = *view;
    const auto next = starts.upper_bound({resource, output.bytes.first});
    if (next == starts.end() || next->first != resource || next->second >= output.bytes.end)
      continue;
    outputs.emplace(resource, Output{.bytes = {.first = next->second, .end = output.bytes.end}});
    output.bytes.end = next->second;
  }
  return outputs;
}

}  // namespace fp
