// Works out what a list of rules makes of a pipeline, and adds the objects that this needs.
#pragma once

#include "d3d12/edit/additions.h"
#include "d3d12/edit/edits.h"
#include "d3d12/rewrite/pipeline_draft.h"
#include "d3d12/stored/stored_objects.h"

namespace fp::edit {

// Words to put into the constants that one root parameter feeds to one register.
struct ConstantPatch {
  D3D12_ROOT_PARAMETER_TYPE type{};
  uint32_t parameter = 0;
  uint32_t table_offset = 0;
  uint32_t bound_as = 0;  // The root view that takes the changed copy of a buffer.
  uint32_t size = 0;      // As the shaders declare it.
  std::map<uint32_t, uint32_t> words;
  const Rule* rule = nullptr;
};

struct Variant {
  ObjectId pipeline = ObjectId::None;
  ObjectId signature = ObjectId::None;
  std::vector<ConstantPatch> patches;
  std::optional<ThreadWindow> prints;
  uint32_t print_parameter = 0;  // The window's, which the records' follows.
  bool order_dependent = false;  // A shader that it brings.
  std::vector<uint32_t> applied;
};

class Variants {
 public:
  // `shaders` also gives those of `additions`.
  Variants(const Edits& edits, StoredObjects& objects, StepSource& shaders, Additions& additions)
      : edits_(edits), objects_(objects), shaders_(shaders), additions_(additions) {}

  void follow(const Step& step);

  // `rules` are indices of edits. Those that find nothing to change are not `applied`.
  const Variant& of(ObjectId pipeline, ObjectId signature, const std::vector<uint32_t>& rules);
  // Refuses the rules that would change a state object, since no variant of one can be made.
  void require_unchanged(ObjectId state_object, bool draws, std::span<const uint32_t> rules,
                         int64_t event) const;
  // One that changes root arguments belongs to a root signature.
  ObjectId command_signature(ObjectId original, ObjectId root_signature);

 private:
  struct Draft;

  Variant make(ObjectId pipeline, ObjectId signature, const std::vector<uint32_t>& rules);
  bool patch(const Rule& rule, Draft& draft);
  ObjectId extended_signature(ObjectId original, std::span<const AddedView> views);
  const Bytes& call_of(ObjectId id) const;
  ObjectId create(Bytes call, const std::string& name = {});

  const Edits& edits_;
  StoredObjects& objects_;
  StepSource& shaders_;
  Additions& additions_;
  std::map<ObjectId, Bytes> calls_;
  std::map<std::pair<Bytes, std::string>, ObjectId> created_;
  std::map<std::tuple<ObjectId, ObjectId, std::vector<uint32_t>>, Variant> variants_;
};

}  // namespace fp::edit
