// Reads and writes values where they lie by offsets and strides: in blocks, and behind addresses.
#include "vulkan/shader/pointers.h"

namespace fp::vk::spirv {
namespace {

// A scalar of up to a word, or half of a wider one.
struct Cell {
  uint32_t offset = 0;
  uint8_t size = 0;
};

// False if a stride is missing.
bool list_cells(const Type& type, Target target, uint32_t offset, std::vector<Cell>& all) {
  bool is_known = true;
  if (type.is(Op::OpTypeStruct)) {
    for (const Member& member : type.members)
      is_known &= list_cells(*member.type, {.matrix = member.matrix}, offset + member.offset, all);
  } else if (type.is_series()) {
    const uint32_t stride = stride_in(type, target);
    target.in_matrix = type.is(Op::OpTypeMatrix);
    for (uint32_t i = 0; i < type.count; ++i)
      is_known &= list_cells(*type.element, target, offset + i * stride, all) && stride != 0;
  } else if (type.scalars > 0) {
    for (uint32_t done = 0; done < extent_of(type); done += kWord)
      all.push_back({.offset = offset + done,
                     .size = static_cast<uint8_t>(std::min<uint64_t>(extent_of(type), kWord))});
  }
  return is_known && !type.has_handles;
}

// In runs of up to four that follow each other.
std::vector<std::vector<Cell>> runs_of(const std::vector<Cell>& cells) {
  std::vector<std::vector<Cell>> runs;
  for (const Cell cell : cells) {
    if (runs.empty() || runs.back().size() == 4 || runs.back().back().size != cell.size ||
        runs.back().back().offset + cell.size != cell.offset)
      runs.emplace_back();
    runs.back().push_back(cell);
  }
  return runs;
}

Value load_constant(ir::Builder& b, Value handle, Value offset, uint8_t size) {
  const auto word_at = [&](Value at) {
    return b.add({.code = Code::ConstantLoad, .width = Width::Word, .operands = {handle, at}});
  };
  if (size == kWord) return word_at(offset);
  const Value word = word_at(b(Code::And, offset, b.word(~3U)));
  const Value shift = b(Code::Mul, b(Code::And, offset, b.word(3)), b.word(8));
  return b(Code::And, b(Code::UShr, word, shift), b.word((1U << size * 8) - 1));
}

Parts load_run(Lowering& l, const Held& pointer, const std::vector<Cell>& run) {
  ir::Builder& b = l.b;
  const auto at = [&](Cell cell) { return b(Code::Add, pointer[0], b.word(cell.offset)); };
  if (pointer.home() == Home::Buffer)
    return b.parts({.code = Code::BufferLoad,
                    .size = run[0].size,
                    .shape = ir::Shape::Raw,
                    .operands = {pointer[1], b.word(0), at(run[0])}},
                   run.size());
  Parts words;
  for (const Cell cell : run)
    words.push_back(pointer.home() == Home::Constants
                        ? load_constant(b, pointer[1], at(cell), cell.size)
                        : b.add({.code = Code::Load,
                                 .width = Width::Word,
                                 .size = cell.size,
                                 .place = *l.group_block,
                                 .operands = {at(cell)}}));
  return words;
}

void store_run(Lowering& l, const Held& pointer, const std::vector<Cell>& run,
               std::span<const Value> words) {
  ir::Builder& b = l.b;
  const auto at = [&](Cell cell) { return b(Code::Add, pointer[0], b.word(cell.offset)); };
  if (pointer.home() == Home::GroupBlock) {
    for (const auto [cell, word] : std::views::zip(run, words))
      b.add({.code = Code::Store,
             .size = cell.size,
             .place = *l.group_block,
             .operands = {at(cell), word}});
    return;
  }
  ir::Op op{.code = Code::BufferStore,
            .size = run[0].size,
            .count = static_cast<uint8_t>(run.size()),
            .shape = ir::Shape::Raw,
            .operands = {pointer[1], b.word(0), at(run[0])}};
  op.operands.insert(op.operands.end(), words.begin(), words.end());
  b.add(std::move(op));
}

constexpr std::string_view kNoLayout = "a type in a buffer that has no layout";

}  // namespace

Parts load_laid_out(Lowering& l, const Held& pointer, const Type& type) {
  const std::vector<const Type*> scalars = scalars_of(type);
  std::vector<Cell> cells;
  if (!list_cells(type, pointer.target, 0, cells)) return l.lacking(kNoLayout, type).parts;
  Parts words, parts;
  for (const std::vector<Cell>& run : runs_of(cells))
    std::ranges::copy(load_run(l, pointer, run), std::back_inserter(words));
  auto word = words.begin();
  for (const Type* scalar : scalars) {
    const Value low = *word++;
    parts.push_back(scalar->bits == 64 ? ir::join_words(l.b, low, *word++)
                                       : from_stored(l.b, low, *scalar));
  }
  return parts;
}

void store_laid_out(Lowering& l, const Held& pointer, const Held& value) {
  const Type& type = l.declared.pointee(*pointer.type);
  l.spend(type.weight);
  const std::vector<const Type*> scalars = scalars_of(type);
  std::vector<Cell> cells;
  if (!list_cells(type, pointer.target, 0, cells)) return l.lacks(kNoLayout);
  Parts words;
  for (const auto [index, scalar] : std::views::enumerate(scalars)) {
    if (scalar->bits == 64) {
      std::ranges::copy(ir::split_words(l.b, value[index]), std::back_inserter(words));
    } else {
      words.push_back(stored_bits(l.b, value[index], *scalar));
    }
  }
  std::span<const Value> left = words;
  for (const std::vector<Cell>& run : runs_of(cells)) {
    store_run(l, pointer, run, left.first(run.size()));
    left = left.subspan(run.size());
  }
}

// By halving the table that read_module.h describes.
Held resolved(Lowering& l, const Held& pointer) {
  using enum Code;
  if (pointer.home() != Home::Address) return pointer;
  ir::Builder& b = l.b;
  const auto start_of = [&](Value entry) {
    const Value at = b(Add, b(Mul, entry, b.word(sizeof(uint64_t))), b.word(sizeof(uint64_t)));
    const Value low = l.call_constant(kAddressSlot, at);
    return ir::join_words(b, low, l.call_constant(kAddressSlot, b(Add, at, b.word(kWord))));
  };
  const ir::Local first = b.new_local(Width::Word), count = b.new_local(Width::Word);
  b.set(first, b.word(0));
  b.set(count, l.call_constant(kAddressSlot, b.word(0)));
  const uint32_t head = b.new_block(), done = b.new_block();
  b.jump(head);
  b.enter(head);
  b.jump_if(b(ULe, b.get(count), b.word(1)), done);
  const Value half = b(UShr, b.get(count), b.word(1)), before = b.get(first);
  const Value middle = b(Add, before, half);
  b.set(first, b.select(b(ULe, start_of(middle), pointer[0]), middle, before));
  b.set(count, b(Sub, b.get(count), half));
  b.jump(head);
  b.enter(done);

  const Value entry = b.get(first), offset = b(Sub, pointer[0], start_of(entry));
  // Near the end of a word's range, the offset of a later part would wrap round.
  constexpr uint64_t kFarthest = uint64_t{15} << 28;
  only_if(b, b(ULt, b.wide(kFarthest), offset), [&] {
    b.opaque("an address that is far from any buffer's start", ir::Effect::None, {});
  });
  const ir::Resource buffers{.access = ir::Access::ReadWrite,
                             .shape = ir::Shape::Raw,
                             .space = kAddressSpace,
                             .count = kUnbounded};
  // Its type stays that of an address, so only its target tells of the buffer.
  Held inside = pointer;
  inside.parts = {resized(b, offset, Width::Word), l.handle(buffers, entry)};
  inside.target.home = Home::Buffer;
  return inside;
}

}  // namespace fp::vk::spirv
