// Tells the draws and dispatches of the running program apart, at little cost: it reads no shader,
// and follows no resource.
#pragma once

#include <unordered_map>

#include "d3d12/interpret/action.h"
#include "d3d12/record/object.h"
#include "live/live_call.h"

namespace fp::record {

// To interpret calls with. It works under the session's lock.
class LiveWork : public Objects {
 public:
  // None for a state object, or for a pipeline that could not be recorded.
  const live::ShaderHashes& shaders_of(const Action& work);
  // Between submissions.
  void forget_the_dead();

 private:
  const CommandSignatureInfo* command_signature(ObjectId id) override;

  struct Known {
    ObjectPtr object;
    live::ShaderHashes shaders;
  };
  Known& known(ObjectId id);

  std::unordered_map<ObjectId, Known> known_;
  size_t alive_ = 0;  // At the last look.
};

bool is_destroyed(Object& object);

// For messages about a list that is not is_playable().
constexpr std::string_view kUntapedWork =
    "submissions with a list whose calls were not all seen, as when a vendor's library adds some";

}  // namespace fp::record
