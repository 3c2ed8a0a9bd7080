#include "d3d12/interpret/associations.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "d3d12/api/calls.h"
#include "d3d12/shader/library.h"
#include "model/action.h"

namespace fp {
namespace {

using Name = std::u16string;

// HLSL's names are ASCII.
Name widened(const std::string& name) { return {name.begin(), name.end()}; }

// A stronger claim on an export overrides a weaker one.
enum class Strength : uint8_t {
  None,
  AssociatedElsewhere,
  DeclaredInLibrary,
  DefaultInLibrary,
  NamedInLibrary,
  Declared,
  Default,
  Named,
  Compiled,  // Into a collection or a parent.
};

struct Claim {
  Strength strength = Strength::None;
  uint32_t signature = kNoSignature;
};

// The subobject that gave an export or a signature. Null stands for the state object itself.
using Giver = const void*;

// The names under which a library or a collection gives out one of its own.
template <class Desc>
std::vector<Name> names_for(const Desc& desc, const Name& own, const Name& mangled = {}) {
  if (desc.NumExports == 0) return {own};
  std::vector<Name> names;
  for (const D3D12_EXPORT_DESC& each : std::span(desc.pExports, desc.NumExports)) {
    const auto source = text_of(each.ExportToRename ? each.ExportToRename : each.Name);
    if (source == own || source == mangled) names.emplace_back(text_of(each.Name));
  }
  return names;
}

template <class Association>
std::vector<Name> associated_names(const Association& association) {
  std::vector<Name> names;
  for (const WCHAR* name : std::span(association.pExports, association.NumExports))
    names.emplace_back(text_of(name));
  return names;
}

class Resolver {
 public:
  explicit Resolver(const StateObjectSources& sources) : sources_(sources) {}

  Exports run(const api::Call& call) {
    if (const auto* addition = call.as<api::device::AddToStateObject>())
      inherit({addition->pStateObjectToGrowFrom});
    const D3D12_STATE_OBJECT_DESC& desc = *state_object_desc(call);
    const std::span subobjects(desc.pSubobjects, desc.NumSubobjects);
    for (const D3D12_STATE_SUBOBJECT& each : subobjects) declare(each);
    for (const auto& [scope, association] : library_associations_) {
      std::vector<Name> names(association.exports.size());
      std::ranges::transform(association.exports, names.begin(), widened);
      associate(named_signature(widened(association.subobject)), names, scope);
    }
    for (const D3D12_STATE_SUBOBJECT& each : subobjects) associate(each);
    for (const auto& [signature, scope] : declared_) {
      const Strength strength = scope ? Strength::DeclaredInLibrary : Strength::Declared;
      raise(
          defaults_[scope],
          {associated_.contains(signature) ? Strength::AssociatedElsewhere : strength, signature});
    }
    resolve();
    return std::move(result_);
  }

 private:
  static void raise(Claim& held, Claim offered) {
    if (offered.strength > held.strength) held = offered;
  }

  void add(Export added, Giver scope = nullptr) {
    scopes_[added.name] = scope;
    result_.all.push_back(std::move(added));
  }

  uint32_t add_signature(RootSignature signature, Giver scope) {
    result_.signatures.push_back(std::move(signature));
    return declared_.emplace_back(result_.signatures.size() - 1, scope).first;
  }

  uint32_t named_signature(std::u16string_view name) const {
    const auto found = named_.find(Name(name));
    return found == named_.end() ? kNoSignature : found->second;
  }

  void inherit(const D3D12_EXISTING_COLLECTION_DESC& desc) {
    const Exports* from = sources_.exports(api::id_of(desc.pExistingCollection));
    if (!from) bad_input("it includes a state object whose exports are not known");
    const auto first = static_cast<uint32_t>(result_.signatures.size());
    result_.signatures.insert(result_.signatures.end(), from->signatures.begin(),
                              from->signatures.end());
    for (const Export& each : from->all) {
      for (const Name& name : names_for(desc, each.name)) {
        add({name, each.kind, kNoSignature, each.imports});
        if (from->signature(each.signature))
          claims_[name] = {Strength::Compiled, first + each.signature};
      }
    }
  }

  void include(const D3D12_DXIL_LIBRARY_DESC& desc) {
    const D3D12_SHADER_BYTECODE& code = desc.DXILLibrary;
    const Library library = read_library(view_bytes(code.pShaderBytecode, code.BytecodeLength));
    for (const Library::Function& function : library.functions) {
      const auto kind = function.role == Library::Role::Identified ? Export::Kind::Identified
                        : function.role == Library::Role::Node     ? Export::Kind::Node
                                                                   : Export::Kind::Part;
      for (const Name& name : names_for(desc, widened(function.name), widened(function.mangled)))
        add({name, kind}, &desc);
    }
    for (const Library::HitGroup& group : library.hit_groups) {
      std::vector<Name> shaders(group.shaders.size());
      std::ranges::transform(group.shaders, shaders.begin(), widened);
      for (const Name& name : names_for(desc, widened(group.name)))
        add({name, Export::Kind::Identified, kNoSignature, shaders}, &desc);
    }
    for (const Library::Signature& each : library.signatures) {
      for (const Name& name : names_for(desc, widened(each.name))) {
        if (each.local) named_[name] = add_signature(each.signature, &desc);
      }
    }
    for (const Library::Association& each : library.associations) {
      if (!names_for(desc, widened(each.name)).empty())
        library_associations_.emplace_back(&desc, each);
    }
  }

  void declare(const D3D12_STATE_SUBOBJECT& subobject) {
    const void* const payload = subobject.pDesc;
    switch (subobject.Type) {
      case D3D12_STATE_SUBOBJECT_TYPE_DXIL_LIBRARY:
        return include(*static_cast<const D3D12_DXIL_LIBRARY_DESC*>(payload));
      case D3D12_STATE_SUBOBJECT_TYPE_EXISTING_COLLECTION:
        return inherit(*static_cast<const D3D12_EXISTING_COLLECTION_DESC*>(payload));
      case D3D12_STATE_SUBOBJECT_TYPE_HIT_GROUP: {
        const auto& group = *static_cast<const D3D12_HIT_GROUP_DESC*>(payload);
        return add(
            {Name(text_of(group.HitGroupExport)),
             Export::Kind::Identified,
             kNoSignature,
             {Name(text_of(group.AnyHitShaderImport)), Name(text_of(group.ClosestHitShaderImport)),
              Name(text_of(group.IntersectionShaderImport))}});
      }
      case D3D12_STATE_SUBOBJECT_TYPE_WORK_GRAPH:
        return add({Name(text_of(static_cast<const D3D12_WORK_GRAPH_DESC*>(payload)->ProgramName)),
                    Export::Kind::WorkGraph});
      case D3D12_STATE_SUBOBJECT_TYPE_GENERIC_PROGRAM:
        return add(
            {Name(text_of(static_cast<const D3D12_GENERIC_PROGRAM_DESC*>(payload)->ProgramName)),
             Export::Kind::Program});
      case D3D12_STATE_SUBOBJECT_TYPE_LOCAL_ROOT_SIGNATURE: {
        const ObjectId id = api::id_of(
            static_cast<const D3D12_LOCAL_ROOT_SIGNATURE*>(payload)->pLocalRootSignature);
        const auto signature = id == ObjectId::None ? RootSignature{} : sources_.root_signature(id);
        if (!signature) bad_input("one of its local root signatures is not known");
        given_[&subobject] = add_signature(*signature, nullptr);
        return;
      }
      default: return;
    }
  }

  void associate(const D3D12_STATE_SUBOBJECT& subobject) {
    if (subobject.Type == D3D12_STATE_SUBOBJECT_TYPE_SUBOBJECT_TO_EXPORTS_ASSOCIATION) {
      const auto& link =
          *static_cast<const D3D12_SUBOBJECT_TO_EXPORTS_ASSOCIATION*>(subobject.pDesc);
      if (const auto found = given_.find(link.pSubobjectToAssociate); found != given_.end())
        associate(found->second, associated_names(link), nullptr);
    } else if (subobject.Type == D3D12_STATE_SUBOBJECT_TYPE_DXIL_SUBOBJECT_TO_EXPORTS_ASSOCIATION) {
      const auto& link =
          *static_cast<const D3D12_DXIL_SUBOBJECT_TO_EXPORTS_ASSOCIATION*>(subobject.pDesc);
      associate(named_signature(text_of(link.SubobjectToAssociate)), associated_names(link),
                nullptr);
    }
  }

  // With no names, it becomes the default of its scope.
  void associate(uint32_t signature, const std::vector<Name>& names, Giver scope) {
    if (signature == kNoSignature) return;
    associated_.insert(signature);
    if (names.empty())
      raise(defaults_[scope], {scope ? Strength::DefaultInLibrary : Strength::Default, signature});
    for (const Name& name : names)
      raise(claims_[name], {scope ? Strength::NamedInLibrary : Strength::Named, signature});
  }

  Claim claim_on(const Name& name) {
    Claim best = claims_[name];
    raise(best, defaults_[scopes_[name]]);
    raise(best, defaults_[nullptr]);
    return best;
  }

  // The shaders of a hit group share one signature, whether it was given to them or to the group.
  void resolve() {
    for (Export& each : result_.all) {
      Claim best = claim_on(each.name);
      for (const Name& shader : each.imports) {
        if (!shader.empty()) raise(best, claim_on(shader));
      }
      each.signature = best.signature;
    }
  }

  const StateObjectSources& sources_;
  Exports result_;
  std::map<Name, Giver> scopes_;
  std::vector<std::pair<uint32_t, Giver>> declared_;
  std::map<const D3D12_STATE_SUBOBJECT*, uint32_t> given_;
  std::map<Name, uint32_t> named_;
  std::vector<std::pair<Giver, Library::Association>> library_associations_;
  std::set<uint32_t> associated_;
  std::map<Name, Claim> claims_;
  std::map<Giver, Claim> defaults_;
};

}  // namespace

Exports read_exports(const api::Call& call, const StateObjectSources& sources) {
  return Resolver(sources).run(call);
}

}  // namespace fp
