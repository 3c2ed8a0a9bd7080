// The rules for legacy resource states, as Microsoft's documentation gives them.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace scenes {

// Ends the program with a message unless the rule holds.
void insist(bool holds, const char* rule, uint64_t actual, uint64_t asked);

class StateModel {
 public:
  enum class Sort : uint8_t { Texture, BufferOrSimultaneous, Fixed };

  void add(const void* resource, Sort sort, uint32_t subresources, uint32_t state);
  // `halves` has the barrier's BEGIN_ONLY and END_ONLY flags.
  void transition(const void* resource, uint32_t subresource, uint32_t from, uint32_t to,
                  uint32_t halves);
  void use(const void* resource, uint32_t subresource, uint32_t state);

  // A placed target allows no copy from it before a clear, a discard or a copy has filled it.
  void set_filled(const void* resource, bool filled);
  // `memory` is a heap, or the committed resource itself.
  void place(const void* resource, const void* memory);
  // With 0, it is new.
  void change_residency(const void* memory, int change);

  void start_submission(uint32_t list_type) { list_type_ = list_type; }
  void end_submission();

 private:
  struct Subresource {
    uint32_t state = 0;
    bool promoted = false;
    bool splitting = false;
    bool touched = false;
    bool just_copied = false;  // A barrier moved it to COPY_SOURCE, and a copy read it.
  };
  struct Tracked {
    Sort sort;
    std::vector<Subresource> subresources;
    const void* memory = nullptr;
    bool filled = true;
  };

  void each(const void* resource, uint32_t subresource, auto step);

  std::map<const void*, Tracked> resources_;
  std::map<const void*, int> evictions_;
  uint32_t list_type_ = 0;
};

}  // namespace scenes
