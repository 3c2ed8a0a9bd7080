// Gives a draw other root arguments, and gives the next ones the program's again.
#pragma once

#include <set>

#include "d3d12/edit/tape_edit.h"

namespace fp::edit {

// Serves the draws of one list, or its dispatches. Where it can it rewrites the program's own call
// instead of adding one, so that events keep their ids.
class RootArguments {
 public:
  struct Value {
    D3D12_ROOT_PARAMETER_TYPE type{};
    uint64_t bits = 0;
  };
  using Place = std::pair<uint32_t, uint32_t>;  // A parameter, and a word of its constants.
  using Values = std::map<Place, Value>;

  RootArguments(TapeEdit& tape, bool compute) : tape_(&tape), compute_(compute) {}

  // Every call of the list, in order.
  void follow(uint32_t number);

  // For each draw. Its own `signature` starts with the parameters of the program's.
  void bind(uint32_t draw, ObjectId signature, const Values& changed);

 private:
  struct Argument {
    Value value;
    uint32_t setter = 0;
  };

  template <class Calls>
  void follow_as(uint32_t number);
  template <class Calls>
  void bind_as(uint32_t draw, ObjectId signature, const Values& changed);
  template <class Calls>
  void rewrite(uint32_t setter, const Values& changed);

  TapeEdit* tape_;
  bool compute_;
  ObjectId signature_ = ObjectId::None;
  std::vector<ID3D12DescriptorHeap*> heaps_;
  std::map<Place, Argument> arguments_;  // The program's.
  std::set<Place> overwritten_;
  uint32_t last_draw_ = 0;
};

}  // namespace fp::edit
