// Prints what is encoded as JSON, under the API's own names.
#include "base/text.h"
#include "format/json_writer.h"
#include "vulkan/api/codec.h"

namespace fp::vk::api {
namespace {

class Printer {
 public:
  explicit Printer(ByteView bytes, std::span<const VkImageAspectFlags> cleared = {})
      : in_(bytes), cleared_(cleared) {}

  std::string call() {
    structure(shape_of(in_.get<CallId>()));
    return out_.take();
  }

  std::string info() {
    structure(*shape_with_tag(in_.get<VkStructureType>()));
    return out_.take();
  }

 private:
  void structure(const StructShape& shape) {
    if (!cleared_.empty() && shape.name == std::string_view("VkClearValue"))
      return clear_value(shape);
    out_.open('{');
    members(shape);
    out_.close('}');
  }

  // What does not count may be whatever the program's stack held.
  void clear_value(const StructShape& shape) {
    const VkImageAspectFlags aspects = cleared_.front();
    cleared_ = cleared_.subspan(1);
    if (aspects == 0) {
      in_.take(shape.size);
      return out_.literal("null");
    }
    out_.open('{');
    if (aspects & VK_IMAGE_ASPECT_COLOR_BIT) {
      members({.members = shape.members.first(1)});
    } else {
      ByteReader value(in_.take(shape.size));
      const auto depth = value.get<float>();
      out_.key("depthStencil").open('{');
      if (aspects & VK_IMAGE_ASPECT_DEPTH_BIT) out_.key("depth").real(depth);
      if (aspects & VK_IMAGE_ASPECT_STENCIL_BIT)
        out_.key("stencil").literal(std::to_string(value.get<uint32_t>()));
      out_.close('}');
    }
    out_.close('}');
  }

  void members(const StructShape& shape) {
    const ByteView start = in_.rest();
    for (const Member& member : shape.members) {
      if (shape.is_union) in_ = ByteReader(start);
      if (member.form == Form::Chain) {
        chain();
        continue;
      }
      out_.key(member.name);
      member.count ? pointer(member) : elements(member, member.fixed, member.fixed > 1);
    }
    if (shape.is_union) in_ = ByteReader(start.subspan(shape.size));
  }

  // A structure of the chain is a member that has its type's name.
  void chain() {
    const auto tag = in_.get<VkStructureType>();
    if (tag == 0) return;
    const StructShape& shape = *shape_with_tag(tag);
    chain();
    out_.key(shape.name).open('{');
    members({.members = shape.members.subspan(1)});
    out_.close('}');
  }

  void pointer(const Member& member) {
    const auto count = in_.get<uint32_t>();
    if (count == 0) return out_.literal("null");
    if (member.form == Form::Code)
      return out_.string(to_hex({in_.get<uint64_t>(), in_.get<uint64_t>()}));
    if (member.form == Form::Data) return out_.string(hex_text(in_.take(count)));
    // Only a count that is always 1 is 1 for a structure of zeroes.
    alignas(uint64_t) static constexpr uint8_t kZeroes[1024]{};
    elements(member, count, member.count(kZeroes) != 1);
  }

  void elements(const Member& member, size_t count, bool is_array) {
    if (is_array) out_.open('[');
    while (count-- > 0) element(member);
    if (is_array) out_.close(']');
  }

  void element(const Member& member) {
    if (member.form == Form::Struct) return structure(*member.shape);
    if (member.form == Form::Float) return out_.real(in_.get<float>());
    if (member.form == Form::Text) {
      const ByteView words = in_.take(in_.get<uint32_t>());
      if (words.empty()) return out_.literal("null");
      return out_.string({reinterpret_cast<const char*>(words.data()), words.size() - 1});
    }
    uint64_t bits = 0;
    std::memcpy(&bits, in_.take(member.size).data(), member.size);
    const auto with_sign =
        member.size == sizeof(int32_t) ? static_cast<int32_t>(bits) : static_cast<int64_t>(bits);
    switch (member.form) {
      case Form::Enum:
      case Form::Layout: return out_.string(enum_text(*member.constants, with_sign));
      case Form::Flags: return out_.string(flags_text(*member.constants, bits));
      case Form::Signed: return out_.literal(std::to_string(with_sign));
      case Form::Handle: return out_.literal(bits == 0 ? "null" : std::to_string(bits));
      default: return out_.literal(std::to_string(bits));
    }
  }

  ByteReader in_;
  std::span<const VkImageAspectFlags> cleared_;
  JsonWriter out_;
};

}  // namespace

std::string arguments_json(ByteView call, std::span<const VkImageAspectFlags> cleared) {
  return Printer(call, cleared).call();
}

std::string info_json(ByteView info) { return Printer(info).info(); }

}  // namespace fp::vk::api
