// Work with atomics, in whose captures tests/system/test_orders.py changes constants.
#include "kit.h"
#include "shaders/order.h"

namespace scenes {
namespace {

constexpr uint32_t kExactValue = 0x1badcafe;
constexpr uint32_t kOrderWord = 0x0dde0000;

struct Log {
  explicit Log(Kit& kit)
      : tickets(kit.buffer("tickets")), entries(kit.buffer("entries", Words(8))) {
    const D3D12_UNORDERED_ACCESS_VIEW_DESC view{.ViewDimension = D3D12_UAV_DIMENSION_BUFFER,
                                                .Buffer = {0, 4, 8}};
    kit.device->CreateUnorderedAccessView(entries.get(), nullptr, &view, kit.views.at(1).cpu);
  }

  void run(Kit& kit, Shader shader, uint32_t order_word) const {
    List& list = kit.list();
    list->SetComputeRootDescriptorTable(kUavTable, kit.views.at(0).gpu);
    list.dispatch(shader, tickets, kExactValue, order_word);
    kit.run(list);
  }

  Resource tickets, entries;
};

// With the seed 1 the shader is DXIL. With 2, the same records were there before in another order.
SCENE(log_by_tickets) {
  if (seed() == 1) kit.need_shader_model(D3D_SHADER_MODEL_6_0);
  const Log log(kit);
  const Shader shader =
      seed() == 1 ? Shader(shaders::order_log_four_dxil) : shaders::order_log_four;
  if (seed() == 2) log.run(kit, shader, 1);
  Kit::begin();
  log.run(kit, shader, kOrderWord);
  kit.end();
}

SCENE(pass_with_a_log) {
  const Log log(kit);
  const Target colour = kit.target("colour");
  Kit::begin();
  List& list = kit.list();
  list.bind(colour);
  list->SetGraphicsRootDescriptorTable(kUavTable, kit.views.at(0).gpu);
  list->SetGraphicsRootUnorderedAccessView(kWords, address(log.tickets));
  list.draw(kit.graphics(shaders::order_paint_and_log), kExactValue);
  kit.run(list);
  kit.end();
}

}  // namespace
}  // namespace scenes
