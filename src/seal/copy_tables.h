// Fills the tables of resources, passes, checkpoints, contents and gaps.
#pragma once

#include <expected>
#include <span>

#include "model/copies.h"
#include "model/region.h"
#include "seal/event_tables.h"

namespace fp {

struct CopyRow {
  uint64_t id = 0;
  CopyKind kind{};
  int64_t event = 0;
  Region region;
  std::optional<std::string_view> format;
  SubresourcePlace place;
  Shape shape;
  std::optional<int64_t> pass;
  bool inferred = false, order_dependent = false, deferred = false;
};

class CopyTables {
 public:
  explicit CopyTables(FrameWriter& file);

  using Key = std::pair<bool, uint64_t>;  // Whether it is a checkpoint, and its id.

  void set_name(ObjectId resource, std::string_view name) { set_name_.run(name, resource); }
  void add_pass(EventPlace first, int64_t last, uint32_t draws);
  void add(const Gap& gap, std::optional<int64_t> event);
  void add_unchanged(int64_t event, const Region& region, const SubresourcePlace& place);
  // A copy and its bytes, or why there are none, arrive apart and in either order.
  void add(const CopyRow& copy);
  void add_bytes(Key copy, std::expected<Hash, std::string> blob);

  // Each copy whose data never came is a gap.
  void finish();

  int64_t passes() const { return passes_; }
  int64_t checkpoints() const { return checkpoints_; }
  int64_t gaps() const { return gaps_; }

 private:
  struct Halves {
    std::optional<CopyRow> copy;
    std::optional<std::expected<Hash, std::string>> blob;
  };

  void join(const Key& key);

  FrameWriter& file_;
  Statement set_name_;

  std::map<Key, Halves> waiting_;
  int64_t passes_ = 0;
  int64_t checkpoints_ = 0;
  int64_t gaps_ = 0;
};

}  // namespace fp
