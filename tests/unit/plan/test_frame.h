// Objects and lists made by hand, to give to the planner.
#pragma once

#include <deque>

#include "d3d12/api/calls.h"
#include "d3d12/plan/planned.h"
#include "d3d12/plan/planner.h"

namespace fp {

constexpr auto kCommon = D3D12_RESOURCE_STATE_COMMON;
constexpr auto kTarget = D3D12_RESOURCE_STATE_RENDER_TARGET;
constexpr auto kUav = D3D12_RESOURCE_STATE_UNORDERED_ACCESS;
constexpr auto kRead = D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE;
constexpr auto kUavs = D3D12_DESCRIPTOR_RANGE_TYPE_UAV;
constexpr uint32_t kAll = D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES;

// Its one root signature has a root UAV at u0, and a table of UAVs from u1 on with no bound. Then
// come a root CBV at b0, and a table with t0 and t1.
class TestFrame : public Objects {
 public:
  TestFrame();

  ObjectId buffer(uint64_t size = 1024);
  // 8 by 8 texels.
  ObjectId texture(D3D12_RESOURCE_STATES state, DXGI_FORMAT format = DXGI_FORMAT_R32_UINT);
  ObjectId add(const D3D12_RESOURCE_DESC& desc, D3D12_RESOURCE_STATES state);
  uint64_t address(ObjectId buffer) { return resource(buffer)->info.address; }
  static Descriptor view(DescriptorKind kind, ObjectId resource) { return {kind, false, resource}; }

  // These append to the latest list.
  void new_list(bool as_is = false);
  template <class Call>
  void call(const Call& arguments) {
    api::encode(tapes_.back(), arguments);
    ++calls_;
  }
  void use_shader(std::vector<ShaderBinding> bindings, bool order_dependent = false);
  void bind(const std::vector<Descriptor>& views);
  void clear(ObjectId target);
  void barrier(ObjectId resource, D3D12_RESOURCE_STATES from, D3D12_RESOURCE_STATES to,
               uint32_t subresource = kAll, D3D12_RESOURCE_BARRIER_FLAGS flags = {});
  // Each returns the call's number.
  uint32_t draw();
  uint32_t dispatch(ObjectId root_uav = ObjectId::None, uint64_t offset = 0);
  uint32_t last_call() const { return calls_ - 1; }

  std::vector<TapedList> lists() const;
  // Plans the lists as one submission, and starts the next.
  Planned submit(D3D12_COMMAND_LIST_TYPE type = D3D12_COMMAND_LIST_TYPE_DIRECT);

  TrackedResource* resource(ObjectId id) override;
  std::vector<TrackedResource*> aliases(const TrackedResource& resource) override;
  const PipelineInfo* pipeline(ObjectId id) override;
  ObjectId program_owner(const Identifier&) override { return ObjectId::None; }
  const RootSignature* root_signature(ObjectId) override { return &signature_; }
  const CommandSignatureInfo* command_signature(ObjectId) override { return &indirect; }
  const DescriptorHeapInfo* descriptor_heap(ObjectId) override {
    heap_.desc.NumDescriptors = static_cast<uint32_t>(slots.size());
    return &heap_;
  }
  Descriptor descriptor(ObjectId, uint32_t index) override { return slots.at(index); }
  std::optional<BufferPlace> locate(uint64_t at) override { return addresses_.find(at); }
  std::string name(ObjectId id) override { return names[id]; }

  CaptureSettings settings;
  bool skims = true;
  size_t actions = 0;  // That the planner was given.
  bool may_wait = true;
  KeptRecords read;
  bool keeps_states = true;
  std::vector<Planned> parts;        // Those before the last.
  std::vector<Descriptor> slots{8};  // The table starts at the first.
  std::map<ObjectId, std::string> names;
  std::map<ObjectId, TrackedResource> resources;  // Those with one `heap` are aliases.
  std::map<ObjectId, PipelineInfo> pipelines;
  CommandSignatureInfo indirect{12};

 private:
  ObjectId next_id() { return ObjectId{++last_id_}; }

  uint64_t last_id_ = 100;
  RootSignature signature_;
  DescriptorHeapInfo heap_{ObjectId{2}, {D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, 8}, 0x1000, 32};
  AddressMap addresses_;
  std::deque<ByteWriter> tapes_;
  std::vector<bool> as_is_;
  uint32_t calls_ = 0;
};

}  // namespace fp
