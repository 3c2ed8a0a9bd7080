// Targets that Direct3D itself cleared and drew, compared with bytes worked out by hand.
#include <algorithm>
#include <array>
#include <bit>

#include "cases.h"
#include "format/texel_format.h"
#include "shaders/marks.h"

namespace fp {
namespace {

using Mark = std::array<uint32_t, 4>;

Mark floats(float r, float g = 0, float b = 0, float a = 0) {
  return std::bit_cast<Mark>(std::array{r, g, b, a});
}

struct Texels {
  Bytes cleared;
  Bytes marked;
};

// Colour is cleared to (1, 0, 0, 1), depth to 1 and stencil to 0x12. Marks get depth 0.25, which
// no fixed-point format must round from a tie, and stencil 0xc5.
struct Known {
  Mark mark;
  std::vector<Texels> planes;
};

Known known_for(DXGI_FORMAT format) {
  const Texels stencil{{0x12}, {0xc5}};
  const Texels float_depth{{0, 0, 0x80, 0x3f}, {0, 0, 0x80, 0x3e}};
  switch (format) {
    case DXGI_FORMAT_R8G8B8A8_UNORM:
      return {floats(0.2F, 0.4F, 0.6F, 0.8F), {{{255, 0, 0, 255}, {51, 102, 153, 204}}}};
    case DXGI_FORMAT_B8G8R8A8_UNORM:
      return {floats(0.2F, 0.4F, 0.6F, 0.8F), {{{0, 0, 255, 255}, {153, 102, 51, 204}}}};
    case DXGI_FORMAT_B8G8R8A8_UNORM_SRGB:  // 0.2158605 is sRGB's 128.
      return {floats(0, 0.2158605F, 1, 0.2F), {{{0, 0, 255, 255}, {255, 128, 0, 51}}}};
    case DXGI_FORMAT_R8G8_SNORM: return {floats(-1, 2 / 127.0F), {{{127, 0}, {0x81, 2}}}};
    case DXGI_FORMAT_R8_SINT: return {{static_cast<uint32_t>(-128)}, {{{1}, {0x80}}}};
    case DXGI_FORMAT_R16G16_UINT:
      return {{0x1234, 0xfedc}, {{{1, 0, 0, 0}, {0x34, 0x12, 0xdc, 0xfe}}}};
    case DXGI_FORMAT_R16G16B16A16_FLOAT:
      return {floats(-0.0F, 0.5F, -2, 65504),
              {{{0, 0x3c, 0, 0, 0, 0, 0, 0x3c}, {0, 0x80, 0, 0x38, 0, 0xc0, 0xff, 0x7b}}}};
    case DXGI_FORMAT_R32G32_FLOAT:  // A NaN with a payload, and negative zero.
      return {{0x7fc12345, 0x80000000},
              {{{0, 0, 0x80, 0x3f, 0, 0, 0, 0}, {0x45, 0x23, 0xc1, 0x7f, 0, 0, 0, 0x80}}}};
    case DXGI_FORMAT_R32G32B32A32_UINT:
      return {{2, 0x300, 0x40000, 0x5000000},
              {{{1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0},
                {2, 0, 0, 0, 0, 3, 0, 0, 0, 0, 4, 0, 0, 0, 0, 5}}}};
    case DXGI_FORMAT_R10G10B10A2_UNORM:  // 0xc00003ff, and 341 << 10 | 1 << 30.
      return {floats(0, 1 / 3.0F, 0, 1 / 3.0F), {{{0xff, 3, 0, 0xc0}, {0, 0x54, 5, 0x40}}}};
    case DXGI_FORMAT_R11G11B10_FLOAT:  // 15 << 6, and 16 << 17 | 14 << 27.
      return {floats(0, 2, 0.5F), {{{0xc0, 3, 0, 0}, {0, 0, 0x20, 0x70}}}};
    case DXGI_FORMAT_B5G6R5_UNORM:  // 31 << 11, and 21 << 5 | 31.
      return {floats(0, 1 / 3.0F, 1), {{{0, 0xf8}, {0xbf, 2}}}};
    case DXGI_FORMAT_D16_UNORM: return {{}, {{{0xff, 0xff}, {0, 0x40}}}};
    case DXGI_FORMAT_D32_FLOAT: return {{}, {float_depth}};
    case DXGI_FORMAT_D24_UNORM_S8_UINT:
      return {{}, {{{0xff, 0xff, 0xff, 0}, {0, 0, 0x40, 0}}, stencil}};
    case DXGI_FORMAT_D32_FLOAT_S8X24_UINT: return {{}, {float_depth, stencil}};
    default: bad_input("no values are known for {}", format_name(format));
  }
}

template <size_t Size>
D3D12_SHADER_BYTECODE code(const unsigned char (&bytes)[Size]) {
  return {bytes, Size};
}

D3D12_SHADER_BYTECODE marking_shader(DXGI_FORMAT format) {
  if (is_depth(format)) return code(shaders::marks_no_colour);
  if (format_name(format).ends_with("UINT")) return code(shaders::marks_unsigned_integers);
  if (format_name(format).ends_with("SINT")) return code(shaders::marks_signed_integers);
  return code(shaders::marks_floats);
}

Com<ID3D12RootSignature> marking_signature(ID3D12Device* device) {
  const D3D12_ROOT_PARAMETER constants{.ParameterType = D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS,
                                       .Constants = {.Num32BitValues = 4}};
  const D3D12_ROOT_SIGNATURE_DESC desc{1, &constants};
  Com<ID3DBlob> blob;
  check(D3D12SerializeRootSignature(&desc, D3D_ROOT_SIGNATURE_VERSION_1_0,
                                    reinterpret_cast<ID3DBlob**>(blob.out()), nullptr),
        "serializing a root signature");
  Com<ID3D12RootSignature> signature;
  check(device->CreateRootSignature(0, blob->GetBufferPointer(), blob->GetBufferSize(),
                                    signature.iid(), signature.out()),
        "making a root signature");
  return signature;
}

Com<ID3D12PipelineState> marking_pipeline(ID3D12Device* device, ID3D12RootSignature* signature,
                                          const D3D12_RESOURCE_DESC& target) {
  constexpr D3D12_DEPTH_STENCILOP_DESC kReplace{D3D12_STENCIL_OP_KEEP, D3D12_STENCIL_OP_KEEP,
                                                D3D12_STENCIL_OP_REPLACE,
                                                D3D12_COMPARISON_FUNC_ALWAYS};
  D3D12_GRAPHICS_PIPELINE_STATE_DESC desc{
      .pRootSignature = signature,
      .VS = code(shaders::marks_vs),
      .PS = marking_shader(target.Format),
      .SampleMask = D3D12_DEFAULT_SAMPLE_MASK,
      .RasterizerState = {D3D12_FILL_MODE_SOLID, D3D12_CULL_MODE_NONE},
      .PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE,
      .SampleDesc = target.SampleDesc};
  if (is_depth(target.Format)) {
    desc.DSVFormat = target.Format;
    desc.DepthStencilState = {TRUE,
                              D3D12_DEPTH_WRITE_MASK_ALL,
                              D3D12_COMPARISON_FUNC_ALWAYS,
                              has_stencil(target.Format),
                              0xff,
                              0xff,
                              kReplace,
                              kReplace};
  } else {
    desc.NumRenderTargets = 1;
    desc.RTVFormats[0] = target.Format;
    desc.BlendState.RenderTarget[0].RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_ALL;
  }
  Com<ID3D12PipelineState> pipeline;
  check(device->CreateGraphicsPipelineState(&desc, pipeline.iid(), pipeline.out()),
        "making a pipeline");
  return pipeline;
}

struct View {
  View(ID3D12Device* device, D3D12_DESCRIPTOR_HEAP_TYPE type) {
    const D3D12_DESCRIPTOR_HEAP_DESC desc{type, 1};
    check(device->CreateDescriptorHeap(&desc, heap.iid(), heap.out()), "making a heap");
    heap->GetCPUDescriptorHandleForHeapStart(&handle);
  }

  Com<ID3D12DescriptorHeap> heap;
  D3D12_CPU_DESCRIPTOR_HANDLE handle{};
};

constexpr float kRed[] = {1, 0, 0, 1};

// Both take slice 1, and its last mip.
View clear_and_bind_colour(ID3D12Device* device, Submission& submission, Subject& target) {
  D3D12_RENDER_TARGET_VIEW_DESC desc{target.desc.Format, D3D12_RTV_DIMENSION_TEXTURE2DARRAY};
  if (target.desc.SampleDesc.Count > 1) {
    desc.ViewDimension = D3D12_RTV_DIMENSION_TEXTURE2DMSARRAY;
    desc.Texture2DMSArray = {.FirstArraySlice = 1, .ArraySize = 1};
  } else {
    desc.Texture2DArray = {.MipSlice = 1, .FirstArraySlice = 1, .ArraySize = 1};
  }
  View view(device, D3D12_DESCRIPTOR_HEAP_TYPE_RTV);
  device->CreateRenderTargetView(target.resource.get(), &desc, view.handle);
  submission.move(target, D3D12_RESOURCE_STATE_RENDER_TARGET);
  submission.list()->ClearRenderTargetView(view.handle, kRed, 0, nullptr);
  submission.list()->OMSetRenderTargets(1, &view.handle, FALSE, nullptr);
  return view;
}

View clear_and_bind_depth(ID3D12Device* device, Submission& submission, Subject& target) {
  D3D12_DEPTH_STENCIL_VIEW_DESC desc{target.desc.Format, D3D12_DSV_DIMENSION_TEXTURE2DARRAY};
  if (target.desc.SampleDesc.Count > 1) {
    desc.ViewDimension = D3D12_DSV_DIMENSION_TEXTURE2DMSARRAY;
    desc.Texture2DMSArray = {.FirstArraySlice = 1, .ArraySize = 1};
  } else {
    desc.Texture2DArray = {.MipSlice = 1, .FirstArraySlice = 1, .ArraySize = 1};
  }
  View view(device, D3D12_DESCRIPTOR_HEAP_TYPE_DSV);
  device->CreateDepthStencilView(target.resource.get(), &desc, view.handle);
  submission.move(target, D3D12_RESOURCE_STATE_DEPTH_WRITE);
  D3D12_CLEAR_FLAGS planes = D3D12_CLEAR_FLAG_DEPTH;
  if (has_stencil(target.desc.Format)) planes |= D3D12_CLEAR_FLAG_STENCIL;
  submission.list()->ClearDepthStencilView(view.handle, planes, 1, 0x12, 0, nullptr);
  submission.list()->OMSetRenderTargets(0, nullptr, FALSE, &view.handle);
  submission.list()->OMSetStencilRef(0xc5);
  return view;
}

constexpr uint32_t kWidth = 5;
constexpr uint32_t kHeight = 3;

Bytes marked_image(const Texels& texels, uint32_t samples) {
  Bytes image;
  for (uint32_t sample = 0; sample < samples; ++sample) {
    for (uint32_t at = 0; at < kWidth * kHeight; ++at) {
      const Bytes& texel = at == kWidth + sample ? texels.marked : texels.cleared;
      std::ranges::copy(texel, std::back_inserter(image));
    }
  }
  return image;
}

void check_marks(Rig& rig, DXGI_FORMAT format, uint32_t samples) {
  ID3D12Device* const device = rig.gpu.device();
  const Known known = known_for(format);
  const uint32_t mip = samples == 1 ? 1 : 0;
  D3D12_RESOURCE_DESC desc = texture_2d(format, kWidth << mip, kHeight << mip, samples);
  desc.DepthOrArraySize = 3;
  desc.MipLevels = mip + 1;
  if (!is_depth(format)) desc.Flags = D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET;
  Subject target = rig.texture(desc);
  const Com<ID3D12RootSignature> signature = marking_signature(device);
  const Com<ID3D12PipelineState> pipeline = marking_pipeline(device, signature.get(), desc);

  Submission submission(rig);
  ID3D12GraphicsCommandList* const list = submission.list();
  const View view = is_depth(format) ? clear_and_bind_depth(device, submission, target)
                                     : clear_and_bind_colour(device, submission, target);
  const D3D12_VIEWPORT viewport{0, 0, kWidth, kHeight, 0, 1};
  const D3D12_RECT scissor{0, 0, kWidth, kHeight};
  list->RSSetViewports(1, &viewport);
  list->RSSetScissorRects(1, &scissor);
  list->IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
  list->SetGraphicsRootSignature(signature.get());
  list->SetGraphicsRoot32BitConstants(0, 4, known.mark.data(), 0);
  list->SetPipelineState(pipeline.get());
  const auto expect_planes = [&](bool marked) {
    const D3D12_RESOURCE_STATES state = target.state;
    for (uint32_t plane = 0; plane < known.planes.size(); ++plane) {
      Texels texels = known.planes[plane];
      if (!marked) texels.marked = texels.cleared;
      submission.expect(target, target.whole(subresource_at(desc, {mip, 1, plane})),
                        marked_image(texels, samples));
    }
    submission.move(target, state);
  };
  // The draw also shows that a read leaves the bindings alone, and sees no later work.
  expect_planes(false);
  list->DrawInstanced(3, 1, 0, 0);
  expect_planes(true);
  submission.run();
}

}  // namespace

void drawn_values(Rig& rig, DXGI_FORMAT format) {
  rig.need(format, D3D12_FORMAT_SUPPORT1_RENDER_TARGET | D3D12_FORMAT_SUPPORT1_DEPTH_STENCIL,
           "targets");
  check_marks(rig, format, 1);
  rig.need_samples(format, 4);
  check_marks(rig, format, 4);
}

void cleared_volume_slice(Rig& rig, DXGI_FORMAT /*format*/) {
  D3D12_RESOURCE_DESC desc = texture_2d(DXGI_FORMAT_R8_UNORM, 2, 1);
  desc.Dimension = D3D12_RESOURCE_DIMENSION_TEXTURE3D;
  desc.DepthOrArraySize = 4;
  desc.Flags = D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET;
  Subject volume = rig.texture(desc);
  const View view(rig.gpu.device(), D3D12_DESCRIPTOR_HEAP_TYPE_RTV);
  const D3D12_RENDER_TARGET_VIEW_DESC slice{.Format = desc.Format,
                                            .ViewDimension = D3D12_RTV_DIMENSION_TEXTURE3D,
                                            .Texture3D = {.FirstWSlice = 2, .WSize = 1}};
  rig.gpu.device()->CreateRenderTargetView(volume.resource.get(), &slice, view.handle);

  Submission submission(rig);
  submission.write(volume, volume.whole(), Bytes{1, 2, 3, 4, 5, 6, 7, 8});
  submission.move(volume, D3D12_RESOURCE_STATE_RENDER_TARGET);
  submission.list()->ClearRenderTargetView(view.handle, kRed, 0, nullptr);
  submission.expect(volume, {.first = 2, .count = 2}, {255, 255, 7, 8});
  submission.run();
}

}  // namespace fp
