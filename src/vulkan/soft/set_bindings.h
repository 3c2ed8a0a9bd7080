// Follows a shader's resources through descriptor sets, push constants and addresses to views.
#pragma once

#include <list>
#include "vulkan/soft/machine.h"

namespace fp::vk::soft {

// Serves one call. Its arguments must outlive it.
class SetBindings : public cpu::Bindings {
 public:
  SetBindings(Machine& machine, const Action& action, const redo::Work& work, uint32_t draw_index)
      : machine_(machine), action_(action), work_(work), draw_index_(draw_index) {}

  const cpu::View& view(Stage stage, const ir::Resource& declared, uint32_t index) override;

 private:
  // From an address on, up to the next. It has no buffer in a gap.
  struct AddressRun {
    uint64_t address = 0;
    Object* buffer = nullptr;
  };

  cpu::View make(Stage stage, const ir::Resource& declared, uint32_t index);
  cpu::View in_set(Stage stage, const ir::Resource& declared, uint32_t element);
  cpu::View of_buffer(Access access, const ir::Resource& declared);
  cpu::View pushed(Stage stage);
  cpu::View call_constants(Stage stage);
  cpu::View address_table();
  cpu::View at_address(uint32_t entry);
  const std::vector<AddressRun>& address_runs();
  // Of a copy of them, in whole words.
  cpu::View kept(ByteView bytes);

  Machine& machine_;
  const Action& action_;
  const redo::Work& work_;
  uint32_t draw_index_;
  std::mutex mutex_;
  std::map<std::tuple<Stage, const ir::Resource*, uint32_t>, cpu::View> known_;
  std::list<Bytes> kept_;
  std::vector<AddressRun> address_runs_;
};

}  // namespace fp::vk::soft
