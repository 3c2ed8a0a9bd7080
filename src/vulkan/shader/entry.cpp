#include "vulkan/shader/entry.h"

#include <algorithm>

#include "base/error.h"
#include "ir/thread_order.h"
#include "vulkan/shader/descriptors.h"
#include "vulkan/shader/lowering.h"

namespace fp::vk {
namespace {

using spirv::Instruction;
using spirv::Op;

struct MergedBinding {
  void add(const spirv::Descriptor& declared, const spirv::VariableUse& use) {
    const bool written =
        is_storage(declared.kind) && (use.written || (use.escapes && !declared.is_read_only));
    if (all.kinds == 0 || (written && !all.written) || all.kind == DeclaredKind::Sampler) {
      all.kind = declared.kind;
      all.name = declared.name;
    }
    if (all.name.empty()) all.name = declared.name;
    all.set = declared.set;
    all.binding = declared.binding;
    all.kinds |= 1U << std::to_underlying(declared.kind);
    all.count = std::max(all.count, declared.count);
    if (declared.kind == DeclaredKind::UniformBuffer)
      all.size = std::max<uint64_t>(all.size, extent_of(*declared.type));
    all.read |= use.read;
    all.written |= written;
    all.atomic |= use.atomic;
    // A variable that is no array stands for the first element.
    if (declared.dimensions == 0) elements.insert(0);
    elements.insert(use.elements.begin(), use.elements.end());
    any_element |= declared.dimensions > 0 && use.any_element;
  }

  DeclaredBinding finished() {
    const auto has = [&](DeclaredKind kind) { return all.kinds >> std::to_underlying(kind) & 1; };
    if (all.kind == DeclaredKind::SampledImage &&
        (has(DeclaredKind::Sampler) || has(DeclaredKind::CombinedImage)))
      all.kind = DeclaredKind::CombinedImage;
    if (!any_element && all.count > 1) all.elements.assign(elements.begin(), elements.end());
    return all;
  }

  DeclaredBinding all;
  std::set<uint32_t> elements;
  bool any_element = false;
};

uint32_t locations_in(const spirv::Port& port) {
  uint32_t bits = 0;
  for (const spirv::Slot& slot : port.slots) {
    if (!slot.built_in && slot.place / 4 < 32) bits |= 1U << slot.place / 4;
  }
  return bits;
}

// Few shaders have such atomics, so few are lowered.
bool depends_on_order(const spirv::Declarations& declared, const spirv::Uses& uses) try {
  if (!uses.may_show_order || uses.hides_order) return uses.may_show_order;
  const ir::Module module = lowered(declared, uses, nullptr);
  const ir::ReachedByOrder order = ir::follow_order(module);
  return module.has(ir::Code::Opaque) || order.anything || order.outputs || order.targets != 0 ||
         std::ranges::any_of(order.resources, &OrderReach::contents);
} catch (const Error&) {
  return true;
}

EntryInfo entry_info_of(ByteView module, const Specialisation& specialisation) {
  const spirv::Binary binary(module);
  const spirv::Declarations declared(binary, specialisation);
  const spirv::Uses uses = uses_of(declared);
  EntryInfo info{.stage = binary.stage(),
                 .name = std::string(spirv::string_in(binary.entry().from(2))),
                 .reads_addresses = uses.addresses.read,
                 .writes_addresses = uses.addresses.written || uses.addresses.escapes,
                 .order_dependent = depends_on_order(declared, uses)};
  std::map<std::pair<uint32_t, uint32_t>, MergedBinding> merged;
  for (const auto& [id, use] : uses.variables) {
    const Instruction& variable = binary.definition(id);
    if (const auto descriptor = descriptor_of(variable, declared)) {
      merged[{descriptor->set, descriptor->binding}].add(*descriptor, use);
    } else if (info.stage == Stage::Vertex || info.stage == Stage::Pixel) {
      const std::optional<spirv::Port> port = port_of(variable, declared);
      if (port && port->is_output == (info.stage == Stage::Pixel))
        (port->is_output ? info.output_locations : info.input_locations) |= locations_in(*port);
    }
  }
  for (auto& [place, each] : merged) {
    if (place.first != kPushSpace) {
      info.bindings.push_back(each.finished());
      continue;
    }
    info.push_bytes = each.all.size;
    info.push_name = each.all.name;
  }
  return info;
}

const Instruction& entry_named(const spirv::Binary& binary, std::string_view name, Stage stage) {
  for (const Instruction& each : binary.globals()) {
    if (each.op == Op::OpEntryPoint && spirv::string_in(each.from(2)) == name &&
        spirv::stage_of(each.as<spv::ExecutionModel>(0)) == stage)
      return each;
  }
  bad_input("it has no {} that is called '{}'", stage_words(stage), name);
}

// Two entry points may share a function, and then its modes are not told apart.
Bytes only_entry(ByteView module, std::string_view name, Stage stage) {
  const spirv::Binary binary(module);
  const Instruction& kept = entry_named(binary, name, stage);
  std::vector<uint32_t> words(binary.header().begin(), binary.header().end());
  for (const Instruction& each : binary.instructions()) {
    const bool is_mode = each.op == Op::OpExecutionMode || each.op == Op::OpExecutionModeId;
    if (each.op == Op::OpEntryPoint ? &each == &kept : !is_mode || each[0] == kept[1])
      words.insert(words.end(), each.whole.begin(), each.whole.end());
  }
  const ByteView bytes = view_bytes(words.data(), words.size() * kWord);
  const ByteView result = bytes.size() == module.size() ? module : bytes;
  return {result.begin(), result.end()};
}

}  // namespace

Bytes single_entry(ByteView module, std::string_view name, Stage stage) {
  return spirv::reading([&] { return only_entry(module, name, stage); });
}

EntryInfo read_entry(ByteView module, const Specialisation& specialisation) {
  return spirv::reading([&] { return entry_info_of(module, specialisation); });
}

}  // namespace fp::vk
