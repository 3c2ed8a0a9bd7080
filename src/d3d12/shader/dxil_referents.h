// Which UAVs each handle of a DXIL module can stand for, and which memory each pointer.
#pragma once

#include <set>

#include "d3d12/shader/dxil_code.h"
#include "d3d12/shader/dxil_metadata.h"
#include "d3d12/shader/order_flow.h"

namespace fp::dxil {

class Referents {
 public:
  using Places = std::set<OrderFlow::Place>;

  // Also gives the bindings their strides. Throws an Error for bad input.
  Referents(const Code& code, const DxilMetadata& metadata, std::vector<ShaderBinding>& bindings);

  // Of the kinds Uav and Memory. None for a number, a handle of something else, an argument, or a
  // handle that was kept in memory.
  const Places& of(ValueId value) const;

  // Whether its result can stand for the UAVs that its operands stand for.
  static bool passes_on(const Instruction& instruction);

 private:
  void read_declarations(const Code& code, const DxilMetadata& metadata,
                         std::vector<ShaderBinding>& bindings);
  void add_start(const Code& code, const Instruction& instruction);
  void add(ValueId value, const Places& places);
  void spread(const Code& code);

  OrderFlow::Place heap_;
  std::map<uint32_t, Places> by_id_;
  std::map<std::pair<uint32_t, uint32_t>, Places> by_register_;  // By space and first register.
  std::map<ValueId, Places> places_;
  std::vector<std::pair<ValueId, OrderFlow::Place>> pending_;
};

}  // namespace fp::dxil
