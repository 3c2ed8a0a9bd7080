// Writes each object into a capture when it is first needed, and keeps what was learnt of it.
#pragma once

#include <set>
#include <unordered_map>

#include "d3d12/record/journal.h"
#include "d3d12/timeline/objects.h"

namespace fp::record {

struct Described {
  ObjectPtr object;
  std::optional<PipelineInfo> pipeline;
  std::optional<RootSignature> root_signature;
  std::optional<CommandSignatureInfo> command_signature;
  std::unordered_map<uint32_t, Descriptor> slots;  // Of a descriptor heap, as last written.
  std::map<Tile, TileMemory> tiles;                // Of a reserved resource, as last written.
  std::set<Tile> known_tiles;                      // Those whose contents are in the capture.
};

// Only one DescribedObjects at a time can follow renamings and destructions.
enum class Changes : uint8_t { Followed, Ignored };

class DescribedObjects {
 public:
  DescribedObjects(Journal& journal, Changes changes) : journal_(journal), changes_(changes) {}
  ~DescribedObjects() { forget_all(); }

  // Writes it, after the objects that it is made from, unless that was done.
  Described& describe(const ObjectPtr& object);

  // Writes the renamings and destructions since the last call. Returns the destroyed.
  std::vector<ObjectId> write_changes();

  bool empty() const { return described_.empty(); }
  void forget_all();
  void forget_shaders() { shaders_.clear(); }

 private:
  void write_resource(Resource& resource);
  void write_created(const Creation& creation, Described& described);
  std::shared_ptr<const PipelineShader> describe_shader(const Shader& shader);

  Journal& journal_;
  Changes changes_;
  std::unordered_map<ObjectId, Described> described_;
  std::map<Hash, std::shared_ptr<const PipelineShader>> shaders_;
};

}  // namespace fp::record
