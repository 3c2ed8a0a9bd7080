#include "d3d12/record/saved_structures.h"

#include "d3d12/api/calls.h"
#include "d3d12/record/registry.h"

namespace fp::record {
namespace {

ObjectId buffer_at(LiveObjects& live, uint64_t address) {
  return live.locate(address).value_or(BufferPlace{}).buffer;
}

constexpr std::chrono::seconds kSavePatience{60};

}  // namespace

std::optional<std::string> SavedStructures::bring(Object& device, LiveObjects& live,
                                                  uint64_t address) {
  const auto [known, is_new] = known_.try_emplace({buffer_at(live, address), address}, "");
  if (!is_new) return known->second;
  const auto build = registry().structure_at(device, address);
  if (build)
    known->second = build->lost.empty() ? save(device, live, address, *build) : build->lost;
  return known->second;
}

void SavedStructures::made(LiveObjects& live, uint64_t address) {
  known_[{buffer_at(live, address), address}].reset();
}

std::optional<std::string> SavedStructures::save(Object& device, LiveObjects& live,
                                                 uint64_t address, const StructureBuild& build) {
  const ObjectId buffer = buffer_at(live, address);
  steps::Structure record{device.id};
  std::vector<KeptBytes> pieces;
  for (const StructureBuild::Piece& piece : build.pieces) {
    if (!pieces.emplace_back(arrived(piece.bytes, kSavePatience)))
      return "its inputs were never read back";
    record.addresses.push_back(piece.address);
  }
  api::Arena arena;
  api::Translator untranslated;
  ByteReader in(build.call);
  auto desc = *api::decode(in, arena, untranslated)
                   .as<api::list::BuildRaytracingAccelerationStructure>()
                   ->pDesc;
  desc.DestAccelerationStructureData = address;

  if (desc.Inputs.Type == D3D12_RAYTRACING_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL) {
    const auto instances = read_instances(desc.Inputs, [&](uint64_t at, uint64_t) {
      const size_t index = std::ranges::find(record.addresses, at) - record.addresses.begin();
      return index < pieces.size() ? std::expected<Bytes, std::string>(*pieces[index])
                                   : std::unexpected("they lay in no buffer");
    });
    if (!instances) return "its instances could not be read: " + instances.error();
    for (const Block& block : instances->blocks) {
      for (const Field& field : block.fields) {
        const uint64_t part = block.word_at(field.offset);
        const auto why = field.kind == Field::Kind::Structure && part != 0
                             ? bring(device, live, part)
                             : std::nullopt;
        if (!why) continue;
        record.plan.gaps.push_back(
            {GapKind::Unsupported, 0, buffer,
             "an instance of a top level is left out: " +
                 (why->empty() ? "no build of its bottom level was seen" : *why)});
      }
    }
  }

  for (const KeptBytes& piece : pieces) {
    journal_.write_data(record.plan.copies.emplace_back(++last_contents_, CopyKind::Geometry,
                                                        Region{buffer, 0, 0, piece->size()}),
                        *piece);
  }
  ByteWriter out;
  api::encode(out, api::list::BuildRaytracingAccelerationStructure{&desc});
  record.build = out.copy();
  described_.write(journal_, record);
  return std::nullopt;
}

}  // namespace fp::record
