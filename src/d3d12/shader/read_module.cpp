#include "d3d12/shader/read_module.h"

#include "base/error.h"
#include "d3d12/shader/dxbc_listing.h"
#include "d3d12/shader/dxbc_lowering.h"
#include "d3d12/shader/dxbc_source.h"
#include "d3d12/shader/dxil_listing.h"
#include "d3d12/shader/dxil_lowering.h"
#include "d3d12/shader/program_fields.h"

namespace fp {
namespace {

ir::Module from_dxbc(const Container& shader, bool listed) {
  const std::optional<ByteView> part =
      shader.part("SHEX").or_else([&] { return shader.part("SHDR"); });
  if (!part) bad_input("its container has no DXIL, SHEX or SHDR part");
  const dxbc::Program program = dxbc::decode_program(*part);
  ir::Module module{.stage = stage_of_version(program.version)};
  dxbc::Aliases aliases;
  if (listed) {
    module.listing = dxbc::list_program(program);
    if (const std::optional<ByteView> database = shader.part("SPDB"))
      aliases = dxbc::add_source(*database, program, module.listing);
  }
  ir::Builder builder(module, listed);
  dxbc::lower_program(program, shader, aliases, builder);
  return module;
}

ir::Module from_dxil(ByteView part, bool listed) {
  const dxil::Program program(part);
  ir::Module module;
  ir::Builder builder(module, listed);
  dxil::lower_program(program, builder);
  if (!listed) return module;
  std::vector<ir::Label> labels = std::move(module.listing.labels);
  module.listing = dxil::list_program(program, module);
  module.listing.labels = std::move(labels);
  dxil::add_source(program, module.listing);
  return module;
}

bool are_same_program(const ir::Module& first, const ir::Module& second) {
  const auto facts = [](const ir::Op& op) {
    return std::tie(op.code, op.width, op.mode, op.size, op.count, op.shape, op.compares, op.place,
                    op.bits, op.operands);
  };
  return std::ranges::equal(first.ops, second.ops, {}, facts, facts);
}

}  // namespace

ir::Module read_module(const Container& shader) {
  const std::optional<ByteView> dxil = shader.part("DXIL");
  return dxil ? from_dxil(*dxil, /*listed=*/false) : from_dxbc(shader, /*listed=*/false);
}

ir::Module read_listed_module(const Container& shader) {
  const std::optional<ByteView> dxil = shader.part("DXIL");
  if (!dxil) return from_dxbc(shader, /*listed=*/true);
  // The debug information is in a copy of the program, which a tool that changed the shader may
  // have left as it was.
  try {
    const std::optional<ByteView> copy = shader.part("ILDB");
    if (copy && are_same_program(from_dxil(*copy, /*listed=*/false), read_module(shader)))
      return from_dxil(*copy, /*listed=*/true);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the program itself may still be sound.
  }
  return from_dxil(*dxil, /*listed=*/true);
}

std::string dxil_model(const Container& shader) {
  const std::optional<ByteView> dxil = shader.part("DXIL");
  if (!dxil) return "";
  const std::string profile = profile_of(ByteReader(*dxil).get<uint32_t>());
  return profile.substr(profile.find('_') + 1);
}

}  // namespace fp
