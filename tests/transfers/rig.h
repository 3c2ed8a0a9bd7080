// A real device, and submissions on it that use Transfers.
#pragma once

#include <random>

#include "base/error.h"
#include "d3d12/interpret/subresources.h"
#include "d3d12/player/transfers.h"

namespace fp {

// Thrown when the runtime lacks what a case needs.
struct Skip {
  std::string reason;
};

void expect(bool holds, std::string_view what);
void expect_bytes(ByteView found, ByteView wanted, std::string_view what);
Bytes random_bytes(std::mt19937& random, uint64_t size);

// A resource, whose subresources are all in one state.
struct Subject {
  Owned<ID3D12Resource> resource;
  D3D12_RESOURCE_DESC desc{};
  D3D12_RESOURCE_STATES state = D3D12_RESOURCE_STATE_COMMON;

  Region whole(uint32_t subresource = 0) const {
    return whole_subresource(ObjectId::None, desc, subresource);
  }
  uint64_t size(const Region& region) const { return shape_of(desc, region).bytes(); }
};

bool is_depth(DXGI_FORMAT format);

// With the flags that its format and samples call for.
D3D12_RESOURCE_DESC texture_2d(DXGI_FORMAT format, uint32_t width, uint32_t height,
                               uint32_t samples = 1);

struct Rig {
  explicit Rig(ID3D12Device* device, uint64_t budget = 64 * kMiB)
      : gpu(device, hidden), tools(gpu, budget) {}

  // These throw Skip.
  void need(DXGI_FORMAT format, D3D12_FORMAT_SUPPORT1 support, std::string_view what) const;
  void need_samples(DXGI_FORMAT format, uint32_t samples) const;

  Subject texture(const D3D12_RESOURCE_DESC& desc) const;
  Subject buffer(uint64_t size) const;

  HiddenReferences hidden = 0;
  Gpu gpu;
  TransferTools tools;
};

class Submission {
 public:
  explicit Submission(Rig& rig, D3D12_COMMAND_LIST_TYPE type = D3D12_COMMAND_LIST_TYPE_DIRECT,
                      uint64_t readback_bytes = 0);

  ID3D12GraphicsCommandList* list() const { return own_.list.get(); }
  void move(Subject& subject, D3D12_RESOURCE_STATES state) const;
  void write(Subject& subject, const Region& region, ByteView bytes);
  size_t read(Subject& subject, const Region& region);
  // Reads the region, and has run() check it.
  void expect(Subject& subject, const Region& region, Bytes wanted);

  // Submits, waits, and checks what is expected.
  void run();

 private:
  struct Expectation {
    size_t read;
    Bytes wanted;
    std::string what;
  };

  Rig& rig_;
  D3D12_COMMAND_LIST_TYPE type_;
  OwnList own_;
  Transfers transfers_;
  std::vector<Expectation> expectations_;
};

}  // namespace fp
