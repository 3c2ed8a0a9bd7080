// Hands each of Direct3D's steps to the tables that it fills.
#pragma once

#include "d3d12/tables/descriptor_rows.h"
#include "d3d12/tables/draw_tables.h"
#include "d3d12/tables/plan_rows.h"
#include "seal/step_tables.h"

namespace fp {

class AllTables : public StepTables {
 public:
  explicit AllTables(FrameWriter& file);

 private:
  void see(const steps::Data& data) override { read_.see(data); }
  bool waits() const override { return read_.waits(); }
  bool add_own(const StoredStep& step, bool may_wait) override;

  void take(const auto& body);
  void take(const steps::Shader& shader);
  void take(const steps::Resource& resource);
  void take(const steps::DescriptorHeap& heap);
  void take(const steps::Descriptors& descriptors);
  void take(const steps::Created& created);
  void take(const steps::Exported& exported);
  void take(const steps::OpenMarkers& open);
  void take(const steps::Messages& messages);

  void take(const steps::Contents& contents);
  void take(const steps::Structure& structure);
  void take(const steps::Submission& submission);
  void take(const steps::QueueCall& call);
  void take(const steps::Present& present);

  PlanRows plans_{file_, copies_};
  PipelineTables pipelines_;
  SealedObjects objects_;
  DescriptorRows descriptors_{file_, objects_};
  ReadCopies read_;
  DrawTables draws_;
  int64_t execute_ = 0;             // These two are of the latest submission.
  std::vector<EventPlace> places_;  // A View, which is no event, falls on the call before it.
};

}  // namespace fp
