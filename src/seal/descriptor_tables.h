// Fills the tables behind the view `descriptors`, and the table `run_values`.
#pragma once

#include "seal/binding_sets.h"

namespace fp {

class DescriptorTables {
 public:
  DescriptorTables(FrameWriter& file, ViewJson view_json) : file_(file), views_(view_json) {}

  void add_heap(ObjectId id, std::string_view kind, uint64_t slots) {
    file_.insert("OR IGNORE INTO descriptor_heaps", id, kind, slots);
  }
  // Gives its id.
  int64_t add_content(const BindingRow& content);
  // The slot holds `content` from that event on.
  void add(ObjectId heap, uint32_t slot, int64_t event, int64_t content);

  // A place is a byte of a buffer, or a slot of a heap. A view's handle has none.
  void add_run_value(uint64_t value, int64_t event, std::optional<ObjectId> object,
                     std::optional<uint64_t> place);

 private:
  struct Meaning {
    std::optional<ObjectId> object;
    std::optional<uint64_t> place;
    int64_t last_event = 0;
  };

  FrameWriter& file_;
  ViewTexts views_;
  ByteWriter scratch_;
  Numbering contents_;
  Numbering run_values_;
  std::vector<Meaning> meanings_;  // By those numbers.
};

}  // namespace fp
