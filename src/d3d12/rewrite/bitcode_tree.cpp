#include "d3d12/rewrite/bitcode_tree.h"

#include "base/error.h"
#include "d3d12/shader/bitstream.h"
#include "d3d12/shader/dxil_codes.h"
#include "d3d12/shader/dxil_program.h"
#include "format/byte_stream.h"

namespace fp::edit {
namespace {

constexpr int kDeepestBlock = 8;

// NOLINTBEGIN(misc-no-recursion): bounded by kDeepestBlock.
BitcodeNode read_block(Bitstream& stream, int depth) {
  if (depth > kDeepestBlock) bad_input("its bitcode nests more than {} blocks", kDeepestBlock);
  BitcodeNode block{.id = stream.id(), .is_block = true};
  stream.enter();
  for (auto entry = stream.next(); entry != Bitstream::Entry::End; entry = stream.next()) {
    block.children.push_back(
        entry == Bitstream::Entry::Block
            ? read_block(stream, depth + 1)
            : BitcodeNode{stream.id(), {stream.fields().begin(), stream.fields().end()}});
  }
  return block;
}

// It defines no abbreviation, so two bits tell what comes next.
class BitWriter {
 public:
  std::vector<uint32_t> words{0xdec04342};

  void put(const BitcodeNode& node) {
    if (!node.is_block) {
      put_fixed(kRecord, kIdBits);
      put_variable(node.id, kFieldBits);
      put_variable(node.fields.size(), kFieldBits);
      for (const uint64_t field : node.fields) put_variable(field, kFieldBits);
      return;
    }
    put_fixed(kEnter, kIdBits);
    put_variable(node.id, 8);
    put_variable(kIdBits, 4);
    const size_t length_at = words.size();
    words.push_back(0);
    used_ = kWordBits;
    for (const BitcodeNode& child : node.children) put(child);
    put_fixed(kEnd, kIdBits);
    used_ = kWordBits;
    words[length_at] = words.size() - length_at - 1;
  }

 private:
  enum Id : uint8_t { kEnd = 0, kEnter = 1, kRecord = 3 };
  static constexpr uint32_t kIdBits = 2, kFieldBits = 6, kWordBits = 32;

  void put_fixed(uint64_t value, uint32_t bits) {
    for (uint32_t bit = 0; bit < bits; ++bit, ++used_) {
      if (used_ == kWordBits) words.push_back(used_ = 0);
      words.back() |= (value >> bit & 1) << used_;
    }
  }

  void put_variable(uint64_t value, uint32_t bits) {
    const uint64_t more = uint64_t{1} << (bits - 1);
    for (; value >= more; value >>= bits - 1) put_fixed(value | more, bits);
    put_fixed(value, bits);
  }

  uint32_t used_ = kWordBits;  // Of the last word.
};
// NOLINTEND(misc-no-recursion)

}  // namespace

BitcodeNode read_module(ByteView program) {
  Bitstream stream(dxil::bitcode_of(program));
  while (stream.next() != Bitstream::Entry::Block || stream.id() != dxil::ModuleBlock) continue;
  return read_block(stream, 0);
}

Bytes with_module(ByteView program, const BitcodeNode& module) {
  // Its version and size in words, a tag, DXIL's version, and the bitcode's offset and size.
  constexpr uint32_t kHeaderWords = 6, kOffsetFromTag = 16;
  BitWriter bits;
  bits.put(module);
  ByteReader old(program);
  ByteWriter out;
  out.put(old.get<uint32_t>());
  old.take(kWord);
  out.put<uint32_t>(kHeaderWords + bits.words.size());
  out.put_bytes(old.take(2 * kWord));
  out.put(kOffsetFromTag);
  out.put<uint32_t>(bits.words.size() * kWord);
  out.put_bytes(view_bytes(bits.words.data(), bits.words.size() * kWord));
  return out.copy();
}

}  // namespace fp::edit
