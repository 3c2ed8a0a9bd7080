// A seeded frame of draws, dispatches, clears, copies and barriers over several lists and queues,
// with a model on the CPU that says what its checkpoints must be.
#include <array>
#include <optional>
#include <random>

#include "kit.h"

namespace scenes {
namespace {

struct Item {
  std::string name;
  Resource resource;
  bool is_buffer = false;
  State state = kCommon;
  Words values;
  D3D12_CPU_DESCRIPTOR_HANDLE rtv{};
  Slot uav{};
  Slot srv{};
};

class RandomFrame {
 public:
  explicit RandomFrame(Kit& kit) : kit_(kit), random_(seed()) {
    for (uint32_t i = 0; i < 3; ++i) {
      buffers_[i] = {"buffer " + std::to_string(i), {}, true, kCommon, {i, 10, 20, 30}};
      buffers_[i].resource = kit.buffer(buffers_[i].name, buffers_[i].values);
      Item& image = images_[i] = {"image " + std::to_string(i), {}, false, kTarget, Words(kTexels)};
      image.resource = kit.texture(image.name,
                                   texture_desc(D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET |
                                                D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS),
                                   kTarget);
      image.rtv = kit.rtv(image.resource);
      image.uav = kit.views.next();
      image.srv = kit.views.next();
      kit.device->CreateUnorderedAccessView(image.resource.get(), nullptr, nullptr, image.uav.cpu);
      kit.device->CreateShaderResourceView(image.resource.get(), nullptr, image.srv.cpu);
    }
  }

  void run() {
    // The capture starts in whatever state these leave.
    for (int i = 0; i < 3; ++i) submission();
    Kit::begin();
    capturing_ = true;
    for (int i = 0; i < 8; ++i) submission();
    ok(kit_.queue->Wait(fence_.get(), submissions_));
    kit_.end();
    for (const auto* items : {&buffers_, &images_}) {
      for (const Item& item : *items)
        require(kit_.read(item.resource, item.state) == bytes_of(item.values));
    }
  }

 private:
  uint32_t below(uint32_t limit) { return random_() % limit; }

  void submission() {
    const std::array types{D3D12_COMMAND_LIST_TYPE_DIRECT, D3D12_COMMAND_LIST_TYPE_DIRECT,
                           D3D12_COMMAND_LIST_TYPE_COMPUTE, D3D12_COMMAND_LIST_TYPE_COPY};
    type_ = types[below(types.size())];
    std::vector<List*> lists(1 + below(4));
    for (List*& list : lists) {
      list = list_ = &kit_.list(type_);
      bound_ = nullptr;
      drew_in_list_ = false;
      for (uint32_t steps = below(12); steps > 0; --steps) step();
    }
    end_pass();
    for (const Expected& checkpoint : std::exchange(expected_, {})) {
      if (capturing_) expect(checkpoint);
    }
    for (Item& buffer : buffers_) buffer.state = kCommon;

    ID3D12CommandQueue* queue = type_ == D3D12_COMMAND_LIST_TYPE_DIRECT    ? kit_.queue.get()
                                : type_ == D3D12_COMMAND_LIST_TYPE_COMPUTE ? compute_.get()
                                                                           : copy_.get();
    ok(queue->Wait(fence_.get(), submissions_));
    kit_.submit(lists, queue);
    ok(queue->Signal(fence_.get(), ++submissions_));
  }

  void step() {
    const uint32_t first = below(3);
    const uint32_t second = (first + 1 + below(2)) % 3;
    const uint32_t value = below(1000);
    const uint32_t choices = type_ == D3D12_COMMAND_LIST_TYPE_DIRECT    ? 16
                             : type_ == D3D12_COMMAND_LIST_TYPE_COMPUTE ? 5
                                                                        : 1;
    switch (below(choices)) {
      case 0: return copy(buffers_[first], buffers_[second]);
      case 1: return add(buffers_[first], value);
      case 2: return add_source(buffers_[first], buffers_[second]);
      case 3: return add_to_image(images_[first], value);
      case 4: return add_texels(buffers_[first], images_[second]);
      case 5: return copy(images_[first], images_[second]);
      case 6: return clear(images_[first], value);
      case 7: return move(images_[first], kPixelRead);
      case 8: return bind(images_[first]);
      case 9: return draw(images_[first], value);
      default: return draw(bound_ ? *bound_ : pass_ ? *pass_->target : images_[first], value);
    }
  }

  // A compute list cannot move an image out of a graphics state.
  bool can_move(const Item& item) const {
    return type_ == D3D12_COMMAND_LIST_TYPE_DIRECT ||
           (item.state != kTarget && item.state != kPixelRead);
  }

  void move(Item& item, State to) {
    if (item.state == to) return;
    if (item.state == kCopyFrom && to != kCopyTo) move(item, kCopyTo);
    const bool promotes = item.is_buffer && item.state == kCommon && below(2);
    if (!promotes) list_->barrier(item.resource, item.state, to);
    item.state = to;
    if (pass_ && pass_->target == &item) interrupted_ = true;
  }

  void wrote(const char* kind, Item& item, Words values) {
    if (pass_ && pass_->target == &item) end_pass();
    item.values = std::move(values);
    expected_.push_back({kind, item.name, bytes_of(item.values)});
  }

  void output(Item& item, const Words& added) {
    Words sums = item.values;
    for (size_t i = 0; i < sums.size(); ++i) sums[i] += added[i % added.size()];
    wrote("output", item, sums);
  }

  void copy(Item& to, Item& from) {
    move(to, kCopyTo);
    move(from, kCopyFrom);
    (*list_)->CopyResource(to.resource.get(), from.resource.get());
    wrote("transfer", to, from.values);
    // Two copies into one resource need a barrier between them.
    list_->barrier(to.resource, kCopyTo, kCopyFrom);
    to.state = kCopyFrom;
  }

  void add(Item& buffer, uint32_t value) {
    move(buffer, kUav);
    list_->dispatch(shaders::scenes_add, buffer.resource, value);
    output(buffer, {value});
  }

  void add_source(Item& buffer, Item& source) {
    move(buffer, kUav);
    move(source, kRead);
    (*list_)->SetComputeRootShaderResourceView(kSource, source.resource->GetGPUVirtualAddress());
    list_->dispatch(shaders::scenes_add_source, buffer.resource);
    output(buffer, source.values);
  }

  void add_to_image(Item& image, uint32_t value) {
    if (!can_move(image)) return;
    move(image, kUav);
    (*list_)->SetComputeRootDescriptorTable(kUavTable, image.uav.gpu);
    list_->dispatch(shaders::scenes_add_to_image, {}, value);
    output(image, {value});
  }

  void add_texels(Item& buffer, Item& image) {
    if (!can_move(image)) return;
    move(buffer, kUav);
    move(image, kRead);
    (*list_)->SetComputeRootDescriptorTable(kSrvTable, image.srv.gpu);
    list_->dispatch(shaders::scenes_add_texels, buffer.resource);
    output(buffer, image.values);
  }

  void clear(Item& image, uint32_t value) {
    move(image, kTarget);
    const std::array<float, 4> colour{static_cast<float>(value)};
    (*list_)->ClearRenderTargetView(image.rtv, colour.data(), 0, nullptr);
    wrote("transfer", image, Words(kTexels, value));
  }

  void bind(Item& image) {
    list_->bind({image.resource, image.rtv});
    bound_ = &image;
    if (pass_ && pass_->target != &image) interrupted_ = true;
  }

  // Paints one row, so that a pass's result depends on all of its draws.
  void draw(Item& image, uint32_t value) {
    if (bound_ != &image) bind(image);
    move(image, kTarget);
    const LONG row = static_cast<LONG>(below(4));
    const D3D12_RECT scissor{0, row, 4, row + 1};
    (*list_)->RSSetScissorRects(1, &scissor);
    list_->paint(value);

    if (pass_ && (pass_->target != &image || (interrupted_ && drew_in_list_))) end_pass();
    std::fill_n(image.values.begin() + row * ptrdiff_t{4}, 4, value);
    pass_ = Pass{&image, pass_ ? pass_->draws + 1 : 1, expected_.size(), image.values};
    interrupted_ = false;
    drew_in_list_ = true;
  }

  void end_pass() {
    if (!pass_) return;
    expected_.insert(expected_.begin() + static_cast<ptrdiff_t>(pass_->checkpoints_before),
                     {"target", pass_->target->name, bytes_of(pass_->values)});
    if (capturing_) expect_passes({pass_->draws});
    pass_.reset();
  }

  struct Pass {
    Item* target;
    uint32_t draws;
    size_t checkpoints_before;  // Its last draw.
    Words values;
  };

  Kit& kit_;
  std::mt19937 random_;
  std::array<Item, 3> buffers_;
  std::array<Item, 3> images_;
  Com<ID3D12CommandQueue> compute_ = kit_.make_queue(D3D12_COMMAND_LIST_TYPE_COMPUTE);
  Com<ID3D12CommandQueue> copy_ = kit_.make_queue(D3D12_COMMAND_LIST_TYPE_COPY);
  Com<ID3D12Fence> fence_ = kit_.make_fence();
  uint64_t submissions_ = 0;
  bool capturing_ = false;

  D3D12_COMMAND_LIST_TYPE type_{};
  List* list_ = nullptr;
  Item* bound_ = nullptr;
  std::optional<Pass> pass_;
  bool interrupted_ = false;
  bool drew_in_list_ = false;
  std::vector<Expected> expected_;
};

SCENE(random_frame) { RandomFrame(kit).run(); }

}  // namespace
}  // namespace scenes
