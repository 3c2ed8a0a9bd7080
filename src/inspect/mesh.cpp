#include "inspect/mesh.h"

#include "base/error.h"
#include "format/capture_settings.h"
#include "format/setting_values.h"
#include "inspect/draws.h"
#include "inspect/missing_write.h"
#include "inspect/primitives.h"
#include "inspect/typed_values.h"

namespace fp {
namespace {

// The part of a vertex or an index buffer that a draw reads. Past its view a draw reads zeroes.
struct ViewBytes {
  uint64_t view_size = 0;
  uint64_t first = 0;
  uint64_t stride = 0;
  bool is_known = false;
  BufferBytes held;

  std::optional<Texel> at(uint64_t element, const ValueField& field) const {
    const uint64_t offset = element * stride + field.offset;
    const size_t size = field.format->texel_bytes();
    if (!is_known) return std::nullopt;
    if (offset + size > view_size) return field.format->decode(Bytes(size));
    if (!held.holds(offset - first, size)) return std::nullopt;
    return field.format->decode(ByteView(held.bytes).subspan(offset - first));
  }
};

class MeshReader {
 public:
  MeshReader(const FrameFile& file, const MeshQuery& query, Redo* redo)
      : file_(file), redo_(redo), buffers_(file, redo), mesh_{.query = query} {
    draw_ = DrawReader(file).describe(query.event, query.command);
    if (draw_["kind"] != "draw")
      bad_input("event {} is a dispatch, which has no mesh", query.event);
    if (query.command || draw_["indirect"] != true) return;
    if (draw_["commands"] != 1)
      bad_input("event {} runs {}; choose one with --command", query.event,
                draw_["commands"].is_null() ? "commands that are not known"
                                            : count_text(draw_["commands"], "command"));
    draw_ = DrawReader(file).describe(query.event, mesh_.query.command.emplace());
  }

  Mesh run() {
    const std::string stage = lower_case(mesh_.query.stage);
    if (!std::ranges::contains(std::array{"in", "out", "vs", "ds", "gs", "ms"}, stage))
      bad_input("'{}' is no stage of a mesh; use in, out, vs, ds, gs or ms", stage);
    if (const Json& ports = draw_["state"]["viewports"]; !ports.empty())
      mesh_.viewport = as_direct3d_has_it(ports[0]);
    mesh_.instances = draw_["instances"].is_null() ? 1 : draw_["instances"].get<uint64_t>();
    mesh_.first_instance = mesh_.query.instance.value_or(0);
    if (mesh_.first_instance >= std::max<uint64_t>(mesh_.instances, 1))
      bad_input("event {} has no instance {}: it has {}", mesh_.query.event, mesh_.first_instance,
                mesh_.instances);
    mesh_.stage = stage;
    stage == "in" ? read_input() : read_output(stage == "out" ? "" : stage);
    return std::move(mesh_);
  }

 private:
  // With y pointing up in clip space, and depth from 0 there.
  Json as_direct3d_has_it(Json port) const {
    if (file_.meta("api") != kVulkanApi) return port;
    const auto number = [&](const char* key) {
      return port.at(key).is_number() ? port.at(key).get<double>() : 0;
    };
    port["y"] = number("y") + number("height");
    port["height"] = -number("height");
    if (draw_["state"].contains("depth_from_minus_one"))
      port["min_depth"] = (number("min_depth") + number("max_depth")) / 2;
    return port;
  }

  // The elements from `first` to `end`, and `reach` bytes into the last.
  ViewBytes read(std::string_view kind, const Json& slot, Range elements, uint64_t reach) {
    const Json& all = draw_["bindings"];
    const auto binding = std::ranges::find_if(
        all, [&](const Json& each) { return each["kind"] == kind && each["slot"] == slot; });
    if (binding == all.end() || (*binding)["resource"].is_null())
      return {.is_known = binding == all.end() || (*binding)["status"] == "unbound" ||
                          (*binding)["status"] == "null"};
    ViewBytes bytes{
        .view_size = binding->at("size"), .stride = binding->at("stride"), .is_known = true};
    bytes.first = std::min(elements.first * bytes.stride, bytes.view_size);
    const uint64_t end = elements.empty()
                             ? bytes.first
                             : std::min((elements.end - 1) * bytes.stride + reach, bytes.view_size);
    bytes.held =
        buffers_.before(mesh_.query.event, binding->at("resource"),
                        binding->at("start").get<uint64_t>() + bytes.first, end - bytes.first);
    if (bytes.held.provenance)
      (mesh_.provenance ? *mesh_.provenance : mesh_.provenance.emplace())
          .join(*bytes.held.provenance);
    if (!bytes.held.missing.empty())
      mesh_.why_unknown = missing_write(file_, bytes.held.missing.back()).reason();
    return bytes;
  }

  void read_indices() {
    const uint64_t count = draw_["vertices"];
    if (count > kMostMeshRows)
      bad_input("event {} has {} vertices, and the limit is {}", mesh_.query.event, count,
                kMostMeshRows);
    mesh_.topology = draw_["topology"];
    mesh_.first_vertex = draw_["first_vertex"];
    for (uint32_t row = 0; row < count; ++row) mesh_.indices.emplace_back(row);
    if (draw_["indexed_draw"] == true) {
      const uint64_t first = draw_["first_index"];
      const ViewBytes bytes = read("index_buffer", nullptr, {first, first + count}, kWord);
      const ValueField field = vertex_field("",
                                            bytes.stride == kWord ? "R32_UINT"
                                            : bytes.stride == 1   ? "R8_UINT"
                                                                  : "R16_UINT",
                                            0);
      const std::optional<uint32_t> cut = strip_cut(bytes.stride);
      for (std::optional<uint32_t>& index : mesh_.indices) {
        index = bytes.at(first + *index, field).transform([](const Texel& value) {
          return static_cast<uint32_t>(value[0]);
        });
        if (index == cut) index.reset();
      }
    }
    assemble_primitives(mesh_, restarts());
  }

  // Vulkan's way, which holds for any topology.
  bool restarts() { return draw_["state"].value("strip_cut", Json()) == "ALL_ONES"; }

  std::optional<uint32_t> strip_cut(uint64_t index_bytes) {
    if (restarts())
      return index_bytes == 1 ? UINT8_MAX : index_bytes == kWord ? UINT32_MAX : UINT16_MAX;
    const Json value = draw_["state"].value(
        "strip_cut", draw_["pipeline_state"].value("IBStripCutValue", Json("")));
    const std::string name = value;
    const bool joins = mesh_.topology.contains("STRIP") || mesh_.topology.contains("FAN");
    if (!joins || !name.ends_with("FFFF")) return std::nullopt;
    return name.ends_with("FFFFFFFF") ? UINT32_MAX : UINT16_MAX;
  }

  void read_input() {
    if (draw_["vertices"].is_null())
      bad_input("event {} runs a mesh shader, which reads no vertices; use --stage out",
                mesh_.query.event);
    read_indices();
    mesh_.rows = mesh_.indices.size();
    const int64_t base = mesh_.first_vertex;
    const auto vertex_of = [base](uint32_t index) { return static_cast<uint32_t>(index + base); };
    Range vertices{UINT64_MAX, 0};
    for (const std::optional<uint32_t>& index : mesh_.indices) {
      if (index)
        vertices = {std::min<uint64_t>(vertices.first, vertex_of(*index)),
                    std::max(vertices.end, vertex_of(*index) + uint64_t{1})};
    }

    struct Attribute {
      ValueField field;
      ViewBytes bytes;
      std::optional<uint64_t> element;  // Of an instance's.
    };
    auto attributes = std::make_shared<std::vector<Attribute>>();
    for (const Json& each : draw_["input_layout"]) {
      Attribute& added = attributes->emplace_back();
      added.field = vertex_field(semantic_name(each), each.at("format"), each.at("offset"));
      if (const uint64_t rate = each.at("step_rate"); each.at("per_instance") == true)
        added.element =
            draw_["first_instance"].get<uint64_t>() + (rate == 0 ? 0 : mesh_.first_instance / rate);
      added.bytes = read("vertex_buffer", each.at("slot"),
                         added.element ? Range{*added.element, *added.element + 1} : vertices,
                         added.field.offset + added.field.format->texel_bytes());
      mesh_.columns.push_back({added.field.name, added.field.type, added.field.columns,
                               added.field.scalar != ScalarType::Float});
    }
    mesh_.position = input_that_feeds_position();
    mesh_.value = [attributes, vertex_of, indices = mesh_.indices](
                      uint64_t row, size_t column) -> std::optional<Texel> {
      const Attribute& each = (*attributes)[column];
      if (!indices[row]) return std::nullopt;
      return each.bytes.at(each.element.value_or(vertex_of(*indices[row])), each.field);
    };
  }

  // Of several, a vertex's own floats are the likeliest, and then the one with that name.
  std::optional<size_t> input_that_feeds_position() {
    Statement row = file_.prepare(
        "SELECT 1 FROM pipeline_shaders s JOIN shaders ON hash = shader, json_each(reflection, "
        "'$.inputs')"
        " WHERE pipeline = ? AND s.stage = 'vs' AND upper(value ->> 'semantic') = upper(?) AND "
        "value ->> 'index' = ?"
        " AND value ->> 'feeds_position'");
    std::optional<size_t> best;
    std::tuple<bool, bool, bool, bool> best_rank;
    for (const auto [index, column] : std::views::enumerate(mesh_.columns)) {
      const Json& element = draw_["input_layout"][index];
      if (!row.with(draw_["pipeline"].get<int64_t>(), element["semantic"].get<std::string>(),
                    element["index"].get<int64_t>())
               .step())
        continue;
      const std::tuple rank{element["per_instance"] != true, column.components > 1,
                            upper_case(column.name).contains("POSITION"), !column.is_integer};
      if (!best || rank > best_rank) std::tie(best, best_rank) = std::pair(index, rank);
    }
    return best;
  }

  void read_output(const std::string& stage) {
    Redone<ShadedVertices> redone{.why_unknown = "the vertices after a shader take a runtime"};
    if (redo_)
      redone = redo_->vertices({.event = mesh_.query.event, .command = mesh_.query.command}, stage);
    if (!redone.value) {
      mesh_.why_unknown = std::move(redone.why_unknown);
      return;
    }
    const auto shaded = std::make_shared<ShadedVertices>(std::move(*redone.value));
    mesh_.stage = shaded->stage;
    mesh_.truncated = shaded->truncated;
    mesh_.rows = shaded->rows.size() / shaded->stride;
    uint64_t skipped = 0;
    if (shaded->corners == 0) {
      read_indices();
      const uint64_t each = std::max<uint64_t>(mesh_.indices.size(), 1);
      skipped = std::min(mesh_.first_instance * each, mesh_.rows);
      mesh_.rows =
          std::min((mesh_.rows - skipped) / each * each, mesh_.query.instance ? each : UINT64_MAX);
    } else {
      if (mesh_.query.instance)
        bad_input("the vertices of a {} are not told apart by instance; leave --instance out",
                  mesh_.stage);
      take_primitives(*shaded);
    }
    mesh_.provenance = std::move(redone.provenance);
    for (const VertexColumn& column : shaded->columns) {
      if (column.is_position) mesh_.position = mesh_.columns.size();
      const char* const scalar = column.type == NumberType::Float ? "float"
                                 : column.type == NumberType::Int ? "int"
                                                                  : "uint";
      mesh_.columns.push_back(
          {column.name, column.components > 1 ? text("{}{}", scalar, column.components) : scalar,
           column.components, column.type != NumberType::Float});
      if (!column.known) mesh_.why_unknown = text("this runtime did not give {}", column.name);
    }
    mesh_.value = [shaded, skipped, indices = mesh_.indices](uint64_t row,
                                                             size_t index) -> std::optional<Texel> {
      const VertexColumn& column = shaded->columns[index];
      if (!column.known || (!indices.empty() && !indices[row % indices.size()]))
        return std::nullopt;
      ByteReader in(
          ByteView(shaded->rows).subspan((skipped + row) * shaded->stride + column.offset));
      Texel value{0, 0, 0, 1};
      for (double& each : std::span(value).first(column.components)) {
        each = column.type == NumberType::Float ? double{in.get<float>()}
               : column.type == NumberType::Int ? static_cast<double>(in.get<int32_t>())
                                                : static_cast<double>(in.get<uint32_t>());
      }
      return value;
    };
  }

  void take_primitives(ShadedVertices& shaded) {
    mesh_.corners = shaded.corners;
    mesh_.topology = shaded.corners == 1   ? "POINTLIST"
                     : shaded.corners == 2 ? "LINELIST"
                                           : "TRIANGLELIST";
    mesh_.corner_rows = std::move(shaded.indices);
    for (uint32_t row = 0; !shaded.has_indices && row < mesh_.rows; ++row)
      mesh_.corner_rows.push_back(row);
  }

  const FrameFile& file_;
  Redo* redo_;
  BufferContents buffers_;
  Json draw_;
  Mesh mesh_;
};

}  // namespace

uint64_t Mesh::row_of(uint64_t primitive, uint32_t corner) const {
  const uint64_t each = primitives_of_instance();
  return primitive / each * rows_of_instance() + corner_rows[primitive % each * corners + corner];
}

Mesh read_mesh(const FrameFile& file, const MeshQuery& query, Redo* redo) {
  return MeshReader(file, query, redo).run();
}

}  // namespace fp
