#include <algorithm>

#include "base/error.h"
#include "vulkan/api/codec.h"

namespace fp::vk::api {
namespace {

// A device's features are the longest chain, with a structure for each extension.
constexpr uint32_t kLongestChain = 512;

template <class T>
void store_at(uint8_t* place, T value) {
  std::memcpy(place, &value, sizeof value);
}

class Decoder {
 public:
  Decoder(ByteReader& in, Arena& arena, Translator& translator)
      : in_(in), arena_(arena), translator_(translator) {}

  uint8_t* new_structure(const StructShape& shape) {
    uint8_t* const made = zeroes(shape.size);
    structure(shape, made);
    return made;
  }

  uint8_t* chain() {
    const auto tag = in_.get<uint32_t>();
    if (tag == 0) return nullptr;
    const StructShape* const shape = shape_with_tag(static_cast<VkStructureType>(tag & INT32_MAX));
    if (!shape)
      bad_input("the capture holds a structure of the unknown type {}; get a newer Frameproof",
                tag);
    if (++depth_ > kLongestChain) damaged("pNext", "is too long");
    translator_.saw(*shape);
    uint8_t* const made = new_structure(*shape);
    --depth_;
    return made;
  }

 private:
  [[noreturn]] static void damaged(std::string_view member, std::string_view fault) {
    bad_input("the capture is damaged: {} {}", member, fault);
  }

  uint8_t* zeroes(size_t size) {
    return static_cast<uint8_t*>(std::memset(arena_.allocate(size, alignof(uint64_t)), 0, size));
  }

  void structure(const StructShape& shape, uint8_t* owner) {
    if (shape.is_union) return void(std::ranges::copy(in_.take(shape.size), owner));
    if (shape.tag != VK_STRUCTURE_TYPE_MAX_ENUM) store_at(owner, shape.tag);
    // A pointer's count may be a later member.
    struct {
      const Member* member;
      uint32_t count;
    } counted[16];
    size_t pointers = 0;
    for (const Member& member : shape.members) {
      if (member.count) {
        counted[pointers++] = {&member, pointer(member, owner)};
      } else if (member.is_word() && member.form != Form::Layout) {
        store_at(owner + member.offset, in_.get<uint32_t>());
      } else {
        elements(member, owner + member.offset, member.fixed);
      }
    }
    for (const auto& [member, count] : std::span(counted, pointers)) {
      if (count != member->count(owner) && (count > 0 || member->required))
        damaged(member->name, "has another length than its count says");
      if (member->stride_offset) store_at<uint32_t>(owner + member->stride_offset, member->size);
    }
  }

  uint32_t pointer(const Member& member, uint8_t* owner) {
    const auto count = in_.get<uint32_t>();
    if (count == 0) return 0;
    if (member.form == Form::Code) return code(owner);
    if (count > in_.rest().size()) damaged(member.name, "is longer than its call");
    uint8_t* const first = zeroes(size_t{count} * member.size);
    store_at(owner + member.offset, first);
    elements(member, first, count);
    return count;
  }

  // The shader that the translator gives may be another than the one that was stored.
  uint32_t code(uint8_t* owner) {
    const ByteView bytes = translator_.code({in_.get<uint64_t>(), in_.get<uint64_t>()});
    auto& module = *reinterpret_cast<VkShaderModuleCreateInfo*>(owner);
    module.codeSize = bytes.size() / kWord * kWord;
    module.pCode = reinterpret_cast<const uint32_t*>(bytes.data());
    return bytes.size() / kWord;
  }

  void elements(const Member& member, uint8_t* next, size_t count) {
    if (member.form < Form::Handle && member.form != Form::Layout)
      return void(std::ranges::copy(in_.take(count * member.size), next));
    for (; count > 0; --count, next += member.size) {
      if (member.form == Form::Layout) {
        store_at(next,
                 translator_.layout(static_cast<VkImageLayout>(in_.get<uint32_t>() & INT32_MAX)));
      } else if (member.form == Form::Handle) {
        const auto stored = in_.get<uint64_t>();
        store_at(next, stored ? translator_.handle(member.object, stored) : 0);
      } else if (member.form == Form::Struct) {
        structure(*member.shape, next);
      } else if (member.form == Form::Chain) {
        store_at(next, chain());
      } else if (const ByteView words = in_.take(in_.get<uint32_t>()); !words.empty()) {
        uint8_t* const copy = zeroes(words.size() + 1);
        std::ranges::copy(words, copy);
        store_at(next, copy);
      }
    }
  }

  ByteReader& in_;
  Arena& arena_;
  Translator& translator_;
  uint32_t depth_ = 0;
};

}  // namespace

Call decode(ByteReader& in, Arena& arena, Translator& translator) {
  const ByteView start = in.rest();
  const auto number = in.get<uint16_t>();
  if (number == 0 || number >= kCallIds)
    bad_input("the capture holds a call of the unknown number {}; get a newer Frameproof", number);
  const CallId id{number};
  const void* const arguments = Decoder(in, arena, translator).new_structure(shape_of(id));
  return {.id = id, .arguments = arguments, .bytes = start.first(start.size() - in.rest().size())};
}

VkBaseOutStructure* decode_info(ByteView bytes, Arena& arena, Translator& translator) {
  ByteReader in(bytes);
  uint8_t* const info = Decoder(in, arena, translator).chain();
  if (!info || !in.done()) bad_input("the capture is damaged: an object has no description");
  return reinterpret_cast<VkBaseOutStructure*>(info);
}

}  // namespace fp::vk::api
