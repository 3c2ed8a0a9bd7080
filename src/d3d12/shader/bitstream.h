// Reads LLVM's bitstream format: nested blocks of records, each a code and a list of numbers.
#pragma once

#include <map>
#include <vector>

#include "base/bytes.h"

namespace fp {

// Borrows its bytes. Every method throws an Error for bad input.
class Bitstream {
 public:
  enum class Entry { Record, Block, End };

  explicit Bitstream(ByteView bitcode);

  // Moves on within the current block; a Block that is not entered is skipped. After End, the
  // enclosing block is the current one.
  Entry next();

  // Makes the Block that `next` found the current one.
  void enter();

  // The Block's id or the Record's code.
  uint64_t id() const { return id_; }
  // The Record's, valid until `next`.
  std::span<const uint64_t> fields() const { return std::span(values_).subspan(1); }

 private:
  enum class Encoding : uint8_t { Literal, Fixed, Variable, Array, Char6, Blob };
  struct Field {
    Encoding encoding{};
    uint64_t value = 0;  // The literal, or a width in bits.
  };
  using Abbreviation = std::vector<Field>;
  struct Block {
    uint64_t id = 0;
    uint64_t id_width = 0;
    size_t shared_count = 0;  // The shared abbreviations are numbered before the block's own.
    std::vector<Abbreviation> own;
  };

  uint64_t read_fixed(uint64_t width);
  uint64_t read_variable(uint64_t width);
  uint64_t read_scalar(Field field);
  void align();
  void skip_bytes(uint64_t count);
  void read_block_header();
  Abbreviation read_abbreviation();
  const Abbreviation& abbreviation(uint64_t index);
  void read_plain_record();
  void read_record(const Abbreviation& layout);

  ByteView bytes_;
  uint64_t position_ = 0;  // In bits.
  std::vector<Block> open_;
  std::map<uint64_t, std::vector<Abbreviation>> shared_;  // By the id of the blocks they are for.
  uint64_t described_block_ = 0;
  uint64_t found_id_width_ = 0;
  uint64_t unentered_size_ = 0;
  uint64_t id_ = 0;
  std::vector<uint64_t> values_{0};
};

// Throws an Error if the record is too short.
uint64_t field_at(std::span<const uint64_t> fields, size_t index);

}  // namespace fp
