// The rules for legacy resource states, as Microsoft's documentation gives them.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace scenes {

class StateModel {
 public:
  enum class Sort : uint8_t { Texture, BufferOrSimultaneous, Fixed };

  void add(const void* resource, Sort sort, uint32_t subresources, uint32_t state);
  // `halves` has the barrier's BEGIN_ONLY and END_ONLY flags.
  void transition(const void* resource, uint32_t subresource, uint32_t from, uint32_t to,
                  uint32_t halves);
  void use(const void* resource, uint32_t subresource, uint32_t state);

  void start_submission(bool on_copy_queue) { on_copy_queue_ = on_copy_queue; }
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
  };

  void each(const void* resource, uint32_t subresource, auto step);

  std::map<const void*, Tracked> resources_;
  bool on_copy_queue_ = false;
};

}  // namespace scenes
