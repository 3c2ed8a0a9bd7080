// Tells which earlier calls of a list set the state that a later one uses.
#pragma once

#include <map>
#include <span>

#include "d3d12/api/call.h"
#include "d3d12/timeline/reach.h"

namespace fp {

// Serves one list. Calls go by their numbers, and a result may name one twice.
class NeededState {
 public:
  // Every call of the list but its Views, in order. Its bytes must outlive this.
  void see(const api::Call& call, uint32_t number);

  // For a call that uses no pipeline: the predicate and the open markers.
  std::vector<uint32_t> for_any_call() const;
  std::vector<uint32_t> for_uav_clear() const;
  // A root view or table counts only if `reaches` has it.
  std::vector<uint32_t> for_dispatch(std::span<const Reach> reaches, bool indexes_heaps) const;
  std::vector<uint32_t> for_draw(std::span<const Reach> reaches, bool indexes_heaps, bool indexed,
                                 bool streams) const;

 private:
  using Number = std::optional<uint32_t>;

  struct Argument {
    uint32_t call = 0;
    Number heaps;  // That a table lay in.
  };

  struct Root {
    ObjectId signature = ObjectId::None;
    Number call;
    std::map<uint32_t, Argument> arguments;                       // By parameter.
    std::map<std::pair<uint32_t, uint32_t>, uint32_t> constants;  // By parameter and word.
  };

  template <class Signature, class Constant, class Constants, class... Views>
  bool see_root(Root& root, const api::Call& call, uint32_t number);
  std::vector<uint32_t> for_shaders(const Root& root, std::span<const Reach> reaches,
                                    bool indexes_heaps) const;

  std::vector<uint32_t> markers_;
  Number cleared_, predicate_, pipeline_, heaps_, indices_;
  ByteView heaps_call_;
  Root graphics_, compute_;
  std::map<uint32_t, uint32_t> vertices_, streams_;  // By slot.
  std::map<api::CallId, uint32_t> fixed_;            // The rest of what draws use.
};

}  // namespace fp
