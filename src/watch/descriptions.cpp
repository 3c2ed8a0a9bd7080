#include "watch/descriptions.h"

#include <cmath>
#include <cstring>

#include "base/text.h"

namespace fp::watch {
namespace {

using ir::Code;
using ir::Number;

Number number_in(const cpu::Codec& codec) {
  return !codec.is_integer()               ? Number::Float
         : codec.type == ChannelType::Sint ? Number::Int
                                           : Number::Uint;
}

Number number_within(const ir::Module& module, ir::Value value, int steps) {
  const ir::Op& op = module[value];
  if (steps == 0) return Number::Bits;
  if (op.code == Code::Part) {
    const ir::Op& whole = module[op.operands[0]];
    if (whole.code != Code::Sample && whole.code != Code::TexelLoad)
      return whole.code == Code::Size ? Number::Uint : Number::Bits;
    const ir::Op& handle = module[whole.operands[0]];
    return handle.code == Code::Handle ? module.resources[handle.place].number : Number::Bits;
  }
  if (op.code == Code::Input) return name_at(module.inputs, op.place).value_or(NamedValue()).number;
  if (op.code != Code::Phi && op.code != Code::Select) return ir::number_given_by(op.code);
  for (const ir::Value each :
       std::span(op.operands).last(std::min<size_t>(op.operands.size(), 2))) {
    if (const Number number = number_within(module, each, steps - 1); number != Number::Bits)
      return number;
  }
  return Number::Bits;
}

}  // namespace

Number number_of(const ir::Module& module, ir::Value value) {
  return number_within(module, value, 4);
}

std::span<const ir::Value> stored_by(const ir::Op& op) {
  const size_t first = op.code == Code::Store         ? 1
                       : op.code == Code::BufferStore ? 3
                       : op.code == Code::TexelStore  ? 5
                                                      : op.operands.size();
  return std::span(op.operands).subspan(first);
}

size_t part_of(const cpu::Wave& wave, const ir::Op& op, uint32_t lane, const cpu::Touch& touch) {
  if (op.code != Code::BufferLoad && op.code != Code::BufferStore) return 0;
  return (touch.offset - wave.row(op.operands[1])[lane] * op.bits) / op.size -
         wave.row(op.operands[2])[lane] / op.size;
}

CodePlace code_at(const ir::Module& module, uint32_t instruction) {
  const ir::Listing& listing = module.listing;
  if (instruction >= listing.instructions.size()) return {.instruction = instruction};
  const auto& [text, file, line] = listing.instructions[instruction];
  CodePlace place{.instruction = instruction, .text = text};
  if (line == 0 || file >= listing.files.size()) return place;
  place.file = listing.files[file].name;
  place.line = line;
  place.source = trimmed(line_of(listing.files[file].text, line));
  return place;
}

std::optional<Place> place_of(const cpu::Touch& touch) {
  if (!touch.view || !touch.bytes || touch.view->resource == ObjectId::None) return std::nullopt;
  const cpu::View& view = *touch.view;
  if (touch.kind == cpu::Touch::Kind::Count)
    return Place{.resource = view.counter_resource, .x = view.counter_first};
  if (!touch.level) return Place{.resource = view.resource, .x = view.first + touch.offset};
  return Place{view.resource,
               touch.level->subresource,
               touch.at[0],
               touch.at[1],
               touch.level->first_slice + touch.at[2],
               touch.sample};
}

Place place_in(const cpu::View& target, cpu::SamplePlace place) {
  const uint32_t slice = target.is_volume ? place.layer : 0;
  const cpu::Level& level = target.levels[place.layer - slice];
  return {target.resource, level.subresource,         place.x,
          place.y,         level.first_slice + slice, place.sample};
}

void read_words(const cpu::Codec* codec, ByteView bytes, MemoryUse& into, uint32_t in_block) {
  if (!codec) {
    into.words.resize(align_up(bytes.size(), kWord) / kWord);
    std::memcpy(into.words.data(), bytes.data(), bytes.size());
    return;
  }
  into.number = number_in(*codec);
  const cpu::U4 texel = codec->is_compressed() ? codec->read_in_block(bytes.data(), in_block)
                                               : codec->read(bytes.data());
  for (int channel = 0; channel < std::bit_width(codec->channels); ++channel)
    into.words.push_back(texel[channel]);
}

MemoryUse use_for(const cpu::Wave& wave, ir::Value value, uint32_t lane, const cpu::Touch& touch) {
  using enum MemoryUse::Sort;
  const ir::Module& module = wave.module();
  const ir::Op& op = module[value];
  MemoryUse use{.kind = static_cast<MemoryUse::Kind>(touch.kind),
                .sort = !touch.view                     ? Array
                        : op.code == Code::ConstantLoad ? Constant
                        : ir::is_texture(op.shape)      ? Texel
                                                        : Word,
                .stage = module.stage,
                .offset = touch.offset == UINT64_MAX ? 0 : touch.offset,
                .place = place_of(touch),
                .outside = !touch.bytes};
  if (touch.view) {
    const cpu::Wave::Handle handle = wave.handle(op.operands[0], lane);
    if (handle.resource < module.resources.size() && !module.resources[handle.resource].in_heap) {
      use.access = module.resources[handle.resource].access;
      use.space = module.resources[handle.resource].space;
    }
    use.index = handle.index;
    use.slot = touch.view->slot;
  } else {
    use.name = module.variables[op.place].name;
  }
  if (!stored_by(op).empty())
    use.number = number_of(module, stored_by(op)[part_of(wave, op, lane, touch)]);
  if (ir::is_atomic(op.code) || op.code == Code::Counter) use.number = Number::Uint;
  const bool is_typed =
      op.code == Code::TexelLoad || op.code == Code::TexelStore || op.code == Code::Sample;
  if (touch.bytes)
    read_words(is_typed ? touch.view->codec : nullptr,
               {touch.kind == cpu::Touch::Kind::Write ? touch.written : touch.bytes, touch.size},
               use, touch.at[1] % 4 * 4 + touch.at[0] % 4);
  return use;
}

DXGI_FORMAT format_of(const cpu::Wave& wave, ir::Value value, uint32_t lane,
                      const cpu::Touch& touch) {
  const ir::Op& op = wave.module()[value];
  if (op.code == Code::TexelStore) return touch.view->codec->format;
  const bool is_float =
      op.code == Code::BufferStore &&
      number_of(wave.module(), stored_by(op)[part_of(wave, op, lane, touch)]) == Number::Float;
  return touch.size == sizeof(uint16_t) ? DXGI_FORMAT_R16_UINT
         : is_float                     ? DXGI_FORMAT_R32_FLOAT
                                        : DXGI_FORMAT_R32_UINT;
}

std::optional<NamedValue> name_at(const std::vector<ir::Element>& elements, uint32_t location) {
  for (const ir::Element& each : elements) {
    const uint32_t component = location - each.location;
    if (component < std::min(each.components, 4U))
      return NamedValue{.name = each.components == 1
                                    ? each.name()
                                    : text("{}.{}", each.name(), "xyzw"[component]),
                        .number = each.number};
  }
  return std::nullopt;
}

cpu::Mask lanes_with_nan(const cpu::Wave& wave, ir::Value value) {
  const cpu::Row& row = wave.row(value);
  cpu::Row is_nan;
  if (wave.module()[value].width == ir::Width::Wide) {
    for (uint32_t lane = 0; lane < cpu::kLanes; ++lane)
      is_nan[lane] = std::isnan(std::bit_cast<double>(row.wide(lane)));
  } else {
    for (uint32_t lane = 0; lane < cpu::kLanes; ++lane) is_nan[lane] = std::isnan(row.real(lane));
  }
  return cpu::lanes_set_in(is_nan);
}

cpu::Mask lanes_making_nan(const cpu::Wave& wave, ir::Value value) {
  const ir::Op& op = wave.module()[value];
  if (op.code < Code::FAdd || op.code > Code::Trunc) return 0;
  cpu::Mask made = lanes_with_nan(wave, value);
  for (size_t each = 0; made != 0 && each < op.operands.size(); ++each)
    made &= ~lanes_with_nan(wave, op.operands[each]);
  return made;
}

Invocation invocation_of(const cpu::SampleFate& fate) {
  const cpu::Origin origin = fate.geometry->origins[fate.primitive];
  return {.stage = Stage::Pixel,
          .id = {fate.place.x, fate.place.y, 0},
          .instance = origin.instance,
          .primitive = origin.primitive,
          .sample = fate.place.sample};
}

}  // namespace fp::watch
