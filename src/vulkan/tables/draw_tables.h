// Fills the tables about what calls do: draws, bindings, uses and barriers.
#pragma once

#include "vulkan/tables/binding_tables.h"

namespace fp::vk {

class DrawTables {
 public:
  using CheckpointBytes = std::function<std::optional<Bytes>(uint64_t copy)>;

  DrawTables(FrameWriter& file, Objects& objects) : file_(file), bindings_(file, objects) {}

  void add(const step::Descriptors& changes, int64_t event) { bindings_.add(changes, event); }
  // The plan must last until the next.
  void start_submission(const Plan& plan, int64_t first_pass, CheckpointBytes bytes);
  void add(int64_t event, const Action& action);

 private:
  void add_use(int64_t event, std::string_view kind, const Access& access);
  void add_uses(int64_t event, const Action& action);
  void add_barrier(int64_t event, const Barrier& barrier);
  void add_draw(int64_t event, const Action& action);
  // Empty if its records were not captured.
  std::optional<std::vector<DrawCounts>> commands_of(const Action& action) const;
  int64_t state_id(const ListState& state);

  FrameWriter& file_;
  BindingTables bindings_;
  const Plan* plan_ = nullptr;
  std::multimap<uint32_t, const Copy*> inputs_;  // By the call that reads them.
  int64_t first_pass_ = 0;
  CheckpointBytes bytes_;
  std::optional<int64_t> state_;  // While it holds.
  std::map<std::pair<std::string, std::string>, int64_t> states_;
};

}  // namespace fp::vk
