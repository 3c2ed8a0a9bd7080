#include "d3d12/shader/bitstream.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/error.h"

namespace fp {
namespace {

constexpr uint64_t kMagic = 0xdec04342;

// The abbreviation ids that every block has.
constexpr uint64_t kEndBlock = 0;
constexpr uint64_t kEnterBlock = 1;
constexpr uint64_t kDefineAbbreviation = 2;
constexpr uint64_t kPlainRecord = 3;
constexpr uint64_t kFirstDefined = 4;

// The block that defines abbreviations for other blocks, and its record that names which.
constexpr uint64_t kInfoBlock = 0;
constexpr uint64_t kDescribeBlock = 1;

constexpr uint64_t kMaxWidth = 32;
// Literals take no bits, so without a limit a small input could stand for a vast one.
constexpr uint64_t kMaxAbbreviationFields = 64;

constexpr std::string_view kChar6 =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

[[noreturn]] void ended_early() { bad_input("its bitcode ends early"); }
[[noreturn]] void bad_abbreviation() { bad_input("its bitcode defines an invalid abbreviation"); }

}  // namespace

Bitstream::Bitstream(ByteView bitcode) : bytes_(bitcode), open_{{UINT64_MAX, 2}} {
  if (read_fixed(32) != kMagic) bad_input("its program is not LLVM bitcode");
}

Bitstream::Entry Bitstream::next() {
  skip_bytes(std::exchange(unentered_size_, 0));
  while (true) {
    const bool in_info_block = open_.back().id == kInfoBlock;
    const uint64_t id = read_fixed(open_.back().id_width);
    if (id == kEndBlock) {
      if (open_.size() == 1) bad_input("its bitcode ends a block that never began");
      align();
      open_.pop_back();
      if (!in_info_block) return Entry::End;
    } else if (id == kEnterBlock) {
      if (in_info_block) bad_input("its bitcode has a block among its shared abbreviations");
      read_block_header();
      if (id_ != kInfoBlock) return Entry::Block;
      enter();
    } else if (id == kDefineAbbreviation) {
      (in_info_block ? shared_[described_block_] : open_.back().own).push_back(read_abbreviation());
    } else {
      if (id == kPlainRecord) {
        read_plain_record();
      } else {
        read_record(abbreviation(id - kFirstDefined));
      }
      id_ = values_.front();
      if (!in_info_block) return Entry::Record;
      if (id_ == kDescribeBlock && !fields().empty()) described_block_ = fields().front();
    }
  }
}

void Bitstream::enter() {
  unentered_size_ = 0;
  open_.push_back({id_, found_id_width_, shared_[id_].size()});
}

uint64_t Bitstream::read_fixed(uint64_t width) {
  if (position_ + width > bytes_.size() * 8) ended_early();
  const size_t byte = position_ / 8;
  uint64_t word = 0;
  std::memcpy(&word, bytes_.data() + byte, std::min(sizeof word, bytes_.size() - byte));
  word >>= position_ % 8;
  position_ += width;
  return word & ((uint64_t{1} << width) - 1);
}

// Chunks of `width` bits, whose top bit says that another follows.
uint64_t Bitstream::read_variable(uint64_t width) {
  const uint64_t more = uint64_t{1} << (width - 1);
  uint64_t value = 0;
  for (uint64_t shift = 0; shift < 64; shift += width - 1) {
    const uint64_t chunk = read_fixed(width);
    value |= (chunk & (more - 1)) << shift;
    if (chunk < more) return value;
  }
  bad_input("its bitcode has a number of more than 64 bits");
}

uint64_t Bitstream::read_scalar(Field field) {
  switch (field.encoding) {
    case Encoding::Literal: return field.value;
    case Encoding::Fixed: return read_fixed(field.value);
    case Encoding::Variable: return read_variable(field.value);
    case Encoding::Char6: return static_cast<uint8_t>(kChar6[read_fixed(6)]);
    default: bad_abbreviation();
  }
}

void Bitstream::align() { position_ = align_up(position_, 32); }

void Bitstream::skip_bytes(uint64_t count) {
  if (count > bytes_.size()) ended_early();
  position_ += count * 8;
}

void Bitstream::read_block_header() {
  id_ = read_variable(8);
  found_id_width_ = read_variable(4);
  if (found_id_width_ > kMaxWidth) bad_input("its bitcode has {}-bit ids", found_id_width_);
  align();
  unentered_size_ = read_fixed(32) * sizeof(uint32_t);
}

Bitstream::Abbreviation Bitstream::read_abbreviation() {
  const uint64_t count = read_variable(5);
  if (count == 0 || count > kMaxAbbreviationFields) bad_abbreviation();
  Abbreviation layout(count);
  for (Field& field : layout) {
    if (read_fixed(1) != 0) {
      field.value = read_variable(8);
      continue;
    }
    field.encoding = static_cast<Encoding>(read_fixed(3));
    if (field.encoding == Encoding::Fixed || field.encoding == Encoding::Variable) {
      field.value = read_variable(5);
      if (field.value > kMaxWidth) bad_abbreviation();
      if (field.value == 0) field.encoding = Encoding::Literal;
    }
  }
  return layout;
}

const Bitstream::Abbreviation& Bitstream::abbreviation(uint64_t index) {
  const Block& block = open_.back();
  if (index < block.shared_count) return shared_[block.id][index];
  index -= block.shared_count;
  if (index >= block.own.size()) bad_input("its bitcode uses an undefined abbreviation");
  return block.own[index];
}

void Bitstream::read_plain_record() {
  values_.assign(1, read_variable(6));
  for (uint64_t count = read_variable(6); count > 0; --count) values_.push_back(read_variable(6));
}

void Bitstream::read_record(const Abbreviation& layout) {
  values_.assign(1, read_scalar(layout.front()));
  for (size_t i = 1; i < layout.size(); ++i) {
    if (layout[i].encoding == Encoding::Array) {
      if (++i == layout.size() || layout[i].encoding == Encoding::Literal) bad_abbreviation();
      for (uint64_t count = read_variable(6); count > 0; --count) {
        values_.push_back(read_scalar(layout[i]));
      }
    } else if (layout[i].encoding == Encoding::Blob) {
      const uint64_t size = read_variable(6);
      align();
      skip_bytes(size);
      align();
    } else {
      values_.push_back(read_scalar(layout[i]));
    }
  }
}

uint64_t field_at(std::span<const uint64_t> fields, size_t index) {
  if (index >= fields.size()) bad_input("a record of its bitcode is too short");
  return fields[index];
}

}  // namespace fp
