// Writes a mesh as glTF 2.0.
#include "base/error.h"

#include <cmath>
#include <ranges>
#include "base/files.h"
#include "report/base64.h"
#include "report/mesh_files.h"

namespace fp {
namespace {

// The numbers of glTF's specification.
constexpr int kGltfFloat = 5126, kGltfUnsigned = 5125, kGltfVertices = 34962, kGltfIndices = 34963;
constexpr int kGltfPoints = 0, kGltfLines = 1, kGltfTriangles = 4;

class GltfWriter {
 public:
  explicit GltfWriter(const Mesh& mesh) : mesh_(mesh) {}

  Json describe() {
    Json attributes{
        {"POSITION", add_attribute(3, std::bind_front(&GltfWriter::position_at, this))}};
    for (const auto [index, column] : std::views::enumerate(mesh_.columns)) {
      const bool is_texture = column.name == "TEXCOORD" && column.components == 2;
      attributes[is_texture ? "TEXCOORD_0" : "_" + column.name] = add_attribute(
          column.components, [&](uint64_t row) { return finite(mesh_.value(row, index)); });
    }
    // Patches of more than three points have no shape, and are written as those.
    const int mode = mesh_.corners == 3   ? kGltfTriangles
                     : mesh_.corners == 2 ? kGltfLines
                                          : kGltfPoints;
    const Json primitive{{"attributes", attributes}, {"indices", add_indices()}, {"mode", mode}};
    return {{"asset", {{"version", "2.0"}, {"generator", "Frameproof"}}},
            {"scene", 0},
            {"scenes", Json::array({{{"nodes", {0}}}})},
            {"nodes",
             Json::array(
                 {{{"mesh", 0}, {"name", text("event {} {}", mesh_.query.event, mesh_.stage)}}})},
            {"meshes", Json::array({{{"primitives", Json::array({primitive})}}})},
            {"accessors", accessors_},
            {"bufferViews", views_},
            {"buffers", Json::array({{{"byteLength", data.size()}}})}};
  }

  ByteWriter data;

 private:
  // glTF has no NaN and no infinity.
  static std::optional<Texel> finite(std::optional<Texel> value) {
    return value && std::ranges::all_of(
                        *value, [](double each) { return std::isfinite(static_cast<float>(each)); })
               ? value
               : std::nullopt;
  }

  std::optional<Texel> position_at(uint64_t row) const {
    const std::optional<Texel> value = mesh_.value(row, *mesh_.position);
    if (!value || mesh_.stage == "in") return finite(value);
    const auto [x, y, z, w] = *value;
    return w > 0 ? finite(Texel{x / w, y / w, z / w, 1}) : std::nullopt;
  }

  size_t add_accessor(size_t start, int target, Json accessor) {
    accessor["bufferView"] = views_.size();
    views_.push_back({{"buffer", 0},
                      {"byteOffset", start},
                      {"byteLength", data.size() - start},
                      {"target", target}});
    accessors_.push_back(std::move(accessor));
    return accessors_.size() - 1;
  }

  size_t add_attribute(uint32_t components,
                       const std::function<std::optional<Texel>(uint64_t)>& value_at) {
    const size_t start = data.size();
    std::vector<float> least(components, INFINITY), most(components, -INFINITY);
    for (uint64_t row = 0; row < mesh_.rows; ++row) {
      const Texel value = value_at(row).value_or(Texel{});
      for (uint32_t i = 0; i < components; ++i) {
        const auto each = static_cast<float>(value[i]);
        data.put(each);
        least[i] = std::min(least[i], each);
        most[i] = std::max(most[i], each);
      }
    }
    return add_accessor(start, kGltfVertices,
                        {{"componentType", kGltfFloat},
                         {"count", mesh_.rows},
                         {"type", components == 1 ? "SCALAR" : text("VEC{}", components)},
                         {"min", least},
                         {"max", most}});
  }

  size_t add_indices() {
    const size_t start = data.size();
    for (uint64_t primitive = 0; primitive < mesh_.primitives(); ++primitive) {
      const auto rows =
          std::views::iota(0U, mesh_.corners) |
          std::views::transform([&](uint32_t corner) { return mesh_.row_of(primitive, corner); });
      if (!std::ranges::all_of(rows, [&](uint64_t row) { return position_at(row).has_value(); }))
        continue;
      for (const uint64_t row : rows) data.put<uint32_t>(row);
    }
    if (data.size() == start)
      bad_input("none of its primitives has a place that glTF can hold; write .csv instead");
    return add_accessor(start, kGltfIndices,
                        {{"componentType", kGltfUnsigned},
                         {"count", (data.size() - start) / kWord},
                         {"type", "SCALAR"}});
  }

  const Mesh& mesh_;
  Json views_, accessors_;
};

}  // namespace

Bytes mesh_gltf(const Mesh& mesh, bool binary) {
  if (!mesh.position)
    bad_input("none of its columns is a position, which glTF needs; write .csv instead");
  GltfWriter writer(mesh);
  Json json = writer.describe();
  if (!binary)
    json["buffers"][0]["uri"] =
        "data:application/octet-stream;base64," + base64(writer.data.view());
  std::string described = json.dump(-1, ' ', true, Json::error_handler_t::replace);
  if (!binary) return {described.begin(), described.end()};

  // A header of three words, and two chunks that each start with a length and a tag.
  described.resize(align_up(described.size(), kWord), ' ');
  ByteWriter out;
  out.put_bytes(bytes_of_text("glTF"));
  out.put<uint32_t>(2);
  out.put<uint32_t>(7 * kWord + described.size() + writer.data.size());
  for (const auto& [tag, chunk] :
       {std::pair("JSON", bytes_of_text(described)), std::pair("BIN\0", writer.data.view())}) {
    out.put<uint32_t>(chunk.size());
    out.put_bytes(view_bytes(tag, kWord));
    out.put_bytes(chunk);
  }
  return out.copy();
}

}  // namespace fp
