#include "d3d12/probe/shaded_vertices.h"

#include "d3d12/api/calls.h"
#include "d3d12/player/gpu.h"
#include "d3d12/probe/mesh_shader_log.h"
#include "d3d12/probe/scratch.h"
#include "d3d12/rewrite/root_signature_edit.h"

namespace fp::probe {
namespace {

using namespace api::list;

// A NaN that no shader is likely to make. A column that keeps it was not written.
constexpr uint32_t kUnwrittenWord = 0x7fc5a5a5;
constexpr uint64_t kFirstVertexBytes = 4 * kMiB;

VertexColumn column_of(const SignatureElement& element, uint32_t offset) {
  const NumberType type = element.scalar.starts_with("uint")  ? NumberType::Uint
                          : element.scalar.starts_with("int") ? NumberType::Int
                                                              : NumberType::Float;
  return {
      .name = element.index == 0 ? element.semantic : text("{}{}", element.semantic, element.index),
      .type = type,
      .components = static_cast<uint32_t>(std::popcount(element.mask)),
      .offset = offset,
      .is_position = element.system_value == D3D_NAME_POSITION};
}

Bytes unwritten_bytes(uint64_t size) {
  const std::vector words(size / kWord, kUnwrittenWord);
  const ByteView bytes = view_bytes(words.data(), size);
  return {bytes.begin(), bytes.end()};
}

void mark_unwritten(ShadedVertices& vertices) {
  for (VertexColumn& column : vertices.columns) {
    column.known = vertices.rows.empty();
    for (size_t at = column.offset; at < vertices.rows.size() && !column.known;
         at += vertices.stride)
      column.known = value_in<uint32_t>(ByteView(vertices.rows).subspan(at)) != kUnwrittenWord;
  }
}

class VertexFetcher {
 public:
  VertexFetcher(Bench& bench, PipelineVariants& variants, size_t work)
      : bench_(bench),
        variants_(variants),
        work_(work),
        draw_(bench.stretch().works[work]),
        facts_(variants.facts(draw_)),
        pipeline_(bench.objects().call_of(draw_.pipeline), bench.objects()) {}

  ShadedVertices run(const std::string& name) {
    if (!draw_.counts.vertices && !draw_.counts.x)
      unknowable("the commands of event {} are not known", draw_.event);
    const Stage stage = chosen_stage(name);
    result_.stage = stage_name(stage);
    bench_.run_to(work_);
    stage == Stage::Mesh ? from_mesh_shader() : from_stream(stage);
    mark_unwritten(result_);
    return std::move(result_);
  }

 private:
  Stage chosen_stage(const std::string& name) const {
    for (const Stage stage : {Stage::Mesh, Stage::Geometry, Stage::Domain, Stage::Vertex}) {
      if (facts_.has(stage) && (name.empty() || name == stage_name(stage))) return stage;
    }
    bad_input("event {} has no stage {}", draw_.event, name);
  }

  ObjectId signature_with(std::span<const edit::AddedView> views,
                          D3D12_ROOT_SIGNATURE_FLAGS flags) try {
    const Bytes encoded = bench_.objects().call_of(draw_.signature);
    api::Arena arena;
    api::Translator untranslated;
    ByteReader in(encoded);
    const auto* made = api::decode(in, arena, untranslated).as<api::device::CreateRootSignature>();
    if (!made) bad_input("a root signature that a library declares cannot be added to");
    const ByteView own = view_bytes(made->pBlobWithRootSignature, made->blobLengthInBytes);
    own_parameters_ = read_root_signature(own).parameters.size();
    const Bytes blob = edit::with_root_views(own, views, flags);
    return bench_.objects().add_object(
        encoded_call(api::device::CreateRootSignature{0, blob.data(), blob.size()}));
  } catch (const Error& error) {
    unknowable("{}", error.what());
  }

  // A vertex shader's are drawn as points, so that there is one for each index.
  ObjectId streaming_pipeline(Stage stage, ObjectId signature) {
    const uint32_t rasterised =
        stage == Stage::Geometry ? pipeline_.stream_output().RasterizedStream : 0;
    stream_ = rasterised < D3D12_SO_STREAM_COUNT ? rasterised : 0;
    const std::vector<SignatureElement> outputs = outputs_of(Container(pipeline_.bytecode(stage)));
    std::vector<D3D12_SO_DECLARATION_ENTRY> entries;
    for (const SignatureElement& each : outputs) {
      const bool is_word = each.scalar == "float" || each.scalar == "int" || each.scalar == "uint";
      if (each.stream != stream_ || !is_word || each.mask == 0) continue;
      const uint32_t count =
          result_.columns.emplace_back(column_of(each, result_.stride)).components;
      entries.push_back(
          {stream_, each.semantic.c_str(), each.index, 0, static_cast<BYTE>(count), 0});
      result_.stride += count * kWord;
    }
    if (entries.empty()) unknowable("its {} hands nothing on", stage_name(stage));
    return variants_.variant(
        draw_, text("streams {}", stage_name(stage)), [&](edit::PipelineEdit& edit) {
          edit.set_root_signature(signature);
          for (const Stage later : {Stage::Hull, Stage::Domain, Stage::Geometry, Stage::Pixel}) {
            if (later > stage) edit.set_shader(later, {});
          }
          if (stage == Stage::Vertex) {
            edit.topology_type() = D3D12_PRIMITIVE_TOPOLOGY_TYPE_POINT;
            edit.strip_cut() = D3D12_INDEX_BUFFER_STRIP_CUT_VALUE_DISABLED;
          }
          edit.set_targets({}, DXGI_FORMAT_UNKNOWN);
          edit.set_tests({.DepthFunc = D3D12_COMPARISON_FUNC_ALWAYS});
          edit.write_plainly();
          edit.stream_output() = {entries.data(), static_cast<UINT>(entries.size()),
                                  &result_.stride, 1, D3D12_SO_NO_RASTERIZED_STREAM};
        });
  }

  void from_stream(Stage stage) {
    DrawChange change{
        .signature = signature_with({}, D3D12_ROOT_SIGNATURE_FLAG_ALLOW_STREAM_OUTPUT),
        .targets = no_targets_};
    change.pipeline = streaming_pipeline(stage, *change.signature);
    if (stage == Stage::Vertex) {
      change.state = {encoded_call(IASetPrimitiveTopology{D3D_PRIMITIVE_TOPOLOGY_POINTLIST})};
      const uint64_t rows = static_cast<uint64_t>(*draw_.counts.vertices) * *draw_.counts.instances;
      result_.truncated = rows > redo::kMostVertexBytes / result_.stride;
      if (rows > 0)
        stream(change, result_.truncated ? redo::kMostVertexBytes : rows * result_.stride);
      return;
    }
    for (uint64_t size = kFirstVertexBytes; size <= redo::kMostVertexBytes; size *= 8) {
      const auto [written, needed] = stream(change, size);
      result_.corners = written > 0 ? result_.rows.size() / result_.stride / written : 1;
      result_.truncated = needed > written;
      if (!result_.truncated) return;
    }
  }

  D3D12_QUERY_DATA_SO_STATISTICS stream(DrawChange change, uint64_t size) {
    struct Counters {
      uint64_t filled = 0;
      D3D12_QUERY_DATA_SO_STATISTICS primitives{};
    };
    const Scratch rows(bench_, buffer_desc(size, {})),
        counters(bench_, buffer_desc(sizeof(Counters), {}));
    bench_.write({{rows.region(0), unwritten_bytes(size)}, {counters.region(0), {}}});
    const D3D12_QUERY_HEAP_DESC desc{D3D12_QUERY_HEAP_TYPE_SO_STATISTICS, 1};
    auto* const heap = api::pointer_for<ID3D12QueryHeap>(
        bench_.objects().add_object(encoded_call(api::device::CreateQueryHeap{&desc})));
    const auto type =
        static_cast<D3D12_QUERY_TYPE>(D3D12_QUERY_TYPE_SO_STATISTICS_STREAM0 + stream_);
    const std::array<D3D12_STREAM_OUTPUT_BUFFER_VIEW, D3D12_SO_BUFFER_SLOT_COUNT> views{
        {{rows.address(), size, counters.address()}}};
    change.state.push_back(encoded_call(SOSetTargets{0, views.size(), views.data()}));
    change.before = encoded_call(BeginQuery{heap, type, 0});
    change.after = encoded_call(EndQuery{heap, type, 0});
    for (const Scratch* buffer : {&rows, &counters})
      buffer->borrow(D3D12_RESOURCE_STATE_STREAM_OUT);
    bench_.try_draw(work_, change, /*has_pixel_shader=*/false);
    counters.borrow(D3D12_RESOURCE_STATE_COPY_DEST);
    bench_.tape().add_call(encoded_call(
        ResolveQueryData{heap, type, 0, 1, api::pointer_for<ID3D12Resource>(counters.id()),
                         offsetof(Counters, primitives)}));

    const auto found = value_in<Counters>(bench_.read(counters.region(0)));
    const uint64_t filled = std::min<uint64_t>(static_cast<uint32_t>(found.filled), size) /
                            result_.stride * result_.stride;
    result_.rows = filled == 0 ? Bytes() : bench_.read({rows.id(), 0, 0, filled});
    return found.primitives;
  }

  void from_mesh_shader() {
    const MeshShaderLog log(pipeline_.bytecode(Stage::Mesh));
    for (const SignatureElement& each : outputs_of(Container(pipeline_.bytecode(Stage::Mesh))))
      result_.columns.push_back(column_of(each, MeshShaderLog::offset_of(each)));
    const std::array views{
        edit::AddedView{D3D12_ROOT_PARAMETER_TYPE_UAV, 0, MeshShaderLog::kSpace}};
    DrawChange change{.signature = signature_with(views, {}), .targets = no_targets_};
    change.pipeline = variants_.variant(draw_, "logs", [&](edit::PipelineEdit& edit) {
      edit.set_root_signature(*change.signature);
      edit.set_shader(Stage::Mesh, bench_.objects().add_shader(log.shader()));
      edit.set_shader(Stage::Pixel, {});
      edit.set_targets({}, DXGI_FORMAT_UNKNOWN);
      edit.set_tests({.DepthFunc = D3D12_COMPARISON_FUNC_ALWAYS});
      edit.write_plainly();
    });
    // An amplification shader decides how many groups there are, so the first run counts them.
    uint32_t groups = 0;
    Bytes logged;
    for (int run = 0; run < 2; ++run) {
      Bytes start = log.empty_log(
          std::min<uint64_t>(groups, log.groups_within(redo::kMostVertexBytes)), kUnwrittenWord);
      const Scratch buffer(bench_,
                           buffer_desc(start.size(), D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS));
      bench_.write({{buffer.region(0), std::move(start)}});
      change.state = {
          encoded_call(SetGraphicsRootUnorderedAccessView{own_parameters_, buffer.address()})};
      buffer.borrow(D3D12_RESOURCE_STATE_UNORDERED_ACCESS);
      bench_.try_draw(work_, change, /*has_pixel_shader=*/false);
      logged = bench_.read(buffer.region(0));
      groups = value_in<uint32_t>(logged);
    }
    log.read(logged, result_);
  }

  Bench& bench_;
  PipelineVariants& variants_;
  size_t work_;
  const FlatWork& draw_;
  const PipelineFacts& facts_;
  edit::PipelineEdit pipeline_;
  std::shared_ptr<const std::vector<Descriptor>> no_targets_ =
      std::make_shared<std::vector<Descriptor>>();
  uint32_t own_parameters_ = 0;
  uint32_t stream_ = 0;
  ShadedVertices result_;
};

}  // namespace

ShadedVertices shaded_vertices(Bench& bench, PipelineVariants& variants, size_t draw,
                               const std::string& stage) {
  return VertexFetcher(bench, variants, draw).run(stage);
}

}  // namespace fp::probe
