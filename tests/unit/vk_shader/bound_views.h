// Gives a shader the test's own arrays, by the conventions of read_module.h.
#pragma once

#include "cpu/groups.h"
#include "modules.h"
#include "vulkan/shader/read_module.h"

namespace fp::vk {

class BoundViews : public cpu::Bindings {
 public:
  template <class Array>
  cpu::View& bind(uint32_t set, uint32_t binding, Array& array, uint32_t element = 0) {
    return views_[{set, binding, element}] = {.bytes = reinterpret_cast<uint8_t*>(std::data(array)),
                                              .size = bytes_in(array).size()};
  }

  // Its layers have 4 by 4 texels.
  template <class Array>
  cpu::View& bind_image(uint32_t binding, Array& array, DXGI_FORMAT format) {
    cpu::View& view = bind(0, binding, array);
    view.codec = cpu::Codec::of(format);
    const uint64_t row = 4 * view.codec->bytes;
    for (uint64_t first = 0; first < view.size; first += 4 * row)
      view.levels.push_back(
          {.bytes = view.bytes + first, .width = 4, .height = 4, .row_bytes = row});
    view.layers = view.levels.size();
    view.mips = view.samples = 1;
    return view;
  }

  cpu::Sampler& sampler(uint32_t binding) { return views_[{0, binding, 0}].sampler; }

  void dispatch(ByteView module, const Specialisation& specialisation = {}, uint32_t groups = 1) {
    cpu::Workers workers;
    cpu::dispatch(cpu::Shader(read_module(module, specialisation), {}), {.bindings = this},
                  {groups, 1, 1}, workers);
  }

 private:
  const cpu::View& view(Stage, const ir::Resource& declared, uint32_t index) override {
    return views_.at({declared.space, declared.first, index - declared.first});
  }

  std::map<std::array<uint32_t, 3>, cpu::View> views_;
};

}  // namespace fp::vk
