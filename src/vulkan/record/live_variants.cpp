#include "vulkan/record/live_variants.h"

#include "base/error.h"
#include "vulkan/player/described_objects.h"

namespace fp::vk {
namespace {

// Gives an object all that its description names.
class NeedsKeeper : public api::Translator {
 public:
  NeedsKeeper(const std::map<ObjectId, ObjectPtr>& known, std::span<const CodePtr> codes,
              Object& owner)
      : known_(known), codes_(codes), owner_(owner) {}

  uint64_t handle(VkObjectType /*type*/, uint64_t stored) override {
    const auto found = known_.find(ObjectId{stored});
    if (found != known_.end() && !std::ranges::contains(owner_.needs, found->second))
      owner_.needs.push_back(found->second);
    return 0;
  }

  ByteView code(Hash hash) override {
    const auto found = std::ranges::find(codes_, hash, &Code::hash);
    if (found != codes_.end()) owner_.codes.push_back(*found);
    return {};
  }

 private:
  const std::map<ObjectId, ObjectPtr>& known_;
  std::span<const CodePtr> codes_;
  Object& owner_;
};

}  // namespace

class LiveVariants::RealNeeds : public NeedsTranslator {
 public:
  RealNeeds(const Object& owner, LiveVariants& variants)
      : NeedsTranslator(owner), variants_(variants) {}

 private:
  uint64_t handle_for(const Object& needed) override { return variants_.handle_of(needed); }

  LiveVariants& variants_;
};

LiveVariants::LiveVariants(const LiveDevice& device, ObjectPtr original)
    : device_(device), original_(std::move(original)) {
  add_known(original_);
}

void LiveVariants::add_known(const ObjectPtr& object) {
  if (!known_.try_emplace(object->id, object).second) return;
  for (const ObjectPtr& needed : object->needs) add_known(needed);
}

const Object& LiveVariants::make(Bytes info, std::span<const CodePtr> codes,
                                 const std::string& name) {
  const auto object = std::make_shared<Object>();
  object->id = new_id();
  object->name = name;
  object->encoded = std::move(info);
  api::Arena arena;
  NeedsKeeper keeper(known_, codes, *object);
  object->type = type_made_by(api::decode_info(object->encoded, arena, keeper)->sType);
  return *(known_[object->id] = object);
}

ObjectPtr LiveVariants::make_real(const Object& variant) {
  const ObjectPtr& own = known_.at(variant.id);
  if (own->handle != 0) return own;
  for (const auto& shader : original_->facts<Pipeline>().shaders) {
    if (shader->code->bytes.empty()) bad_input("it selects a pipeline whose SPIR-V is not known");
  }
  if (!original_->lack.empty()) bad_input("it selects a pipeline, but {}", original_->lack);
  own->handle = handle_of(*own);
  return own;
}

uint64_t LiveVariants::handle_of(const Object& object) {
  // A set that is in use needs its immutable samplers, so those are alive.
  const bool is_sampler = object.type == VK_OBJECT_TYPE_SAMPLER ||
                          object.type == VK_OBJECT_TYPE_SAMPLER_YCBCR_CONVERSION;
  if (is_sampler && object.alive) return object.handle;
  std::shared_ptr<void>& real = real_[object.id];
  if (real) return bits_of(real.get());
  if (!object.lack.empty()) bad_input("a pipeline needs an object, but {}", object.lack);
  api::Arena arena;
  RealNeeds translator(object, *this);
  real = make_as_described(device_.gpu, *api::decode_info(object.encoded, arena, translator),
                           "make a part of a pipeline");
  return bits_of(real.get());
}

}  // namespace fp::vk
