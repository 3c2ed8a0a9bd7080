// Fills the tables behind the views `bindings` and `possible_uses`.
#pragma once

#include <unordered_map>

#include "d3d12/seal/binding_rows.h"
#include "d3d12/seal/list_state.h"
#include "d3d12/seal/sealed_objects.h"
#include "d3d12/timeline/call_records.h"

namespace fp {

struct DrawShape {
  bool draws = false;  // Or else it dispatches.
  bool indexed = false;
  const CommandSignatureInfo* indirect = nullptr;
  // The capture did not follow what it reaches, so the recorded descriptors may be older ones.
  bool skipped = false;
};

class BindingTables {
 public:
  BindingTables(FrameWriter& file, SealedObjects& objects);

  // Descriptors and resources may have changed.
  void start_submission();

  void add(int64_t event, const ListState& state, DrawShape shape);

  using Rows = std::vector<BindingRow>;

  // What the shaders reach through records alone. These are uses, and too many to be bindings.
  Rows rows_of_command(const Bindings& bound, DrawShape shape, ByteView command);
  Rows rows_of_local(int64_t event, const Bindings& bound, const LocalArguments& local);

 private:
  // Registers of one shader that one root parameter feeds.
  struct Feed {
    Reach reach;
    uint32_t slot = 0;
    uint32_t space = 0;
    const std::vector<NamedBinding>* names = nullptr;
    std::optional<uint32_t> constants;  // How many, if it is root constants.
    bool whole_heap = false;
  };

  // The bindings of a draw's tables, and the sets of what its large arrays hold.
  struct TableSets {
    std::optional<int64_t> listed;
    std::vector<int64_t> possible;
  };

  const std::vector<Feed>& feeds_of(ObjectId pipeline, ObjectId signature);
  std::vector<Feed> find_feeds(ObjectId pipeline, const RootSignature* signature) const;
  static BindingRow row_for(const Feed& feed, uint32_t index);
  void add_targets(const ListState& state, DrawShape shape, Rows& rows);
  Rows fixed_rows(const ListState& state, DrawShape shape);
  void add_geometry(const Bindings& bound, DrawShape shape, Rows& rows);
  BindingRow root_view(const Feed& feed, uint64_t argument);
  void add_table(const Feed& feed, const DescriptorHeapInfo* heap, uint64_t argument, Rows& listed,
                 std::vector<int64_t>& possible);
  static void add_uncaptured_table(const Feed& feed, Rows& listed);
  static BindingRow array_row(const Feed& feed);
  void add_slot(BindingRow row, const Reach& reach, const Descriptor& view, Rows& rows);
  const DescriptorHeapInfo* bound_heap(const Bindings& bound, D3D12_DESCRIPTOR_RANGE_TYPE type);
  std::optional<int64_t> set_of(const Rows& rows);

  SealedObjects& objects_;
  Statement insert_binding_, insert_member_, insert_set_;
  ByteWriter scratch_;
  std::unordered_map<Hash, int64_t> bindings_, sets_;
  std::map<std::pair<ObjectId, ObjectId>, std::vector<Feed>> feeds_;
  // These last for one submission.
  std::map<std::pair<ObjectId, const RootSignature*>, std::vector<Feed>> local_feeds_;
  std::map<std::vector<uint64_t>, TableSets> tables_;
  using Slots = std::tuple<ObjectId, uint64_t, uint32_t, D3D12_DESCRIPTOR_RANGE_TYPE, bool, bool>;
  std::map<Slots, std::optional<int64_t>> arrays_;
};

}  // namespace fp
