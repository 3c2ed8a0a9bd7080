// Buffers, the budget, refusals, and the objects that transfers make.
#include <cstring>

#include "capture/bulk.h"
#include "cases.h"
#include "d3d12/player/multisample_pipelines.h"

namespace fp {
namespace {

constexpr uint64_t kKiB = 1024;

Bytes part(const Bytes& bytes, const Region& region) {
  const ByteView range = ByteView(bytes).subspan(region.first, region.count);
  return {range.begin(), range.end()};
}

Bytes fill_buffer(Submission& submission, Subject& buffer) {
  std::mt19937 random(buffer.desc.Width);
  Bytes bytes = random_bytes(random, buffer.desc.Width);
  submission.write(buffer, buffer.whole(), bytes);
  return bytes;
}

void expect_refusal(std::string_view cause, auto attempt) {
  std::string message = "nothing";
  try {
    attempt();
  } catch (const Error& error) {
    message = error.what();
  }
  expect(message.contains(cause), text("the error says '{}', but it said {}", cause, message));
}

uint32_t references(ID3D12Device* device) {
  device->AddRef();
  return device->Release();
}

}  // namespace

void buffer_ranges(Rig& rig, DXGI_FORMAT /*format*/) {
  for (const auto queue : {D3D12_COMMAND_LIST_TYPE_DIRECT, D3D12_COMMAND_LIST_TYPE_COMPUTE,
                           D3D12_COMMAND_LIST_TYPE_COPY}) {
    Subject buffer = rig.buffer(1001);
    Submission submission(rig, queue);
    Bytes wanted = fill_buffer(submission, buffer);
    const Region last{.first = 1000, .count = 1};
    submission.expect(buffer, last, part(wanted, last));
    const Bytes patch{1, 2, 3};
    submission.write(buffer, {.first = 77, .count = patch.size()}, patch);
    std::memcpy(&wanted[77], patch.data(), patch.size());
    submission.expect(buffer, buffer.whole(), wanted);
    submission.run();
  }
}

void many_small_reads(Rig& rig, DXGI_FORMAT /*format*/) {
  constexpr uint64_t kReads = 15000;
  Subject buffer = rig.buffer(kReads + 100);
  Submission submission(rig, D3D12_COMMAND_LIST_TYPE_DIRECT,
                        kReads * staging_bytes(buffer.desc, {.count = 100}));
  const Bytes bytes = fill_buffer(submission, buffer);
  const uint32_t objects = rig.hidden;
  for (Region region{.count = 100}; region.first < kReads; ++region.first) {
    submission.expect(buffer, region, part(bytes, region));
  }
  expect(rig.hidden <= objects + 1, "all the reads share one buffer");
  submission.run();
}

void budget_holds(Rig& shared, DXGI_FORMAT /*format*/) {
  constexpr uint64_t kBudget = 256 * kKiB;
  Rig rig(shared.gpu.device(), kBudget);
  Subject buffer = rig.buffer(3 * kBudget);
  Submission setup(rig);
  const Bytes bytes = fill_buffer(setup, buffer);
  setup.run();

  // Each round has two submissions out at once, which fill the budget between them.
  std::mt19937 random(6);
  const auto read_pieces = [&](Submission& submission, uint64_t left) {
    buffer.state = D3D12_RESOURCE_STATE_COMMON;
    while (left > 0) {
      const Region region{.first = random() % kBudget, .count = 1 + random() % left};
      submission.expect(buffer, region, part(bytes, region));
      left -= staging_bytes(buffer.desc, region);
    }
    submission.run();
  };
  for (int round = 0; round < 12; ++round) {
    const uint64_t share = (1 + random() % 255) * kKiB;
    Submission first(rig, D3D12_COMMAND_LIST_TYPE_DIRECT, share);
    read_pieces(first, share);
    const uint64_t rest = kBudget - rig.tools.readback().in_use();
    expect(rest == kBudget - share || (rest >= kBudget / 2 && rest < kBudget - share),
           "a block has spare bytes only while half of the budget is free");
    Submission second(rig, D3D12_COMMAND_LIST_TYPE_DIRECT, rest);
    read_pieces(second, rest);
  }
  expect(rig.tools.readback().peak() == kBudget, "the peak is the budget");
  expect(rig.tools.readback().in_use() == 0, "every block came back");

  Submission oversized(rig, D3D12_COMMAND_LIST_TYPE_DIRECT, buffer.desc.Width);
  buffer.state = D3D12_RESOURCE_STATE_COMMON;
  oversized.expect(buffer, buffer.whole(), bytes);
  oversized.run();
  expect(rig.tools.readback().peak() == buffer.desc.Width, "a larger region is held alone");
}

void pool_reuse(Rig& rig, DXGI_FORMAT /*format*/) {
  const uint32_t objects = rig.hidden;
  StagingPool pool(rig.gpu, D3D12_HEAP_TYPE_READBACK, 1000 * kKiB);
  using enum StagingPool::Fit;
  const Owned<ID3D12Resource> first = pool.take(300 * kKiB, Exact)->buffer;
  expect(pool.take(300 * kKiB, Exact)->buffer == first, "a block of the size is reused");
  expect(pool.take(200 * kKiB, Loose)->buffer == first, "a larger block is reused");
  {
    const auto exact = pool.take(290 * kKiB, Exact);
    expect(exact->size == 290 * kKiB, "an exact block is no larger");
    expect(pool.in_use() == 290 * kKiB && pool.peak() == 590 * kKiB,
           "idle blocks count to the peak");
    expect(pool.take(250 * kKiB, Loose)->size == 250 * kKiB,
           "spare bytes leave half of the budget");
    expect(pool.take(710 * kKiB, Loose)->size == 710 * kKiB && pool.peak() == 1000 * kKiB,
           "idle blocks are freed to make room");
  }
  expect(pool.take(2000 * kKiB, Loose)->size == 2000 * kKiB, "a block may exceed the budget");
  expect(rig.hidden == objects + 1, "such a block is not kept");

  StagingPool large(rig.gpu, D3D12_HEAP_TYPE_READBACK, 1024 * kMiB);
  for (uint64_t size = 10 * kMiB; size <= kBulkBatch; size += kMiB) {
    StagedRows rows{.layer_pitch = size};
    StagingArena(large, size).place(rows);
  }
  expect(large.peak() == kBulkBatch, "batches of all sizes share one block");
}

void refusals(Rig& rig, DXGI_FORMAT /*format*/) {
  Subject buffer = rig.buffer(16);
  Subject colour = rig.texture(texture_2d(DXGI_FORMAT_R8_UNORM, 1, 1, 4));
  Subject depth = rig.texture(texture_2d(DXGI_FORMAT_D32_FLOAT, 1, 1, 4));

  Submission direct(rig);
  expect_refusal("out of 16", [&] { direct.read(buffer, {.first = 9, .count = 8}); });
  expect_refusal("out of 16", [&] { direct.read(buffer, {.first = 9, .count = UINT64_MAX}); });
  expect_refusal("out of 16", [&] { direct.read(buffer, {.count = 0}); });
  expect_refusal("has only 1", [&] { direct.read(colour, {.subresource = 1}); });
  expect_refusal("3 bytes cannot fill", [&] { direct.write(buffer, buffer.whole(), Bytes(3)); });
  for (const uint32_t bits : {0x80000000, 0x00000001U, 0x3f800001U, 0x7fc00000U}) {
    const uint32_t samples[] = {0, 0, 0, bits};
    expect_refusal(text("{:#010x}", bits), [&] {
      direct.write(depth, depth.whole(), view_bytes(samples, sizeof samples));
    });
  }
  direct.expect(buffer, buffer.whole(), fill_buffer(direct, buffer));
  direct.run();

  Submission compute(rig, D3D12_COMMAND_LIST_TYPE_COMPUTE);
  expect_refusal("direct queue", [&] { compute.write(colour, colour.whole(), Bytes(4)); });
  expect_refusal("direct queue", [&] { compute.read(depth, depth.whole()); });
  Submission copy(rig, D3D12_COMMAND_LIST_TYPE_COPY);
  expect_refusal("direct or compute queue", [&] { copy.read(colour, colour.whole()); });
}

void counted_objects(Rig& shared, DXGI_FORMAT /*format*/) {
  ID3D12Device* const device = shared.gpu.device();
  const uint32_t before = references(device);
  {
    Rig rig(device);
    Subject depth = rig.texture(texture_2d(DXGI_FORMAT_D24_UNORM_S8_UINT, 1, 1, 4));
    Submission submission(rig);
    submission.write(depth, depth.whole(), Bytes(16));
    submission.read(depth, depth.whole());
    expect(rig.hidden > 0 && references(device) == before + rig.hidden,
           "each reference on the device is counted");
  }
  expect(references(device) == before, "nothing is left behind");
}

void fence_waits(Rig& rig, DXGI_FORMAT /*format*/) {
  using namespace std::chrono_literals;
  Com<ID3D12Fence> fence;
  check(rig.gpu.device()->CreateFence(1, D3D12_FENCE_FLAG_NONE, fence.iid(), fence.out()),
        "making a fence");
  expect(wait_for_fence(fence.get(), 1, 0ms), "a value that is reached needs no time");
  expect(!wait_for_fence(fence.get(), 2, 5ms), "the time runs out");
  check(fence->Signal(2), "signalling");
  expect(!wait_for_fence(fence.get(), 3, 5ms),
         "an earlier wait's signal is not taken for this one");
  expect(wait_for_fence(fence.get(), 2, std::chrono::milliseconds::max()), "the value is reached");
}

void root_signature_bytes(Rig& /*rig*/, DXGI_FORMAT /*format*/) {
  const D3D12_DESCRIPTOR_RANGE twin{D3D12_DESCRIPTOR_RANGE_TYPE_SRV, 1};
  D3D12_ROOT_PARAMETER parameters[4]{};
  parameters[kOwnConstants] = {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS,
                               .Constants = {.Num32BitValues = kOwnConstantCount}};
  parameters[kOwnTexture] = {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE,
                             .DescriptorTable = {1, &twin}};
  parameters[kOwnSource] = {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_SRV,
                            .Descriptor = {.ShaderRegister = 1}};
  parameters[kOwnOutput] = {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_UAV};
  const D3D12_ROOT_SIGNATURE_DESC desc{std::size(parameters), parameters};
  Com<ID3DBlob> blob;
  check(D3D12SerializeRootSignature(&desc, D3D_ROOT_SIGNATURE_VERSION_1_0,
                                    reinterpret_cast<ID3DBlob**>(blob.out()), nullptr),
        "serializing a root signature");
  const auto* words = static_cast<const uint32_t*>(blob->GetBufferPointer());
  expect_bytes(serialized_own_root_signature(), view_bytes(words, blob->GetBufferSize()),
               text("the root signature with the checksum {:#010x}, {:#010x}, {:#010x}, {:#010x}",
                    words[1], words[2], words[3], words[4]));
}

}  // namespace fp
