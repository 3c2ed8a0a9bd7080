#include "d3d12/tables/descriptor_rows.h"

#include "d3d12/api/enum_text.h"
#include "d3d12/shader/reflection.h"
#include "d3d12/tables/binding_rows.h"
#include "format/json_writer.h"

namespace fp {
namespace {

std::string_view descriptor_kind(DescriptorKind kind) {
  switch (kind) {
    case DescriptorKind::Cbv: return "constant_buffer";
    case DescriptorKind::Srv: return "read_only";
    case DescriptorKind::Sampler: return "sampler";
    case DescriptorKind::Unwritten: return "unwritten";
    default: return "read_write";
  }
}

void put_place(JsonWriter& json, uint32_t slot, uint32_t space) {
  json.key("slot").literal(std::to_string(slot));
  json.key("space").literal(std::to_string(space));
}

void put_visibility(JsonWriter& json, D3D12_SHADER_VISIBILITY visibility) {
  json.key("visibility")
      .string(api::without_prefix(api::enum_text(visibility), "D3D12_SHADER_VISIBILITY_"));
}

void put_parameter(JsonWriter& json, const RootParameter& parameter) {
  const bool is_table = parameter.type == D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE;
  const bool is_constants = parameter.type == D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS;
  json.open('{');
  json.key("type").string(is_table ? "table" : is_constants ? "constants" : "view");
  put_visibility(json, parameter.visibility);
  json.key("words").literal(std::to_string(is_constants ? parameter.constant_count
                                           : is_table   ? 1
                                                        : 2));
  json.key("ranges").open('[');
  for (const RootRange& range : parameter.ranges) {
    json.open('{');
    json.key("kind").string(binding_kind(range.type));
    put_place(json, range.first, range.space);
    json.key("slots").literal(range.count == kUnbounded ? "null" : std::to_string(range.count));
    json.key("offset").literal(std::to_string(range.offset));
    json.close('}');
  }
  json.close(']');
  json.close('}');
}

std::string layout_json(const RootSignature& signature) {
  JsonWriter json;
  json.open('{');
  json.key("flags").string(
      api::without_prefix(api::enum_text(signature.flags), "D3D12_ROOT_SIGNATURE_FLAG_"));
  json.key("parameters").open('[');
  for (const RootParameter& parameter : signature.parameters) put_parameter(json, parameter);
  json.close(']');
  json.key("static_samplers").open('[');
  for (const StaticSampler& sampler : signature.samplers) {
    json.open('{');
    put_place(json, sampler.slot, sampler.space);
    put_visibility(json, sampler.visibility);
    json.key("detail").literal(sampler_json(sampler.desc));
    json.close('}');
  }
  json.close(']');
  json.close('}');
  return json.take();
}

}  // namespace

DescriptorRows::DescriptorRows(FrameWriter& file, Objects& objects)
    : file_(file), objects_(objects), tables_(file, view_json) {}

void DescriptorRows::add(const steps::DescriptorHeap& heap) {
  const D3D12_DESCRIPTOR_HEAP_DESC& desc = heap.info.desc;
  tables_.add_heap(heap.info.id,
                   desc.Type == D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER ? "samplers" : "views",
                   desc.NumDescriptors);
}

void DescriptorRows::add(const steps::Descriptors& descriptors, int64_t event) {
  // Many slots are copies of one descriptor.
  Numbering alike;
  std::vector<int64_t> contents;
  ByteWriter bytes;
  for (const auto& [heap, index, view] : descriptors.slots) {
    bytes.clear();
    pack(bytes, view);
    const auto [number, is_new] = alike.number_of(bytes.view());
    if (is_new) {
      BindingRow row{.kind = descriptor_kind(view.kind)};
      describe_view(objects_, view, row);
      contents.push_back(tables_.add_content(row));
    }
    tables_.add(heap, index, event, contents[number - 1]);
  }
}

void DescriptorRows::add_root_signature(ObjectId id) {
  if (const RootSignature* signature = objects_.root_signature(id))
    file_.insert("OR IGNORE INTO root_signatures", id, layout_json(*signature));
}

void DescriptorRows::add(int64_t event, const Action& action) {
  for (const uint64_t address : addresses_) {
    const std::optional<BufferPlace> place = objects_.locate(address);
    tables_.add_run_value(address, event, place.transform([](BufferPlace at) { return at.buffer; }),
                          place.transform([](BufferPlace at) { return at.offset; }));
  }
  for (const uint64_t handle : gpu_handles_) {
    std::optional<ObjectId> holder;
    std::optional<uint64_t> slot;
    int holders = 0;
    for (const ObjectId id : action.state.heaps.value) {
      const DescriptorHeapInfo* heap = objects_.descriptor_heap(id);
      if (!heap || !heap->index_of(handle)) continue;
      holder = ++holders == 1 ? std::optional(id) : std::nullopt;
      slot = heap->index_of(handle);
    }
    tables_.add_run_value(handle, event, holder, slot);
  }
  // Views stand in the order of their arguments.
  for (const auto [handle, view] : std::views::zip(cpu_handles_, action.views)) {
    const bool is_known =
        cpu_handles_.size() == action.views.size() && view.resource != ObjectId::None;
    tables_.add_run_value(handle, event, is_known ? std::optional(view.resource) : std::nullopt,
                          std::nullopt);
  }
  for (std::vector<uint64_t>* values : {&addresses_, &gpu_handles_, &cpu_handles_}) values->clear();
}

}  // namespace fp
