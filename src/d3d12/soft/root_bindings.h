// Follows a shader's registers through the root signature to views.
#pragma once

#include <list>
#include "d3d12/interpret/action.h"
#include "d3d12/soft/views.h"

namespace fp::soft {

// By heap, slot, and whether it fetches its texels late.
using KnownViews = std::map<std::tuple<ObjectId, uint64_t, bool>, cpu::View>;

// Serves one call. Its arguments must outlive it.
class RootBindings : public cpu::Bindings {
 public:
  RootBindings(const Action& action, Views& views, KnownViews& known)
      : action_(action), views_(views), known_(known) {}

  const cpu::View& view(Stage stage, const ir::Resource& declared, uint32_t index) override;

  // For a call of which only a few pixels or threads run.
  std::optional<Stage> lazy_stage;

 private:
  const cpu::View& through_root(const RootSignature& signature, Stage stage,
                                const ir::Resource& declared, uint32_t index);
  const cpu::View& from_argument(uint32_t number, const RootParameter& parameter);
  const cpu::View& in_slot(Stage stage, const ir::Resource& declared,
                           const DescriptorHeapInfo* heap, std::optional<uint64_t> slot);
  const cpu::View& kept(cpu::View view) { return own_.emplace_back(std::move(view)); }

  const Action& action_;
  Views& views_;
  KnownViews& known_;
  std::mutex mutex_;
  std::list<cpu::View> own_;
  std::list<std::vector<uint32_t>> constants_;
};

}  // namespace fp::soft
