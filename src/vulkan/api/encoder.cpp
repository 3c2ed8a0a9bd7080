#include <algorithm>

#include "vulkan/api/codec.h"

namespace fp::vk::api {
namespace {

template <class T>
T stored_at(const uint8_t* place) {
  T value;
  std::memcpy(&value, place, sizeof value);
  return value;
}

class Encoder {
 public:
  Encoder(ByteWriter& out, Namer& namer) : out_(out), namer_(namer) {}

  void structure(const StructShape& shape, const void* whole) {
    const auto* const owner = static_cast<const uint8_t*>(whole);
    if (shape.is_union) return out_.put_bytes({owner, shape.size});
    for (const Member& member : shape.members) {
      if (member.count) {
        pointer(member, owner);
      } else if (member.is_word()) {
        out_.put(stored_at<uint32_t>(owner + member.offset));
      } else {
        elements(member, owner + member.offset, member.fixed, member.size);
      }
    }
  }

  void chain(const VkBaseInStructure* next) {
    for (; next; next = next->pNext) {
      if (const StructShape* shape = shape_with_tag(next->sType)) {
        out_.put(next->sType);
        return structure(*shape, next);
      }
      if (!std::ranges::binary_search(dropped_tags(), static_cast<uint32_t>(next->sType)))
        namer_.unknown(next->sType);
    }
    out_.put<uint32_t>(0);
  }

 private:
  void pointer(const Member& member, const uint8_t* owner) {
    const auto* const first = stored_at<const uint8_t*>(owner + member.offset);
    const auto count = static_cast<uint32_t>(first ? member.count(owner) : 0);
    out_.put(count);
    if (count == 0) return;
    if (member.form == Form::Code) {
      const Hash hash = namer_.name({first, size_t{count} * member.size});
      out_.put(hash.high);
      return out_.put(hash.low);
    }
    elements(
        member, first, count,
        member.stride_offset ? stored_at<uint32_t>(owner + member.stride_offset) : member.size);
  }

  void elements(const Member& member, const uint8_t* next, size_t count, size_t stride) {
    if (member.form < Form::Handle) return out_.put_bytes({next, count * member.size});
    for (; count > 0; --count, next += stride) {
      if (member.form == Form::Handle) {
        const auto handle = stored_at<uint64_t>(next);
        out_.put(handle ? namer_.name(member.object, handle) : 0);
      } else if (member.form == Form::Struct) {
        structure(*member.shape, next);
      } else if (member.form == Form::Chain) {
        chain(stored_at<const VkBaseInStructure*>(next));
      } else {
        const char* const words = stored_at<const char*>(next);
        const size_t size = words ? std::strlen(words) + 1 : 0;
        out_.put<uint32_t>(size);
        out_.put_bytes(view_bytes(words, size));
      }
    }
  }

  ByteWriter& out_;
  Namer& namer_;
};

}  // namespace

void encode_call(ByteWriter& out, CallId id, const void* arguments, Namer& namer) {
  out.put(id);
  Encoder(out, namer).structure(shape_of(id), arguments);
}

Bytes encode_info(const void* info, Namer& namer) {
  ByteWriter out;
  Encoder(out, namer).chain(static_cast<const VkBaseInStructure*>(info));
  return out.copy();
}

}  // namespace fp::vk::api
