// A device and short ways to use it, for the scenes. Unless a scene says otherwise, a texture is
// 4 by 4 words and a buffer is 4 words.
#pragma once

#include <deque>
#include <map>
#include <span>

#include "scene.h"
#include "shaders/scenes.h"

namespace scenes {

using fp::Com;
using Resource = Com<ID3D12Resource>;
using Shader = std::span<const unsigned char>;
using State = D3D12_RESOURCE_STATES;

constexpr State kCommon = D3D12_RESOURCE_STATE_COMMON;
constexpr State kTarget = D3D12_RESOURCE_STATE_RENDER_TARGET;
constexpr State kUav = D3D12_RESOURCE_STATE_UNORDERED_ACCESS;
constexpr State kRead = D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE;
constexpr State kPixelRead = D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE;
constexpr State kDepthWrite = D3D12_RESOURCE_STATE_DEPTH_WRITE;
constexpr State kDepthRead = D3D12_RESOURCE_STATE_DEPTH_READ;
constexpr State kCopyFrom = D3D12_RESOURCE_STATE_COPY_SOURCE;
constexpr State kCopyTo = D3D12_RESOURCE_STATE_COPY_DEST;
constexpr uint32_t kAll = D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES;
constexpr size_t kTexels = 16;

// The parameters of the one root signature.
enum Parameter : uint8_t {
  kArguments,  // b0: value, index and depth.
  kWords,      // u1, a root view.
  kUavTable,   // u2 and u3.
  kSource,     // t0, a root view.
  kConstants,  // b1, a root view.
  kSrvTable,   // t1 to t3.
  kAnyTable,   // u0 and up in space 1, with no bound.
};

struct Slot {
  D3D12_CPU_DESCRIPTOR_HANDLE cpu;
  D3D12_GPU_DESCRIPTOR_HANDLE gpu;
};

struct Heap {
  Heap(ID3D12Device* device, D3D12_DESCRIPTOR_HEAP_TYPE type, bool visible);
  Slot at(uint32_t index) const;
  Slot next() { return at(used++); }

  Com<ID3D12DescriptorHeap> heap;
  Slot start{};
  uint32_t increment = 0;
  uint32_t used = 0;
};

struct Target {
  Resource resource;
  D3D12_CPU_DESCRIPTOR_HANDLE view;
};

// An open list with the root signature, the heap and a viewport set.
struct List {
  ID3D12GraphicsCommandList* operator->() const { return list.get(); }

  template <class Interface = ID3D12GraphicsCommandList4>
  Com<Interface> newer() const {
    return fp::query<Interface>(list.get());
  }

  void set_up() const;
  void barrier(const Resource& resource, State from, State to, uint32_t subresource = kAll,
               D3D12_RESOURCE_BARRIER_FLAGS flags = {}) const;
  void uav_barrier() const;
  void bind(const Target& target) const;
  // Covers the bound R32_UINT target with `value`.
  void paint(uint32_t value) const;
  void draw(ID3D12PipelineState* pipeline, uint32_t value, float depth = 0) const;
  // One group, with `words` as the root UAV, and then a UAV barrier.
  void dispatch(Shader shader, const Resource& words, uint32_t value = 0, uint32_t index = 0) const;
  // Has a shader add the first `count` words of `source`, a multiple of 4, to `words`.
  void add_by_shader(const Resource& words, const Resource& source, uint32_t count) const;
  void close();

  Kit* kit;
  Com<ID3D12CommandAllocator> allocator;
  Com<ID3D12GraphicsCommandList> list;
  bool closed = false;
};

D3D12_RESOURCE_DESC buffer_desc(uint64_t size, D3D12_RESOURCE_FLAGS flags = {});
D3D12_RESOURCE_DESC texture_desc(D3D12_RESOURCE_FLAGS flags,
                                 DXGI_FORMAT format = DXGI_FORMAT_R32_UINT);
inline uint64_t address(const Resource& buffer) { return buffer->GetGPUVirtualAddress(); }
inline D3D12_SHADER_BYTECODE bytecode(Shader shader) { return {shader.data(), shader.size()}; }
Bytes serialize(const std::vector<D3D12_ROOT_PARAMETER>& parameters,
                D3D12_ROOT_SIGNATURE_FLAGS flags);
// ASCII as Direct3D's text, which lasts as long as the program.
const WCHAR* wide(const std::string& text);
void set_name(ID3D12Object* object, const std::string& name);
void write(const Resource& mappable, const Words& words, uint64_t offset = 0);
Bytes mapped_bytes(const Resource& mappable);
Com<ID3D12Device> make_device();

struct Kit {
  explicit Kit(Com<ID3D12Device> given = make_device());

  template <class Interface>
  Com<Interface> newer() const {
    return fp::query<Interface>(device.get());
  }
  // All zeroes if the runtime does not know the question.
  template <class Data>
  Data features(D3D12_FEATURE which) const {
    Data data{};
    return SUCCEEDED(device->CheckFeatureSupport(which, &data, sizeof data)) ? data : Data{};
  }
  // These skip the scene where the runtime falls short.
  void need_shader_model(D3D_SHADER_MODEL model) const;
  void need_render_passes();

  // The part of the scene that is captured. The end waits for the GPU.
  static void begin();
  void end();

  Resource make(const std::string& name, const D3D12_RESOURCE_DESC& desc, State state,
                D3D12_HEAP_TYPE heap = D3D12_HEAP_TYPE_DEFAULT) const;
  Resource place(const std::string& name, const Com<ID3D12Heap>& heap,
                 const D3D12_RESOURCE_DESC& desc, State state, uint64_t offset = 0) const;
  Resource upload(const Words& words) const;
  // In a default heap, and writable by shaders.
  Resource buffer(const std::string& name, const Words& words = {0, 0, 0, 0});
  // With `byte` all over, since not every runtime gives out zeroed memory.
  Resource texture(const std::string& name, const D3D12_RESOURCE_DESC& desc, State state,
                   uint8_t byte = 0);
  Target target(const std::string& name, State state = kTarget);
  // Cleared to a depth of 1 and a stencil of 0.
  Target depth_stencil(const std::string& name, uint32_t samples = 1);

  D3D12_CPU_DESCRIPTOR_HANDLE rtv(const Resource& texture,
                                  const D3D12_RENDER_TARGET_VIEW_DESC* desc = nullptr);
  D3D12_CPU_DESCRIPTOR_HANDLE dsv(const Resource& texture, D3D12_DSV_FLAGS flags);
  void words_uav(Slot slot, const Resource& buffer, uint32_t first = 0, uint32_t count = 4,
                 const Resource& counter = {}) const;

  Bytes root_signature_bytes() const;
  Com<ID3D12RootSignature> make_root_signature(Shader bytes) const;
  Com<ID3D12CommandSignature> command_signature(
      const std::vector<D3D12_INDIRECT_ARGUMENT_DESC>& arguments, uint32_t stride) const;
  // To draw a triangle to one target of this format.
  D3D12_GRAPHICS_PIPELINE_STATE_DESC graphics_desc(Shader pixel,
                                                   DXGI_FORMAT format = DXGI_FORMAT_R32_UINT) const;
  // The same with a depth-stencil buffer, whose depth and stencil are always replaced.
  D3D12_GRAPHICS_PIPELINE_STATE_DESC depth_desc(uint32_t samples = 1) const;
  ID3D12PipelineState* pipeline(const D3D12_GRAPHICS_PIPELINE_STATE_DESC& desc);
  ID3D12PipelineState* graphics(Shader pixel);
  ID3D12PipelineState* compute(Shader shader);

  Com<ID3D12CommandQueue> make_queue(D3D12_COMMAND_LIST_TYPE type) const;
  Com<ID3D12QueryHeap> query_heap(D3D12_QUERY_HEAP_TYPE type, uint32_t count = 1) const;
  Com<ID3D12Fence> make_fence(uint64_t value = 0) const;
  List& list(D3D12_COMMAND_LIST_TYPE type = D3D12_COMMAND_LIST_TYPE_DIRECT);
  void submit(const std::vector<List*>& lists, ID3D12CommandQueue* to = nullptr) const;
  void run(List& list, ID3D12CommandQueue* on = nullptr) const;
  void finish(ID3D12CommandQueue* on = nullptr) const;

  // With rows tightly packed.
  Bytes read(const Resource& resource, State state, uint32_t subresource = 0);

  Com<ID3D12Device> device;
  Com<ID3D12CommandQueue> queue;
  Heap rtvs, dsvs, views, cpu_views;
  Com<ID3D12RootSignature> root_signature;
  std::map<const void*, Com<ID3D12PipelineState>> pipelines;
  std::vector<Com<ID3D12PipelineState>> other_pipelines;
  std::deque<List> lists;
};

}  // namespace scenes
