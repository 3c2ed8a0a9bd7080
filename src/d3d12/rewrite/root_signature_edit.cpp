#include "d3d12/rewrite/root_signature_edit.h"

#include <algorithm>

#include "base/error.h"
#include "d3d12/rewrite/container_writer.h"
#include "d3d12/shader/container.h"
#include "d3d12/shader/root_signature.h"
#include "d3d12/shader/shader_info.h"

namespace fp::edit {
namespace {

constexpr uint32_t kViewCost = 2;
constexpr size_t kFlagsWord = 5;
constexpr size_t kParameterWords = 3;  // Its type, its visibility and the offset of the rest.

uint32_t cost_of(const RootParameter& parameter) {
  if (parameter.type == D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS) return parameter.constant_count;
  return parameter.type == D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE ? 1 : kViewCost;
}

struct FlaggedRange {
  RootRange range;
  uint32_t flags = 0;
};

// Two parameters may not feed one register, so the table's slot gets one that no shader uses.
std::vector<FlaggedRange> without(const std::vector<FlaggedRange>& ranges, const AddedView& view,
                                  uint32_t unused_slot) {
  constexpr uint32_t kUnusedSpace = 17477;
  std::vector<FlaggedRange> left;
  for (const auto& [range, flags] : ranges) {
    const uint32_t at = view.slot - range.first;
    if (range.type != D3D12_DESCRIPTOR_RANGE_TYPE_CBV || range.space != view.space ||
        view.slot < range.first || at >= range.count) {
      left.push_back({range, flags});
      continue;
    }
    const uint32_t behind = range.count == kUnbounded ? kUnbounded : range.count - at - 1;
    for (const RootRange& piece :
         {RootRange{range.type, range.space, range.first, at, range.offset},
          RootRange{range.type, kUnusedSpace, unused_slot, 1, range.offset + at},
          RootRange{range.type, range.space, view.slot + 1, behind, range.offset + at + 1}}) {
      if (piece.count > 0) left.push_back({piece, flags});
    }
  }
  return left;
}

}  // namespace

// All is found through offsets, so what changes is written again at the end.
Bytes with_root_views(ByteView container, std::span<const AddedView> views,
                      D3D12_ROOT_SIGNATURE_FLAGS flags) {
  const RootSignature signature = read_root_signature(container);
  uint64_t cost = views.size() * kViewCost;
  for (const RootParameter& parameter : signature.parameters) cost += cost_of(parameter);
  if (cost > D3D12_MAX_ROOT_COST) {
    bad_input("the root signature has no room for the {} more words that this needs",
              views.size() * kViewCost);
  }

  const std::optional<ByteView> found = Container(container).part("RTS0");
  if (!found) bad_input("a root signature that a library declares cannot be added to");
  const ByteView part = *found;
  std::vector<uint32_t> words(align_up(part.size(), sizeof(uint32_t)) / sizeof(uint32_t));
  std::memcpy(words.data(), part.data(), part.size());
  const bool has_flags = words[0] >= D3D_ROOT_SIGNATURE_VERSION_1_1;
  const auto end = [&] { return static_cast<uint32_t>(words.size() * sizeof(uint32_t)); };
  const auto word_at = [&](uint32_t offset, size_t index) {
    return reader_at(part, offset + index * sizeof(uint32_t)).get<uint32_t>();
  };

  std::vector<uint32_t> parameters;
  for (uint32_t index = 0; index < signature.parameters.size(); ++index) {
    for (size_t i = 0; i < kParameterWords; ++i)
      parameters.push_back(word_at(words[2], index * kParameterWords + i));
    if (!std::ranges::contains(views, std::optional(index), &AddedView::table)) continue;

    std::vector<FlaggedRange> ranges;
    const uint32_t ranges_at = word_at(parameters.back(), 1);
    for (const RootRange& range : signature.parameters[index].ranges)
      ranges.push_back({range, has_flags ? word_at(ranges_at, ranges.size() * 6 + 4) : 0});
    for (size_t i = 0; i < views.size(); ++i) {
      if (views[i].table == index)
        ranges = without(ranges, views[i], signature.parameters.size() + i);
    }
    parameters.back() = end();
    words.push_back(ranges.size());
    words.push_back(end() + sizeof(uint32_t));
    for (const auto& [range, range_flags] : ranges) {
      words.insert(words.end(),
                   {static_cast<uint32_t>(range.type), range.count, range.first, range.space});
      if (has_flags) words.push_back(range_flags);
      words.push_back(range.offset);
    }
  }
  for (const AddedView& view : views) {
    const D3D12_SHADER_VISIBILITY visibility =
        view.table ? signature.parameters.at(*view.table).visibility : D3D12_SHADER_VISIBILITY_ALL;
    parameters.insert(parameters.end(),
                      {static_cast<uint32_t>(view.type), static_cast<uint32_t>(visibility), end()});
    words.insert(words.end(), {view.slot, view.space});
    if (has_flags) words.push_back(D3D12_ROOT_DESCRIPTOR_FLAG_DATA_VOLATILE);
  }
  words[1] = parameters.size() / kParameterWords;
  words[2] = end();
  words.insert(words.end(), parameters.begin(), parameters.end());
  words[kFlagsWord] |= flags;
  return write_container({{"RTS0", bytes_of_words(words)}});
}

}  // namespace fp::edit
