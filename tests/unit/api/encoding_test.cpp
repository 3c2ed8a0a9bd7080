// Calls whose bytes, translation and JSON were worked out from the format, not by the code.
#include <gtest/gtest.h>

#include <limits>

#include "api/random_arguments.h"
#include "base/error.h"
#include "format/packing.h"

namespace fp::api {
namespace {

template <class T = ID3D12Resource>
T* object(uint64_t id) {
  return pointer_for<T>(ObjectId{id});
}

// Hexadecimal, with spaces wherever they help.
Bytes bytes_of(std::string hex) {
  std::erase(hex, ' ');
  Bytes bytes;
  for (size_t i = 0; i < hex.size(); i += 2) bytes.push_back(std::stoi(hex.substr(i, 2), {}, 16));
  return bytes;
}

class Shifter : public Translator {
 public:
  void* object(ObjectId id) override { return pointer_for<void>(ObjectId{number(id) + 0x100}); }
  uint64_t address(uint64_t address) override { return address + 0x2000; }
  uint64_t gpu_handle(uint64_t handle) override { return handle + 0x30000; }
  uint64_t cpu_handle(uint64_t handle) override { return handle + 0x400000; }
  ByteView shader(Hash hash) override { return hash == hash_bytes(code) ? code : ByteView{}; }

  const Bytes code_bytes = {1, 2, 3};
  const ByteView code = code_bytes;
};

class Encoding : public testing::Test {
 protected:
  Call decoded(const Bytes& bytes) {
    ByteReader in(bytes);
    return decode(in, arena_, shifter_);
  }

  template <class T>
  const T& translated(const T& call) {
    return *decoded(encoded(call)).template as<T>();
  }

  D3D12_SHADER_BYTECODE shader() const { return {shifter_.code.data(), shifter_.code.size()}; }

  Arena arena_;
  Shifter shifter_;
};

TEST_F(Encoding, HasTheseBytes) {
  EXPECT_EQ(encoded(list::DrawInstanced{3, 1, 0, 0x01020304}),
            bytes_of("0400 03000000 01000000 00000000 04030201"));
  EXPECT_EQ(encoded(list::Reset{object<ID3D12CommandAllocator>(5), nullptr}),
            bytes_of("0200 0500000000000000 0000000000000000"));

  D3D12_RESOURCE_BARRIER barriers[2];
  std::memset(barriers, 0xcd, sizeof barriers);
  barriers[0] = {.Transition = {object(7), 2, D3D12_RESOURCE_STATE_RENDER_TARGET,
                                D3D12_RESOURCE_STATE_COPY_SOURCE}};
  barriers[1].Type = D3D12_RESOURCE_BARRIER_TYPE_UAV;
  barriers[1].Flags = D3D12_RESOURCE_BARRIER_FLAG_NONE;
  barriers[1].UAV.pResource = object(9);
  EXPECT_EQ(encoded(list::ResourceBarrier{2, barriers}),
            bytes_of("1200 02000000 01"
                     "00000000 00000000 0700000000000000 02000000 04000000 00080000"
                     "02000000 00000000 0900000000000000"));

  const Descriptor target{.kind = DescriptorKind::Rtv, .resource = ObjectId{7}};
  EXPECT_EQ(encoded(View{{0x20}, target}),
            bytes_of("0000 2000000000000000 04 0700000000000000 0000000000000000 00"));
}

TEST_F(Encoding, TranslatesObjectsAddressesAndHandles) {
  const UINT values[4] = {1, 2, 3, 4};
  const auto& clear = translated(list::ClearUnorderedAccessViewUint{{1}, {2}, object(3), values});
  EXPECT_EQ(clear.ViewGPUHandleInCurrentHeap.ptr, 0x30001u);
  EXPECT_EQ(clear.ViewCPUHandle.ptr, 0x400002u);
  EXPECT_EQ(clear.pResource, object(0x103));
  EXPECT_EQ(clear.Values[3], 4u);

  const D3D12_VERTEX_BUFFER_VIEW views[] = {{5, 64, 16}, {0, 0, 0}};
  const auto& vertices = translated(list::IASetVertexBuffers{0, 2, views});
  EXPECT_EQ(vertices.pViews[0].BufferLocation, 0x2005u);
  EXPECT_EQ(vertices.pViews[1].BufferLocation, 0u);

  const D3D12_RAYTRACING_ACCELERATION_STRUCTURE_POSTBUILD_INFO_DESC info{};
  const D3D12_GPU_VIRTUAL_ADDRESS sources[] = {6};
  EXPECT_EQ(translated(list::EmitRaytracingAccelerationStructurePostbuildInfo{&info, 1, sources})
                .pSourceAccelerationStructureData[0],
            0x2006u);

  const auto& copy = translated(list::CopyBufferRegion{object(1), 7, nullptr, 8, 9});
  EXPECT_EQ(copy.DstOffset, 7u);
  EXPECT_EQ(copy.pSrcBuffer, nullptr);
}

TEST_F(Encoding, TranslatesNothingInAView) {
  const View& view =
      translated(View{{1}, {.kind = DescriptorKind::Cbv, .has_desc = true, .cbv = {2, 256}}});
  EXPECT_EQ(view.handle.ptr, 1u);
  EXPECT_EQ(view.descriptor.cbv.BufferLocation, 2u);
}

TEST_F(Encoding, KeepsAShaderAsItsHashAndDropsACachedPipeline) {
  D3D12_COMPUTE_PIPELINE_STATE_DESC desc{object<ID3D12RootSignature>(1), shader()};
  const Bytes uncached = encoded(device::CreateComputePipelineState{&desc});
  desc.CachedPSO = {"driver", 6};
  EXPECT_EQ(encoded(device::CreateComputePipelineState{&desc}), uncached);
  EXPECT_NE(arguments_json(uncached).find(to_hex(hash_bytes(shifter_.code))), std::string::npos);

  const PipelineParts parts = pipeline_parts(decoded(uncached));
  EXPECT_EQ(parts.root_signature, object<ID3D12RootSignature>(0x101));
  ASSERT_EQ(parts.shaders.size(), 1u);
  EXPECT_EQ(parts.shaders[0].pShaderBytecode, shifter_.code.data());
  EXPECT_FALSE(parts.streams_output);
}

template <class T>
struct alignas(void*) Subobject {
  D3D12_PIPELINE_STATE_SUBOBJECT_TYPE type;
  T payload;
};

TEST_F(Encoding, RebuildsAPipelineStream) {
  const D3D12_SO_DECLARATION_ENTRY entry{.SemanticName = "POSITION"};
  struct Stream {
    Subobject<DXGI_SAMPLE_DESC> samples;
    Subobject<ID3D12RootSignature*> root;
    Subobject<D3D12_SHADER_BYTECODE> vertex;
    Subobject<D3D12_STREAM_OUTPUT_DESC> output;
  } stream{{D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_SAMPLE_DESC, {4, 1}},
           {D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_ROOT_SIGNATURE, object<ID3D12RootSignature>(1)},
           {D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_VS, shader()},
           {D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_STREAM_OUTPUT, {&entry, 1}}};
  D3D12_PIPELINE_STATE_STREAM_DESC desc{sizeof stream, &stream};

  const Call call = decoded(encoded(device::CreatePipelineState{&desc}));
  const auto& rebuilt = *call.as<device::CreatePipelineState>()->pDesc;
  ASSERT_EQ(rebuilt.SizeInBytes, sizeof stream);
  const auto& copy = *static_cast<const Stream*>(rebuilt.pPipelineStateSubobjectStream);
  EXPECT_EQ(copy.samples.payload.Count, 4u);
  EXPECT_STREQ(copy.output.payload.pSODeclaration->SemanticName, "POSITION");
  const PipelineParts parts = pipeline_parts(call);
  EXPECT_EQ(parts.root_signature, object<ID3D12RootSignature>(0x101));
  EXPECT_EQ(parts.shaders.size(), 1u);
  EXPECT_TRUE(parts.streams_output);

  --desc.SizeInBytes;
  EXPECT_EQ(split_stream(desc).size(), 3u);
  stream.root.type = D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_MAX_VALID;
  EXPECT_EQ(split_stream(desc).size(), 2u);
}

TEST_F(Encoding, KeepsTheLinksInAStateObject) {
  D3D12_STATE_SUBOBJECT parts[2];
  const D3D12_SUBOBJECT_TO_EXPORTS_ASSOCIATION association{&parts[1]};
  const D3D12_LOCAL_ROOT_SIGNATURE local{object<ID3D12RootSignature>(1)};
  parts[0] = {D3D12_STATE_SUBOBJECT_TYPE_SUBOBJECT_TO_EXPORTS_ASSOCIATION, &association};
  parts[1] = {D3D12_STATE_SUBOBJECT_TYPE_LOCAL_ROOT_SIGNATURE, &local};
  const D3D12_STATE_OBJECT_DESC desc{D3D12_STATE_OBJECT_TYPE_COLLECTION, 2, parts};

  const auto* copies = translated(device::CreateStateObject{&desc}).pDesc->pSubobjects;
  EXPECT_EQ(static_cast<decltype(&association)>(copies[0].pDesc)->pSubobjectToAssociate,
            &copies[1]);
  EXPECT_EQ(static_cast<decltype(&local)>(copies[1].pDesc)->pLocalRootSignature,
            object<ID3D12RootSignature>(0x101));
}

TEST_F(Encoding, RefusesWhatAReaderWouldOverrun) {
  EXPECT_THROW(translated(list::ResourceBarrier{1, nullptr}), Error);
  const D3D12_CPU_DESCRIPTOR_HANDLE first{1};
  EXPECT_THROW(translated(list::OMSetRenderTargets{2, &first, TRUE}), Error);
  EXPECT_THROW(decoded(bytes_of("1200 ffffffff 01 00000000")), Error);
  EXPECT_THROW(decoded(bytes_of("ffff")), Error);
}

TEST_F(Encoding, PacksOnlyWhatADescriptorSelects) {
  Descriptor depth{.kind = DescriptorKind::Dsv, .has_desc = true, .resource = ObjectId{7}};
  depth.dsv = {DXGI_FORMAT_D32_FLOAT, D3D12_DSV_DIMENSION_TEXTURE2D};
  depth.dsv.Texture2DArray = {3, 98, 99};
  const Bytes bytes = packed(depth);
  EXPECT_EQ(bytes, bytes_of("05 0700000000000000 0000000000000000 01"
                            "28000000 03000000 00000000 03000000"));
  EXPECT_EQ(unpacked<Descriptor>(bytes).dsv.Texture2D.MipSlice, 3u);
  EXPECT_EQ(packed(Descriptor{}), bytes_of("00"));
  EXPECT_THROW(unpacked<Descriptor>(bytes_of("08")), Error);
}

TEST(ArgumentsJson, PrintsEachKindOfValue) {
  const auto json = [](const auto& call) { return arguments_json(encoded(call)); };
  using Float = std::numeric_limits<float>;
  const float colour[] = {0.1f, Float::quiet_NaN(), -Float::infinity(), 1};
  EXPECT_EQ(json(list::ClearRenderTargetView{{0x20}, colour}),
            R"({"RenderTargetView":"0x20","ColorRGBA":[0.1,"NaN","-Infinity",1],)"
            R"("NumRects":0,"pRects":null})");
  EXPECT_EQ(json(list::SetPredication{object(7), 8, D3D12_PREDICATION_OP_EQUAL_ZERO}),
            R"({"pBuffer":7,"AlignedBufferOffset":8,)"
            R"("Operation":"D3D12_PREDICATION_OP_EQUAL_ZERO"})");
  EXPECT_EQ(json(queue::SetMarker{1, "A\xff", 2}), R"({"Metadata":1,"Size":2,"pData":"41ff"})");
  const UINT constants[] = {5, 6};
  EXPECT_EQ(json(list::SetComputeRoot32BitConstants{1, 2, constants, 0}),
            R"({"RootParameterIndex":1,"Num32BitValuesToSet":2,)"
            R"("DestOffsetIn32BitValues":0,"pSrcData":[5,6]})");
  EXPECT_EQ(json(list::EndEvent{}), "{}");
}

TEST(EnumText, NamesValuesAndFlags) {
  EXPECT_EQ(enum_text(D3D12_HEAP_TYPE_UPLOAD), "D3D12_HEAP_TYPE_UPLOAD");
  EXPECT_EQ(enum_text(D3D12_COMMAND_LIST_TYPE_NONE), "D3D12_COMMAND_LIST_TYPE_NONE");
  EXPECT_EQ(enum_text(D3D12_RESOURCE_STATE_PRESENT), "D3D12_RESOURCE_STATE_COMMON");
  EXPECT_EQ(enum_text(D3D12_RESOURCE_STATE_GENERIC_READ), "D3D12_RESOURCE_STATE_GENERIC_READ");
  EXPECT_EQ(enum_text(D3D12_RESOURCE_STATE_DEPTH_READ | D3D12_RESOURCE_STATE_COPY_SOURCE),
            "D3D12_RESOURCE_STATE_DEPTH_READ | D3D12_RESOURCE_STATE_COPY_SOURCE");
  EXPECT_EQ(enum_text(D3D12_HEAP_FLAGS(3)), "D3D12_HEAP_FLAG_SHARED | 0x2");
  EXPECT_EQ(enum_text(D3D12_HEAP_TYPE(7)), "7");
}

}  // namespace
}  // namespace fp::api
