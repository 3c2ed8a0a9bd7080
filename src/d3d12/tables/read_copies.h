// The bytes that calls read from buffers: their records, and their input checkpoints.
#pragma once

#include <map>
#include <set>

#include "d3d12/interpret/call_records.h"
#include "d3d12/plan/steps.h"
#include "store/frame_writer.h"

namespace fp {

class ReadCopies {
 public:
  ReadCopies(FrameWriter& file, Objects& objects) : file_(file), objects_(objects) {}

  // As soon as the spool gives it, which may be after the submission that it belongs to.
  void see(const steps::Data& data);

  // Chooses the plan that `reader` is about. It waits until all its data has been seen.
  void use(const Plan& plan);
  bool waits() const { return !awaited_.empty(); }

  ReadBytes reader(uint32_t call);

 private:
  using Key = std::pair<bool, uint64_t>;  // As in a Data record.

  std::expected<Bytes, std::string> read(uint32_t call, uint64_t address, uint64_t size);

  FrameWriter& file_;
  Objects& objects_;
  std::map<Key, std::optional<Hash>> seen_;  // Empty for a copy that failed.
  std::set<Key> awaited_;
  std::multimap<uint32_t, std::pair<Key, Region>> by_call_;
  std::map<Hash, std::optional<Bytes>> loaded_;  // For one call.
};

}  // namespace fp
