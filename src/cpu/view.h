// What a shader or a target sees of a resource, and what gives a shader its views.
#pragma once

#include <cfloat>

#include "cpu/codec.h"
#include "cpu/storage.h"
#include "ir/module.h"

namespace fp::cpu {

// The numbers of these are Direct3D's.
enum class Comparison : uint8_t {
  Never = 1,
  Less,
  Equal,
  LessEqual,
  Greater,
  NotEqual,
  GreaterEqual,
  Always
};
enum class Addressing : uint8_t { Wrap = 1, Mirror, Clamp, Border, MirrorOnce };
enum class Reduction : uint8_t { Average, Compared, Least, Greatest };

constexpr bool holds(Comparison comparison, auto given, auto stored) {
  switch (comparison) {
    case Comparison::Never: return false;
    case Comparison::Less: return given < stored;
    case Comparison::Equal: return given == stored;
    case Comparison::LessEqual: return given <= stored;
    case Comparison::Greater: return given > stored;
    case Comparison::NotEqual: return given != stored;
    case Comparison::GreaterEqual: return given >= stored;
    default: return true;
  }
}

struct Sampler {
  bool linear_when_small = false;
  bool linear_when_large = false;
  bool linear_between_mips = false;
  bool in_texels = false;  // Its coordinates do not run from 0 to 1.
  Reduction reduction{};
  Comparison comparison{};
  std::array<Addressing, 3> addressing{Addressing::Clamp, Addressing::Clamp, Addressing::Clamp};
  uint32_t anisotropy = 1;
  float bias = 0;
  float least_level = 0;
  float greatest_level = FLT_MAX;
  U4 border{};
  bool border_is_integer = false;
};

// One subresource, or some slices of one, as Shape lays it out.
struct Level {
  uint8_t* bytes = nullptr;
  uint32_t width = 0;
  uint32_t height = 1;
  uint32_t depth = 1;
  uint32_t subresource = 0;
  uint32_t first_slice = 0;
  uint64_t row_bytes = 0;
  uint64_t slice_bytes = 0;
  uint64_t sample_bytes = 0;
  Storage* storage = nullptr;
  bool is_fetched = true;  // If not, each texel is fetched as it is wanted.

  uint8_t* at(uint64_t x, uint64_t y, uint64_t z, uint64_t sample, uint32_t texel_bytes) const {
    uint8_t* const found =
        bytes + sample * sample_bytes + z * slice_bytes + y * row_bytes + x * texel_bytes;
    if (!is_fetched) [[unlikely]] {
      const uint64_t first = found - storage->bytes();
      storage->need({first, first + texel_bytes});
    }
    return found;
  }
};

// Why using a view is undefined. Out of range, it is still what most GPUs would find.
enum class Fault : uint8_t { None, Unbound, Unwritten, Dead, WrongType, OutOfHeap, OutOfRange };

// With no bytes and no levels, it reads as zeroes and takes no write.
struct View {
  ObjectId resource = ObjectId::None;
  const Codec* codec = nullptr;

  // Of a buffer.
  uint8_t* bytes = nullptr;
  uint64_t size = 0;
  uint64_t first = 0;       // Within the resource.
  bool has_no_end = false;  // It is only an address, so nothing guards what lies past `size`.
  uint8_t* counter = nullptr;
  ObjectId counter_resource = ObjectId::None;
  uint64_t counter_first = 0;

  // Of a texture. A volume has one layer.
  std::vector<Level> levels;  // The mips of each layer in turn.
  uint32_t mips = 0;
  uint32_t layers = 0;
  uint32_t samples = 0;
  bool is_volume = false;
  float least_level = 0;
  std::optional<std::array<uint8_t, 4>> swizzle;  // 4 gives a zero, and 5 a one.

  Sampler sampler;

  bool is_ours =
      false;  // It holds what a reader's own operations look up, and no value of the program's.
  Fault fault{};
  std::optional<uint64_t> slot;  // In its heap.
  std::string lack;              // Why it cannot be used here.

  const Level& level(uint32_t mip, uint32_t layer) const { return levels[layer * mips + mip]; }

  U4 swizzled(U4 channels) const {
    if (!swizzle) return channels;
    const uint32_t all[]{channels[0], channels[1], channels[2], channels[3], 0, codec->one(), 0, 0};
    return U4{all[(*swizzle)[0]], all[(*swizzle)[1]], all[(*swizzle)[2]], all[(*swizzle)[3]]};
  }

  U4 read(const Level& in, uint32_t x, uint32_t y, uint32_t z, uint32_t sample = 0) const {
    if (codec->is_compressed())
      return codec->read_in_block(in.at(x / 4, y / 4, z, 0, codec->bytes), y % 4 * 4 + x % 4);
    return codec->read(in.at(x, y, z, sample, codec->bytes));
  }
};

class Bindings {
 public:
  virtual ~Bindings() = default;

  // `index` is a register, or a slot of the heap. Any thread may ask, and the view lasts as long as
  // the call.
  virtual const View& view(Stage stage, const ir::Resource& declared, uint32_t index) = 0;
};

}  // namespace fp::cpu
