// The facts of a capture's draws, as hashes of their parts. Parts with equal hashes have equal
// facts, in any two captures. Rows are read as they are asked for, with their neighbours.
#pragma once

#include <memory>
#include <unordered_map>

#include "inspect/action_facts.h"
#include "inspect/bound_constants.h"

namespace fp {

inline Hash joined_hash(Hash a, Hash b) {
  const std::array both{a, b};
  return hash_bytes(view_bytes(&both, sizeof both));
}

// Serves one thread.
class DrawDigests {
 public:
  struct Binding {
    int64_t id = 0;
    uint64_t place = 0;
    Hash state;
    std::unique_ptr<const ConstantBinding> constants;  // Null unless it has values.
    uint64_t name = 0;                                 // Of those.
  };
  struct Draw {
    int64_t id = 0;  // Its event.
    int64_t pipeline = 0;
    Hash call;
    Hash fixed_state;
    std::vector<int64_t> sets;
  };

  explicit DrawDigests(const FrameFile& file);

  // Null for one with records, whose facts do not come apart so.
  const Draw* find(uint64_t event);
  // By their places.
  void list_bindings(const Draw& draw, std::vector<const Binding*>& all);
  // As a row of `bindings`.
  Json row_of(const Binding& binding);

  ActionFacts facts;
  BoundConstants constants;

 private:
  struct Member {
    int64_t id = 0;  // Of the set.
    const Binding* binding = nullptr;
  };
  // Runs of rows that are sorted by their ids, each by its first.
  template <class Row>
  using Pages = std::unordered_map<int64_t, std::vector<Row>>;
  template <class Row>
  using ReadPage = std::vector<Row> (DrawDigests::*)(int64_t first, int64_t last);

  template <class Row>
  std::span<const Row> rows_with(int64_t id, Pages<Row>& pages, ReadPage<Row> read);
  std::vector<Binding> read_bindings(int64_t first, int64_t last);
  std::vector<Member> read_sets(int64_t first, int64_t last);
  std::vector<Draw> read_draws(int64_t first, int64_t last);

  Json current_row() const;

  bool has_sets_;
  Statement binding_rows_, set_rows_, draw_rows_, draw_sets_, pipeline_rows_, state_row_;
  Pages<Binding> bindings_;
  Pages<Member> sets_;
  Pages<Draw> draws_;
  std::unordered_map<Hash, uint64_t> places_;
  std::unordered_map<int64_t, Hash> pipelines_, states_;
};

}  // namespace fp
