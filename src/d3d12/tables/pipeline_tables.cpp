#include "d3d12/tables/pipeline_tables.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "d3d12/api/calls.h"
#include "format/texel_format.h"

namespace fp {
namespace {

using Json = nlohmann::ordered_json;

// What a graphics description calls the parts of a stream.
constexpr std::pair<std::string_view, const char*> kStreamParts[] = {
    {"STREAM_OUTPUT", "StreamOutput"},
    {"BLEND", "BlendState"},
    {"SAMPLE_MASK", "SampleMask"},
    {"RASTERIZER", "RasterizerState"},
    {"RASTERIZER1", "RasterizerState"},
    {"RASTERIZER2", "RasterizerState"},
    {"DEPTH_STENCIL", "DepthStencilState"},
    {"DEPTH_STENCIL1", "DepthStencilState"},
    {"DEPTH_STENCIL2", "DepthStencilState"},
    {"INPUT_LAYOUT", "InputLayout"},
    {"IB_STRIP_CUT_VALUE", "IBStripCutValue"},
    {"PRIMITIVE_TOPOLOGY", "PrimitiveTopologyType"},
    {"DEPTH_STENCIL_FORMAT", "DSVFormat"},
    {"SAMPLE_DESC", "SampleDesc"},
    {"FLAGS", "Flags"},
    {"VIEW_INSTANCING", "ViewInstancing"}};

Json state_of_stream(Json& parts) {
  Json state = Json::object();
  for (Json& part : parts) {
    const auto type = part["Type"].get<std::string>();
    for (const auto& [suffix, key] : kStreamParts) {
      if (type.ends_with(text("SUBOBJECT_TYPE_{}", suffix))) state[key] = part["pDesc"];
    }
    if (type.ends_with("RENDER_TARGET_FORMATS")) {
      state["NumRenderTargets"] = part["pDesc"]["NumRenderTargets"];
      state["RTVFormats"] = part["pDesc"]["RTFormats"];
    }
  }
  return state;
}

void keep_first(Json& array, size_t count) {
  while (array.is_array() && array.size() > count) array.erase(array.size() - 1);
}

// Without objects, and without the entries that the runtime ignores.
Json fixed_state(const api::Call& call) {
  Json desc = Json::parse(api::arguments_json(call.bytes))["pDesc"];
  if (!desc.is_object()) return Json::object();
  if (desc.contains("pSubobjects")) desc = state_of_stream(desc["pSubobjects"]);
  for (const char* key :
       {"pRootSignature", "VS", "PS", "DS", "HS", "GS", "CS", "CachedPSO", "NodeMask"}) {
    desc.erase(key);
  }
  const size_t targets = desc.value("NumRenderTargets", size_t{0});
  if (desc.contains("RTVFormats")) keep_first(desc["RTVFormats"], targets);
  if (desc.contains("BlendState")) {
    Json& blend = desc["BlendState"];
    keep_first(blend["RenderTarget"], blend["IndependentBlendEnable"] == 0 ? 1 : targets);
  }
  return desc;
}

// Its type and its limits. The other subobjects belong to single exports.
Json state_object_state(const api::Call& call) {
  Json desc = Json::parse(api::arguments_json(
      call.bytes))[call.as<api::device::AddToStateObject>() ? "pAddition" : "pDesc"];
  Json state = {{"Type", desc["Type"]}};
  for (Json& part : desc["pSubobjects"]) {
    const Json& type = part["Type"];
    if (type.is_string() && type.get<std::string>().contains("_CONFIG") &&
        part["pDesc"].is_object()) {
      state.update(part["pDesc"]);
    }
  }
  return state;
}

std::string_view export_kind(const Export& named) {
  switch (named.kind) {
    case Export::Kind::Identified: return named.imports.empty() ? "shader" : "hit_group";
    case Export::Kind::Node: return "node";
    case Export::Kind::WorkGraph: return "work_graph";
    case Export::Kind::Program: return "program";
    default: return "part";
  }
}

Json take_input_layout(Json& state) {
  Json layout = Json::array();
  if (!state.contains("InputLayout")) return layout;
  std::map<uint32_t, uint64_t> ends;  // By slot.
  for (Json& element : state["InputLayout"]["pInputElementDescs"]) {
    std::string format = element["Format"].get<std::string>();
    if (constexpr std::string_view kPrefix = "DXGI_FORMAT_"; format.starts_with(kPrefix)) {
      format.erase(0, kPrefix.size());
    }
    const uint64_t size = plane_layout(format_or_unknown(format), 0).block_bytes;
    uint64_t& end = ends[element["InputSlot"].get<uint32_t>()];
    auto offset = element["AlignedByteOffset"].get<uint64_t>();
    if (offset == D3D12_APPEND_ALIGNED_ELEMENT) {
      offset = align_up(end, std::clamp<uint64_t>(size, 1, sizeof(uint32_t)));
    }
    end = offset + size;
    const auto classification = element["InputSlotClass"].get<std::string>();
    layout.push_back({{"semantic", element["SemanticName"]},
                      {"index", element["SemanticIndex"]},
                      {"format", format},
                      {"slot", element["InputSlot"]},
                      {"offset", offset},
                      {"per_instance", classification.ends_with("PER_INSTANCE_DATA")},
                      {"step_rate", element["InstanceDataStepRate"]}});
  }
  state.erase("InputLayout");
  return layout;
}

void note_depth_writes(Json& state, SealedPipeline& pipeline) {
  if (!state.contains("DepthStencilState")) return;
  Json& depth = state["DepthStencilState"];
  pipeline.writes_stencil = depth["StencilEnable"] != 0;
  pipeline.writes_depth =
      depth["DepthEnable"] != 0 && depth["DepthWriteMask"] != "D3D12_DEPTH_WRITE_MASK_ZERO";
}

}  // namespace

void PipelineTables::add(const steps::Shader& shader) {
  const auto [known, is_new] = shaders_.try_emplace(shader.hash);
  if (!is_new) return;
  const std::optional<Bytes> bytecode = file_.blob(shader.hash);
  const ByteView bytes = bytecode ? ByteView(*bytecode) : ByteView();
  known->second.shader = pipeline_shader(shader.hash, bytes);
  std::optional<std::string> json;
  try {
    Reflection reflection = read_reflection(bytes);
    known->second.names =
        reflection.bindings.empty() ? declared_constants(bytes) : std::move(reflection.bindings);
    json = std::move(reflection.json);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): its constants then show as words.
  }

  if (bytecode) table_.add(shader, bytes.size(), json);
}

void PipelineTables::add(const steps::Created& created) {
  api::Arena arena;
  api::Translator untranslated;
  ByteReader in(created.call);
  const api::Call call = api::decode(in, arena, untranslated);
  const bool is_pipeline = call.as<api::device::CreateGraphicsPipelineState>() ||
                           call.as<api::device::CreateComputePipelineState>() ||
                           call.as<api::device::CreatePipelineState>();
  const bool is_state_object = state_object_desc(call) != nullptr;
  if (!(is_pipeline || is_state_object) || pipelines_.contains(created.id)) return;

  SealedPipeline& pipeline = pipelines_[created.id];

  pipeline.is_state_object = is_state_object;
  for (const Hash hash : shaders_named(created)) pipeline.shaders.insert(hash);
  for (const ObjectId id : state_object_parts(call)) {
    if (const SealedPipeline* part = find(id))
      pipeline.shaders.insert(part->shaders.begin(), part->shaders.end());
  }
  for (const Hash hash : pipeline.shaders) table_.add_stage(created.id, hash);

  Json state = is_state_object ? state_object_state(call) : fixed_state(call);
  const Json layout = take_input_layout(state);
  for (const Json& element : layout) pipeline.vertex_slots.insert(element["slot"].get<uint32_t>());
  note_depth_writes(state, pipeline);
  file_.insert("INTO pipelines", created.id, std::string_view(""), state.dump(), layout.dump());
}

void PipelineTables::add(const steps::Exported& exported) {
  for (const Export& each : exported.exports.all) {
    Json imports = Json::array();
    for (const std::u16string& name : each.imports) {
      if (!name.empty()) imports.push_back(to_utf8(name));
    }
    file_.insert("OR IGNORE INTO pipeline_exports", exported.id, to_utf8(each.name),
                 export_kind(each), imports.dump(-1, ' ', false, Json::error_handler_t::replace));
  }
}

std::shared_ptr<const PipelineShader> PipelineTables::shader(Hash hash) const {
  const auto found = shaders_.find(hash);
  return found == shaders_.end() ? nullptr : found->second.shader;
}

const SealedPipeline* PipelineTables::find(ObjectId id) const {
  const auto found = pipelines_.find(id);
  return found == pipelines_.end() ? nullptr : &found->second;
}

}  // namespace fp
