// Draws with lowered shaders of each stage.
#include <numeric>

#include "bound_views.h"
#include "cpu/draw.h"
#include "spirv/corners.geom.h"
#include "spirv/covering.vert.h"
#include "spirv/patch.tesc.h"
#include "spirv/patch.tese.h"
#include "spirv/shaded.frag.h"
#include "spirv/sloped.frag.h"

namespace fp::vk {
namespace {

using Texel = std::array<float, 4>;

class Graphics : public testing::Test, protected BoundViews {
 protected:
  Graphics() {
    pipeline_.rasteriser.culling = cpu::Culling::None;
    add_stage(read_module(bytes_in(covering_vert), {}));
  }

  void add_stage(ir::Module module) {
    auto& place = pipeline_.shaders[std::to_underlying(module.stage)];
    place = std::make_shared<cpu::Shader>(std::move(module), Hash());
  }

  void draw() {
    cpu::Workers workers;
    cpu::draw(draw_, {.bindings = this}, workers);
  }

  cpu::Pipeline pipeline_;
  cpu::Draw draw_{.pipeline = &pipeline_,
                  .topology = cpu::Topology::Triangles,
                  .vertices = 3,
                  .instances = 1,
                  .first_vertex = 10,
                  .first_instance = 7,
                  .viewports = {{.width = 4, .height = 4}},
                  .scissors = {{.right = 4, .bottom = 4}}};
};

// The executor's y points up, so the first corner is at the bottom.
TEST_F(Graphics, BuiltInsAndLocationsHaveVulkansMeanings) {
  std::array<Texel, 16> places{}, inputs{};
  std::array<float, 16> before{};
  std::ranges::iota(before, 50);
  bind_image(0, before, DXGI_FORMAT_R32_FLOAT);
  draw_.targets = {&bind_image(1, places, DXGI_FORMAT_R32G32B32A32_FLOAT),
                   &bind_image(2, inputs, DXGI_FORMAT_R32G32B32A32_FLOAT)};
  add_stage(read_module(bytes_in(shaded_frag), {}));
  draw();
  EXPECT_EQ(places[4 + 2], (Texel{2.5, 1.5, 0.25, 0.5}));
  EXPECT_EQ(inputs[4 + 2], (Texel{0.625, 10, -0.25, 56}));
  EXPECT_EQ(places[4 + 3], Texel());
}

TEST_F(Graphics, InputsAreInterpolatedWhereTheShaderAsks) {
  std::array<Texel, 16> target{};
  std::array<float, 16> texels{};
  std::ranges::iota(texels, 0);
  bind_image(0, texels, DXGI_FORMAT_R32_FLOAT);
  draw_.targets = {&bind_image(1, target, DXGI_FORMAT_R32G32B32A32_FLOAT)};
  add_stage(read_module(bytes_in(sloped_frag), {}));
  draw();
  // At the pixel, uv is (0.625, 0.625), and it grows by a quarter with each pixel.
  EXPECT_THAT(target[4 + 2],
              testing::Pointwise(testing::FloatNear(1e-5), Texel{0.6875, 3, 10, 0.375}));
}

TEST_F(Graphics, AClipDistanceCutsThePrimitive) {
  std::array<Texel, 16> target{};
  std::array<float, 16> texels{};
  bind_image(0, texels, DXGI_FORMAT_R32_FLOAT);
  draw_.targets = {&bind_image(1, target, DXGI_FORMAT_R32G32B32A32_FLOAT)};
  add_stage(read_module(bytes_in(covering_vert), {{0, word_bytes(std::bit_cast<uint32_t>(0.5F))}}));
  add_stage(read_module(bytes_in(sloped_frag), {}));
  draw();
  EXPECT_FLOAT_EQ(target[1][3], 0.125);
  EXPECT_EQ(target[2], Texel());
}

class CornerLens : public cpu::Lens {
 public:
  bool handed_on(const cpu::Geometry& geometry) override {
    if (geometry.maker->stage != Stage::Geometry) return true;
    const uint32_t location = element_for(geometry.maker->outputs, ir::System::Position)->location;
    for (size_t point = 0; point < geometry.primitives(); ++point)
      std::memcpy(&corners.emplace_back(), geometry.corner(point, 0) + location, sizeof(Texel));
    return false;
  }

  std::vector<Texel> corners;
};

TEST_F(Graphics, PatchesGoThroughTessellationAndAGeometryShader) {
  ir::Module control = read_module(bytes_in(patch_tesc), {}),
             evaluation = read_module(bytes_in(patch_tese), {});
  ir::Module turned = control;
  join_tessellation(turned, evaluation, /*lower_left_origin=*/true);
  join_tessellation(control, evaluation, /*lower_left_origin=*/false);
  EXPECT_EQ(control.tessellated, ir::Tessellated::Clockwise);
  EXPECT_EQ(turned.tessellated, ir::Tessellated::Anticlockwise);
  add_stage(std::move(control));
  add_stage(std::move(evaluation));
  add_stage(read_module(bytes_in(corners_geom), {}));
  std::array call{CallConstants{.patch_vertices = 3}};
  bind(kCallSpace, kCallSlot, call);
  CornerLens lens;
  draw_.lens = &lens;
  draw_.topology = cpu::Topology::Patches;
  draw_.control_points = 3;
  draw();
  EXPECT_THAT(lens.corners, testing::UnorderedElementsAre(
                                Texel{0, 0, 7, 7}, Texel{4, 0, 7, 7}, Texel{0, 4, 7, 7},
                                Texel{0, 0, 7, 107}, Texel{4, 0, 7, 107}, Texel{0, 4, 7, 107}));
}

}  // namespace
}  // namespace fp::vk
