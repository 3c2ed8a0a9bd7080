#include "plan/test_frame.h"

#include "d3d12/api/calls.h"
#include "d3d12/interpret/resource_states.h"
#include "d3d12/interpret/skim.h"
#include "d3d12/interpret/subresources.h"
#include "d3d12/plan/planner.h"

namespace fp {

using api::pointer_for;

TestFrame::TestFrame() {
  signature_.parameters = {
      {D3D12_ROOT_PARAMETER_TYPE_UAV, {}, {{kUavs, 0, 0}}},
      {D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE, {}, {{kUavs, 0, 1, kUnbounded}}},
      {D3D12_ROOT_PARAMETER_TYPE_CBV, {}, {{D3D12_DESCRIPTOR_RANGE_TYPE_CBV, 0, 0}}},
      {D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE,
       {},
       {{D3D12_DESCRIPTOR_RANGE_TYPE_SRV, 0, 0, 2}}}};
  new_list();
}

ObjectId TestFrame::add(const D3D12_RESOURCE_DESC& desc, D3D12_RESOURCE_STATES state) {
  ResourceInfo info{.id = next_id(), .desc = desc};
  if (is_buffer(desc)) {
    info.address = last_id_ << 32;
    addresses_.add(info.id, info.address, desc.Width);
  }
  resources[info.id] = {info, state_at_creation(info, state, D3D12_BARRIER_LAYOUT_COMMON)};
  return info.id;
}

ObjectId TestFrame::buffer(uint64_t size) {
  return add({D3D12_RESOURCE_DIMENSION_BUFFER, 0, size, 1, 1, 1, DXGI_FORMAT_UNKNOWN, {1, 0}},
             kCommon);
}

ObjectId TestFrame::texture(D3D12_RESOURCE_STATES state, DXGI_FORMAT format) {
  return add({D3D12_RESOURCE_DIMENSION_TEXTURE2D, 0, 8, 8, 1, 1, format, {1, 0}}, state);
}

void TestFrame::new_list(bool as_is) {
  if (!tapes_.empty()) call(api::list::Close{});
  tapes_.emplace_back();
  as_is_.push_back(as_is);
  auto* heap = pointer_for<ID3D12DescriptorHeap>(heap_.id);
  auto* signature = pointer_for<ID3D12RootSignature>(ObjectId{1});
  call(api::list::Reset{});
  call(api::list::SetDescriptorHeaps{1, &heap});
  call(api::list::SetComputeRootSignature{signature});
  call(api::list::SetComputeRootDescriptorTable{1, {heap_.gpu_start}});
  call(api::list::SetGraphicsRootSignature{signature});
  call(api::list::SetGraphicsRootDescriptorTable{1, {heap_.gpu_start}});
}

void TestFrame::use_shader(std::vector<ShaderBinding> bindings, bool order_dependent) {
  const ObjectId id = next_id();
  const ShaderInfo info{
      .stage = Stage::Compute, .bindings = std::move(bindings), .order_dependent = order_dependent};
  pipelines[id].shaders = {std::make_shared<PipelineShader>(Hash{last_id_ << 56}, info)};
  call(api::list::SetPipelineState{pointer_for<ID3D12PipelineState>(id)});
}

void TestFrame::bind(const std::vector<Descriptor>& views) {
  for (const Descriptor& each : views) call(api::View{{1}, each});
  const std::vector<D3D12_CPU_DESCRIPTOR_HANDLE> handles(views.size(), {1});
  call(api::list::OMSetRenderTargets{static_cast<UINT>(views.size()), handles.data()});
}

void TestFrame::clear(ObjectId target) {
  const std::array<float, 4> black{};
  call(api::View{{1}, view(DescriptorKind::Rtv, target)});
  call(api::list::ClearRenderTargetView{{1}, black.data()});
}

void TestFrame::barrier(ObjectId resource, D3D12_RESOURCE_STATES from, D3D12_RESOURCE_STATES to,
                        uint32_t subresource, D3D12_RESOURCE_BARRIER_FLAGS flags) {
  const D3D12_RESOURCE_BARRIER barrier{
      .Flags = flags, .Transition = {pointer_for<ID3D12Resource>(resource), subresource, from, to}};
  call(api::list::ResourceBarrier{1, &barrier});
}

uint32_t TestFrame::draw() {
  call(api::list::DrawInstanced{3, 1});
  return last_call();
}

uint32_t TestFrame::dispatch(ObjectId root_uav, uint64_t offset) {
  if (root_uav != ObjectId::None) {
    call(api::list::SetComputeRootUnorderedAccessView{0, address(root_uav) + offset});
  }
  call(api::list::Dispatch{1, 1, 1});
  return last_call();
}

std::vector<TapedList> TestFrame::lists() const {
  std::vector<TapedList> all;
  all.reserve(tapes_.size());
  for (size_t i = 0; i < tapes_.size(); ++i) all.push_back({tapes_[i].view(), as_is_[i]});
  return all;
}

Planned TestFrame::submit(D3D12_COMMAND_LIST_TYPE type) {
  call(api::list::Close{});
  std::vector<TapedList> lists = this->lists();
  api::Translator untranslated;
  std::deque<Skim> all;
  for (TapedList& list : lists) {
    if (skims && settings.filter.shaders.empty())
      list.skim = &all.emplace_back(skim_list(list.calls, *this, untranslated));
  }
  Planner planner({.queue_type = type,
                   .lists = lists,
                   .settings = settings,
                   .may_wait = may_wait,
                   .follows_inputs = bool(read),
                   .shares_outputs = true,
                   .room = settings.capture_limit},
                  summarise(lists, *this), *this, {});
  interpret(lists, planner.objects(), [&](const Action& action) {
    ++actions;
    while (std::optional<Planner::Needs> needs = planner.add(action)) {
      if (needs->part) parts.push_back(std::move(*needs->part));
      for (const Copy& copy : needs->records) planner.give(copy, read(copy));
    }
  });
  Planned planned = planner.finish();
  if (keeps_states) swap_states(planned.states, *this);
  tapes_.clear();
  as_is_.clear();
  calls_ = 0;
  new_list();
  return planned;
}

TrackedResource* TestFrame::resource(ObjectId id) {
  const auto found = resources.find(id);
  return found == resources.end() ? nullptr : &found->second;
}

std::vector<TrackedResource*> TestFrame::aliases(const TrackedResource& resource) {
  std::vector<TrackedResource*> all;
  for (auto& [id, other] : resources) {
    if (id != resource.info.id && other.info.heap != ObjectId::None &&
        other.info.heap == resource.info.heap) {
      all.push_back(&other);
    }
  }
  return all;
}

const PipelineInfo* TestFrame::pipeline(ObjectId id) {
  const auto found = pipelines.find(id);
  return found == pipelines.end() ? nullptr : &found->second;
}

}  // namespace fp
