// Describes resources and plans as rows.
#pragma once

#include "d3d12/interpret/objects.h"
#include "d3d12/plan/plan.h"
#include "seal/copy_tables.h"

namespace fp {

class PlanRows {
 public:
  PlanRows(FrameWriter& file, CopyTables& tables) : file_(file), tables_(tables) {}

  void add(const ResourceInfo& resource);
  // `places` has one entry for each of the plan's calls.
  void add(const Plan& plan, std::span<const EventPlace> places);

 private:
  const D3D12_RESOURCE_DESC& desc_of(const Region& region) const;
  CopyRow row_of(const Copy& copy) const;

  FrameWriter& file_;
  CopyTables& tables_;
  std::map<ObjectId, D3D12_RESOURCE_DESC> resources_;
};

std::string_view queue_type_name(D3D12_COMMAND_LIST_TYPE type);

}  // namespace fp
