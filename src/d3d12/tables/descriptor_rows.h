// Describes descriptor heaps, their slots and root signatures, and what the addresses and handles
// in a call stand for.
#pragma once

#include "d3d12/interpret/action.h"
#include "d3d12/plan/steps.h"
#include "seal/descriptor_tables.h"

namespace fp {

// It must be the translator with which the calls are interpreted.
class DescriptorRows : public api::Translator {
 public:
  DescriptorRows(FrameWriter& file, Objects& objects);

  void add(const steps::DescriptorHeap& heap);
  void add(const steps::Descriptors& descriptors, int64_t event);
  void add_root_signature(ObjectId id);
  void add(int64_t event, const Action& action);

  uint64_t address(uint64_t address) override { return addresses_.emplace_back(address); }
  uint64_t gpu_handle(uint64_t handle) override { return gpu_handles_.emplace_back(handle); }
  uint64_t cpu_handle(uint64_t handle) override { return cpu_handles_.emplace_back(handle); }

 private:
  FrameWriter& file_;
  Objects& objects_;
  DescriptorTables tables_;
  std::vector<uint64_t> addresses_, gpu_handles_, cpu_handles_;
};

}  // namespace fp
