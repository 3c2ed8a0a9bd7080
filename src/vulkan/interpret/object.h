// An object of the program's, as the recorder, the tables and a replay all know it.
//
// A call or a description is decoded for the interpreter with a pointer to its Object in place of
// each handle, and with null for one that is not known.
#pragma once

#include <atomic>
#include <unordered_map>

#include "format/ids.h"
#include "vulkan/api/codec.h"
#include "vulkan/interpret/set_contents.h"

namespace fp::vk {

struct Code {
  Hash hash;
  Bytes bytes;
};
using CodePtr = std::shared_ptr<const Code>;

// These bits are stored.
enum Trait : uint32_t {
  kOfSwapChain = 1,
  kHostVisible = 2,  // These three are of memory.
  kDeviceLocal = 4,
  kHostCached = 8,
  kDraws = 16,  // These two are of a queue.
  kComputes = 32,
  kMapped = 64,  // Of memory.
};

struct Object;
using ObjectPtr = std::shared_ptr<Object>;

// Where a buffer or an image lies.
struct Placement {
  ObjectPtr memory;  // Null until it is bound, and for a sparse one or that of a swap chain.
  uint64_t offset = 0;
  uint64_t size = 0;
};

struct Object : std::enable_shared_from_this<Object> {
  virtual ~Object() = default;

  // Its description, such as a VkImageCreateInfo. Null if it has one of another type.
  template <class Info>
  const Info* as() const {
    const VkBaseOutStructure* const found = any_info();
    return found && found->sType == kTagOf<Info> ? reinterpret_cast<const Info*>(found) : nullptr;
  }
  // It is decoded at the first call, which must not be made on two threads at once.
  const VkBaseOutStructure* any_info() const;
  // What has been worked out from that, such as a Pipeline. An object has facts of one type.
  template <class Facts>
  const Facts& facts() const {
    if (!facts_) facts_ = std::make_shared<const Facts>(*this);
    return *static_cast<const Facts*>(facts_.get());
  }

  template <class Handle>
  Handle real() const {
    return handle_from<Handle>(handle);
  }
  bool is_buffer() const { return type == VK_OBJECT_TYPE_BUFFER; }
  // It has memory, and both are alive.
  bool is_usable() const;
  bool is_sparse() const;

  ObjectId id{};
  VkObjectType type{};
  uint64_t handle = 0;  // 0 where nothing runs on a device.
  std::atomic<bool> alive = true;
  std::string name;
  uint32_t traits = 0;

  Bytes encoded;                 // Its description, with ids in place of handles.
  std::vector<ObjectPtr> needs;  // Those that it names.
  std::vector<CodePtr> codes;
  std::string lack;  // Why the description is not whole.

  Placement place;
  uint64_t address = 0;         // Of a buffer, if the program asked for it.
  uint64_t opaque_address = 0;  // By which a replay asks for the same.
  // Of memory or an image: something other than the captured work can change it.
  std::atomic<bool> changes_unseen = false;
  std::atomic<uint32_t> host_writes = 0;  // How often the CPU has copied into an image.

  std::vector<VkImageLayout> layouts;            // Of an image, by subresource.
  SetContents contents;                          // Of a descriptor set, with pointers to Objects.
  std::unordered_map<uint64_t, ObjectPtr> held;  // Keeps those, by their pointers.

 private:
  mutable std::unique_ptr<api::Arena> arena_;
  mutable const VkBaseOutStructure* info_ = nullptr;
  mutable std::shared_ptr<const void> facts_;
};

template <class Handle>
Object* object_of(Handle handle) {
  return reinterpret_cast<Object*>(handle);  // NOLINT(performance-no-int-to-ptr)
}

// The kind of object that a description with that tag makes. UNKNOWN if it makes none.
VkObjectType type_made_by(VkStructureType tag);

// Encodes what the interpreter was given, with ids again.
class IdNamer : public api::Namer {
 public:
  using Namer::name;
  uint64_t name(VkObjectType /*type*/, uint64_t handle) override {
    return std::to_underlying(object_of(handle)->id);
  }
};

// Decodes an object's description, in which its `needs` stand as `handle_for` says.
class NeedsTranslator : public api::Translator {
 public:
  explicit NeedsTranslator(const Object& owner) : owner_(owner) {}

  uint64_t handle(VkObjectType type, uint64_t stored) final;
  ByteView code(Hash hash) override;

 protected:
  virtual uint64_t handle_for(const Object& needed) { return bits_of(&needed); }

 private:
  const Object& owner_;
};

}  // namespace fp::vk
