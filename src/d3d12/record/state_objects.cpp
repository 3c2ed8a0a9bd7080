#include "d3d12/record/state_objects.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/log.h"
#include "d3d12/api/calls.h"
#include "d3d12/api/work_graph_guids.h"
#include "d3d12/interpret/associations.h"
#include "d3d12/record/object.h"

namespace fp::record {
namespace {

class Decoded : private api::Translator {
 public:
  explicit Decoded(const Creation& creation) : creation_(creation) {
    ByteReader in(creation.call);
    call = api::decode(in, arena_, *this);
  }

  api::Call call;

 private:
  ByteView shader(Hash hash) override {
    return (*std::ranges::find(creation_.shaders, hash, &Shader::hash))->bytes;
  }

  const Creation& creation_;
  api::Arena arena_;
};

// A node goes by the name of its shader unless it was given another.
uint32_t signature_of_node(const Exports& exports, std::u16string_view name) {
  std::set<uint32_t> of_any;
  for (const Export& each : exports.all) {
    if (each.kind != Export::Kind::Node) continue;
    if (each.name == name) return each.signature;
    if (exports.signature(each.signature)) of_any.insert(each.signature);
  }
  return of_any.size() == 1 ? *of_any.begin() : kUnknownSignature;
}

std::vector<uint32_t> local_table(IUnknown* real, const Exports& exports, const Export& program) {
  constexpr uint32_t kMostEntries = 1 << 24;
  std::vector<uint32_t> table;
  const auto graphs = query<ID3D12WorkGraphProperties>(real);
  if (!graphs || exports.signatures.empty()) return table;
  const UINT graph = graphs->GetWorkGraphIndex(program.wide_name());
  for (UINT node = 0; node < graphs->GetNumNodes(graph); ++node) {
    const UINT entry = graphs->GetNodeLocalRootArgumentsTableIndex(graph, node);
    if (entry >= kMostEntries) continue;
    D3D12_NODE_ID id{};
    graphs->GetNodeID(&id, graph, node);
    table.resize(std::max<size_t>(table.size(), entry + 1), kNoSignature);
    table[entry] = signature_of_node(exports, text_of(id.Name));
  }
  return table;
}

void identify(IUnknown* real, Exports& exports) {
  const auto shaders = query<ID3D12StateObjectProperties>(real);
  for (Export& each : exports.all) {
    if (each.kind == Export::Kind::Identified && shaders) {
      if (const void* identifier = shaders->GetShaderIdentifier(each.wide_name()))
        each.identifier = Identifier::at(identifier);
    } else if (each.is_program()) {
      D3D12_PROGRAM_IDENTIFIER identifier{};
      if (const auto programs = query<ID3D12StateObjectProperties1>(real))
        programs->GetProgramIdentifier(&identifier, each.wide_name());
      each.identifier = Identifier::at(&identifier);
      if (each.kind == Export::Kind::WorkGraph) each.table = local_table(real, exports, each);
    }
  }
  std::ranges::stable_sort(exports.all, {}, &Export::identifier);
}

}  // namespace

std::shared_ptr<const Exports> learn_exports(IUnknown* real, const Creation& creation) try {
  if (creation.call.empty()) return nullptr;
  const auto id = ByteReader(creation.call).get<api::CallId>();
  if (id != api::device::CreateStateObject::id && id != api::device::AddToStateObject::id)
    return nullptr;
  const auto part = [&](ObjectId named) -> const Creation& {
    const Creation* found =
        (*std::ranges::find(creation.objects, named, &Object::id))->as<Creation>();
    if (!found || found->call.empty()) bad_input("one of its parts was not recorded");
    return *found;
  };
  const Decoded decoded(creation);
  Exports exports = read_exports(
      decoded.call,
      {[&](ObjectId named) { return part(named).exports.get(); },
       [&](ObjectId named) { return root_signature_made_by(Decoded(part(named)).call); }});
  // A collection may not be compiled yet, and no list can run it.
  if (state_object_desc(decoded.call)->Type != D3D12_STATE_OBJECT_TYPE_COLLECTION)
    identify(real, exports);
  return std::make_shared<Exports>(std::move(exports));
} catch (const Error& error) {
  log_line(text("A state object cannot be replayed: {}", error.what()));
  return nullptr;
}

}  // namespace fp::record
