#include "d3d12/record/tape_skim.h"

#include <unordered_map>

#include "d3d12/record/descriptor_shadow.h"
#include "d3d12/record/learnt.h"
#include "d3d12/record/registry.h"

namespace fp::record {
namespace {

// The objects that never change, and a note of all that the calls name.
class Named : public Objects, public api::Translator {
 public:
  Named(Object& device, TapeSkim& result) : device_(device), result_(result) {}

  const PipelineInfo* pipeline(ObjectId id) override { return learnt(id, &Learnt::pipeline); }
  const RootSignature* root_signature(ObjectId id) override {
    return learnt(id, &Learnt::root_signature);
  }
  const CommandSignatureInfo* command_signature(ObjectId id) override {
    return learnt(id, &Learnt::command_signature);
  }
  const DescriptorHeapInfo* descriptor_heap(ObjectId id) override { return find(id).heap; }

  void* object(ObjectId id) override {
    note(id);
    return api::pointer_for<void>(id);
  }
  uint64_t address(uint64_t address) override {
    result_.addresses.push_back(address);
    return address;
  }
  uint64_t gpu_handle(uint64_t handle) override {
    if (heap_ && heap_->index_of(handle)) return handle;
    heap_ = descriptor_heap(heap_of_handle(device_, handle));
    result_.has_stray_handle |= !heap_;
    return handle;
  }

 private:
  struct Found {
    const Learnt* learnt = nullptr;  // Null until it is looked up.
    const DescriptorHeapInfo* heap = nullptr;
  };

  Found& note(ObjectId id) {
    const auto [entry, is_new] = found_.try_emplace(id);
    if (is_new && id != ObjectId::None) result_.objects.push_back(id);
    return entry->second;
  }

  const Found& find(ObjectId id) {
    Found& found = note(id);
    if (found.learnt) return found;
    const ObjectPtr alive = registry().find(id);
    if (!alive) return found = {&nothing_};
    result_.kept.push_back(alive);
    const DescriptorHeap* heap = alive->as<DescriptorHeap>();
    return found = {&learnt_of(*alive), heap ? &heap->info : nullptr};
  }

  template <class T>
  const T* learnt(ObjectId id, std::optional<T> Learnt::* member) {
    const std::optional<T>& known = find(id).learnt->*member;
    return known ? &*known : nullptr;
  }

  Object& device_;
  TapeSkim& result_;
  std::unordered_map<ObjectId, Found> found_;
  const DescriptorHeapInfo* heap_ = nullptr;  // Of the latest handle.
  const Learnt nothing_;
};

}  // namespace

const TapeSkim& skim_of(Object& device, const Tape& tape) {
  const std::lock_guard lock(tape.skim_mutex);
  if (tape.skim) return *tape.skim;
  auto made = std::make_shared<TapeSkim>();
  Named named(device, *made);
  made->skim = skim_list(tape.calls.view(), named, named);
  std::vector<uint64_t>& addresses = made->addresses;
  std::ranges::sort(addresses);
  addresses.erase(std::ranges::unique(addresses).begin(), addresses.end());
  tape.skim = std::move(made);
  return *tape.skim;
}

bool is_skimmed(const Tape& tape) {
  const std::unique_lock lock(tape.skim_mutex, std::try_to_lock);
  return lock && tape.skim;
}

}  // namespace fp::record
