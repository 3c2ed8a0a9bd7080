#include "d3d12/record/structure_builds.h"

#include <ranges>

#include "d3d12/api/calls.h"
#include "d3d12/interpret/build_inputs.h"
#include "d3d12/interpret/subresources.h"
#include "d3d12/interpret/views.h"
#include "d3d12/plan/copies.h"
#include "d3d12/record/registry.h"

namespace fp::record {

TrackedResource* BuildKeeper::resource(ObjectId id) {
  if (const auto known = buffers_.find(id); known != buffers_.end()) return &known->second;
  const ObjectPtr object = registry().find(id);
  const Resource* found = object ? object->as<Resource>() : nullptr;
  if (!found || !is_buffer(found->tracked.info.desc)) return nullptr;
  TrackedResource& buffer = buffers_[id] = found->tracked;
  buffer.state = decayed(buffer);
  return &buffer;
}

std::vector<Copy> BuildKeeper::see(const Action& action, bool as_is) {
  const size_t seen = states_.changes().size();
  states_.apply(action);
  for (const StateChange& change : states_.changes() | std::views::drop(seen))
    unchanged_.erase(change.resource);

  std::vector<Copy> copies;
  if (action.build) add_build(*action.build, as_is, copies);
  if (const auto& copy = action.structure_copy) {
    made_.push_back({copy->to, 1,
                     copy->from != 0 ? build_at(copy->from)
                                     : std::make_shared<StructureBuild>(StructureBuild{
                                           .lost = "it was read from a driver's own format"})});
  }
  return copies;
}

void BuildKeeper::add_build(const BuildDesc& desc, bool as_is, std::vector<Copy>& copies) {
  const auto build = std::make_shared<StructureBuild>();
  Made& made = made_.emplace_back(desc.DestAccelerationStructureData, 1, build);
  const auto ranges = input_ranges(desc.Inputs);
  if (!ranges || as_is) {
    build->lost = as_is ? "its list gave out an interface that is not recorded"
                        : "it has a type of geometry that is not known";
    return;
  }
  // A new build from an update's inputs holds the same geometry.
  BuildDesc anew{.Inputs = desc.Inputs};
  anew.Inputs.Flags &= ~D3D12_RAYTRACING_ACCELERATION_STRUCTURE_BUILD_FLAG_PERFORM_UPDATE;
  ByteWriter out;
  api::encode(out, api::list::BuildRaytracingAccelerationStructure{&anew});
  build->call = out.copy();
  if (!is_update(desc.Inputs)) {
    D3D12_RAYTRACING_ACCELERATION_STRUCTURE_PREBUILD_INFO sizes{};
    if (const auto device = query<ID3D12Device5>(device_.real))
      device->GetRaytracingAccelerationStructurePrebuildInfo(&desc.Inputs, &sizes);
    made.size = std::max<uint64_t>(sizes.ResultDataMaxSizeInBytes, 1);
  }
  if (desc.Inputs.Type == D3D12_RAYTRACING_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL &&
      desc.Inputs.DescsLayout == D3D12_ELEMENTS_LAYOUT_ARRAY_OF_POINTERS) {
    arrays_.push_back({build, desc.Inputs, states_.changes().size()});
    return;
  }
  for (const Range& range : *ranges) add_piece(range, *build, copies);
}

void BuildKeeper::add_piece(Range range, StructureBuild& build, std::vector<Copy>& copies) {
  // Two buffers may lie end to end.
  for (uint64_t at = range.first; at < range.end;) {
    const auto place = live_.locate(at);
    TrackedResource* buffer = place ? resource(place->buffer) : nullptr;
    if (!buffer) {
      if (at == range.first) build.lost = "one of its inputs lay in no buffer";
      return;
    }
    const Region region =
        buffer_region(place->buffer, buffer->info.desc, place->offset, range.end - at).value();
    auto& bytes = unchanged_[region.resource][region];
    if (!bytes.valid()) {
      auto copy = copy_of_input(*buffer, region, type_);
      if (!copy) {
        build.lost = copy.error().reason;
        return;
      }
      // The build has promoted it by the time of any later copy.
      if (copy->from == D3D12_RESOURCE_STATE_COMMON)
        copy->from = D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE;
      bytes = keep_(copies.emplace_back(*copy));
    }
    states_.use(*buffer, 0, D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE);
    build.pieces.push_back({at, bytes});
    at += region.count;
  }
}

std::shared_ptr<const StructureBuild> BuildKeeper::build_at(uint64_t address) const {
  for (const Made& made : made_ | std::views::reverse) {
    if (made.address == address) return made.build;
  }
  return registry().structure_at(device_, address);
}

// The instances are read after the submission, which is right unless it goes on to change them.
void BuildKeeper::follow_pointers(const PointerArray& array, const ReadBytes& read) {
  const auto later = states_.changes() | std::views::drop(array.changes);
  auto records = read_instances(array.inputs, [&](uint64_t address, uint64_t size) {
    const ObjectId buffer = live_.locate(address).value_or(BufferPlace{}).buffer;
    const bool changes = std::ranges::any_of(later, [&](const StateChange& change) {
      return change.resource == buffer && !is_read_only(change.state);
    });
    return changes ? std::unexpected("its submission went on to change them") : read(address, size);
  });
  if (!records) {
    array.build->lost = "its instances could not be read: " + records.error();
    return;
  }
  for (Block& block : records->blocks) {
    std::promise<KeptBytes> bytes;
    bytes.set_value(keep_bytes(std::move(block.bytes)));
    array.build->pieces.push_back({block.address, bytes.get_future()});
  }
}

void BuildKeeper::finish(const ReadBytes& read) {
  for (const PointerArray& array : arrays_) follow_pointers(array, read);
  for (Made& made : made_)
    registry().set_structure(device_, {made.address, made.address + made.size}, made.build);
}

}  // namespace fp::record
