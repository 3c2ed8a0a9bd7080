#include "inspect/bound_constants.h"

#include "format/byte_stream.h"

namespace fp {
namespace {

constexpr uint64_t kLargestConstantBuffer = 65536;
// Where not even the shader gives a size: constant buffers are aligned to this, so that much is its
// own.
constexpr uint64_t kConstantAlignment = 256;

BufferBytes bytes_of_words(const Json& words) {
  BufferBytes result;
  for (const Json& word : words) {
    const uint32_t value = word.is_null() ? 0 : word.get<uint32_t>();
    const ByteView bytes = view_bytes(&value, kWord);
    result.bytes.insert(result.bytes.end(), bytes.begin(), bytes.end());
    result.known.insert(result.known.end(), kWord, !word.is_null());
  }
  return result;
}

}  // namespace

ConstantBinding constant_binding_of(const Json& binding) {
  ConstantBinding place{.is_in_root = binding.at("kind") == "constants",
                        .stage = binding.at("stage"),
                        .detail = binding.at("detail").dump()};
  if (binding.at("slots") == 1)
    place.slot_and_space.emplace(binding.at("slot"), binding.at("space"));
  if (place.is_in_root || binding.at("resource").is_null()) return place;
  place.resource = binding["resource"].get<ObjectId>();
  place.start = binding.at("start");
  if (!binding.at("size").is_null()) place.size = binding["size"].get<uint64_t>();
  return place;
}

Json words_json(const BufferBytes& bytes) {
  Json words = Json::array();
  for (ByteReader in(bytes.bytes); in.rest().size() >= kWord;) {
    const bool known = bytes.holds(words.size() * kWord, kWord);
    const auto word = in.get<uint32_t>();
    words.push_back(known ? Json(word) : Json());
  }
  return words;
}

Constants BoundConstants::of(uint64_t event, int64_t pipeline, const ConstantBinding& binding) {
  Constants found;
  if (const Layout* layout = layout_in(pipeline, binding))
    found = {.layout = &layout->value, .layout_name = layout->name};
  if (binding.is_in_root) {
    found.bytes = bytes_of_words(stored_json(binding.detail));
  } else if (binding.resource) {
    // A command gives a root view no size.
    found.size = binding.size.value_or(found.layout ? found.layout->size : kLargestConstantBuffer);
    const bool unsized = !found.layout && binding.detail.contains("unsized");
    found.bytes = buffers_.before(
        event, *binding.resource, binding.start,
        std::min(found.size, unsized ? kConstantAlignment : kLargestConstantBuffer));
  }
  return found;
}

const BoundConstants::Layout* BoundConstants::layout_in(int64_t pipeline,
                                                        const ConstantBinding& binding) {
  if (!binding.slot_and_space) return nullptr;
  const auto [slot, space] = *binding.slot_and_space;
  const auto [known, is_new] = by_pipeline_.try_emplace({pipeline, slot, space, binding.stage});
  if (!is_new) return known->second;
  // A state object may have several libraries.
  Statement row = file_.prepare(
      "SELECT shader FROM pipeline_shaders WHERE pipeline = ? AND stage = ? ORDER BY shader");
  for (row.with(pipeline, binding.stage); !known->second && row.step();) {
    const Layout& layout = layout_in(row.string(0), slot, space);
    if (!layout.value.fields.empty()) known->second = &layout;
  }
  return known->second;
}

const BoundConstants::Layout& BoundConstants::layout_in(const std::string& shader, uint64_t slot,
                                                        uint64_t space) {
  const auto [known, is_new] = by_shader_.try_emplace({shader, slot, space});
  if (!is_new) return known->second;
  Statement row = file_.prepare("SELECT reflection FROM shaders WHERE hash = ?");
  const Json reflection =
      row.with(shader).step() && !row.is_null(0) ? stored_json(row.string(0)) : Json();
  if (const Json* binding = reflected_binding(reflection, "constant_buffer", slot, space)) {
    const std::string all = binding->dump(-1, ' ', false, Json::error_handler_t::replace);
    known->second = {layout_of(*binding), hash_bytes(view_bytes(all.data(), all.size()))};
  }
  return known->second;
}

}  // namespace fp
