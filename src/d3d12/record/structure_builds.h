// Keeps what each acceleration structure was built from, whether or not a capture runs: a driver's
// structure means nothing to another, and the program may free its inputs at once.
#pragma once

#include <future>

#include "d3d12/interpret/call_records.h"
#include "d3d12/interpret/resource_states.h"
#include "d3d12/record/live_objects.h"

namespace fp::record {

struct StructureBuild {
  struct Piece {
    uint64_t address = 0;
    std::shared_future<KeptBytes> bytes;
  };

  Bytes call;  // Encoded.
  std::vector<Piece> pieces;
  std::string lost;  // Why it cannot be built again, or empty.
};

// Serves one submission, and is shown each of its calls, interpreted with its own copies of the
// buffers.
class BuildKeeper : public Objects {
 public:
  // Numbers a copy that is about to go on a list, and promises its bytes.
  using Keep = std::function<std::shared_future<KeptBytes>(Copy&)>;

  BuildKeeper(Object& device, LiveObjects& live, D3D12_COMMAND_LIST_TYPE type, Keep keep)
      : device_(device),
        live_(live),
        type_(type),
        keep_(std::move(keep)),
        states_(*this, type, true) {}

  // The copies to make before the call. Nothing can be put into a list that runs `as_is`.
  std::vector<Copy> see(const Action& action, bool as_is);
  // Once all is submitted. Only an array of pointers needs `read`, which waits for the GPU.
  void finish(const ReadBytes& read);

 private:
  struct Made {
    uint64_t address = 0;
    uint64_t size = 1;
    std::shared_ptr<const StructureBuild> build;
  };
  struct PointerArray {
    std::shared_ptr<StructureBuild> build;
    BuildInputs inputs;
    size_t changes = 0;  // So many came before it.
  };

  TrackedResource* resource(ObjectId id) override;

  void add_build(const BuildDesc& desc, bool as_is, std::vector<Copy>& copies);
  void add_piece(Range range, StructureBuild& build, std::vector<Copy>& copies);
  void follow_pointers(const PointerArray& array, const ReadBytes& read);
  std::shared_ptr<const StructureBuild> build_at(uint64_t address) const;

  Object& device_;
  LiveObjects& live_;
  D3D12_COMMAND_LIST_TYPE type_;
  Keep keep_;
  std::map<ObjectId, TrackedResource> buffers_;  // Each starts a submission in COMMON.
  StateTracker states_;
  std::map<ObjectId, std::map<Region, std::shared_future<KeptBytes>>> unchanged_;
  std::vector<Made> made_;
  std::vector<PointerArray> arrays_;
};

}  // namespace fp::record
