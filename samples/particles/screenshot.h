// Saves a presented frame as a PNG file.
#pragma once

#include <filesystem>

#include "gpu/device.h"

namespace particles {

class Screenshot {
 public:
  // Records a copy of the current back buffer, which is ready to present.
  explicit Screenshot(const Device& device);

  // Once the GPU has finished that frame. A failure leaves an existing file as it was.
  void save(const std::filesystem::path& file) const;

 private:
  D3D12_PLACED_SUBRESOURCE_FOOTPRINT layout_{};
  Resource copy_;
};

}  // namespace particles
