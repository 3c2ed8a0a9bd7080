// Describes what a view or an address reaches, as a row of `bindings` or `uses`.
#pragma once

#include <span>
#include <tuple>

#include "base/hash.h"
#include "d3d12/interpret/access.h"
#include "seal/binding_sets.h"

namespace fp {

// The smallest that holds all these accesses, which are to one resource.
ResourcePart part_of(std::span<const Access> accesses);
ResourcePart part_at(Objects& objects, uint64_t address, uint64_t size);

constexpr std::string_view kStructureKind = "acceleration_structure";

// Fills in the part and the status, and the kind if it is an acceleration structure.
void describe_address(Objects& objects, uint64_t address, uint64_t size, BindingRow& row);

// Fills in the part, status, format, stride, detail and view.
void describe_view(Objects& objects, const Descriptor& view, BindingRow& row);

std::string sampler_json(const D3D12_SAMPLER_DESC2& sampler);

// Every field of the view's description, in one flat object. Empty if the row has none.
std::optional<std::string> view_json(const BindingRow& row);

}  // namespace fp
