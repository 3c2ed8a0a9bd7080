#include "screenshot.h"

#include <fstream>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#include <stb/stb_image_write.h>

#include "gpu/readback.h"

namespace particles {
namespace {

void append(void* stream, void* bytes, int size) {
  static_cast<std::ofstream*>(stream)->write(static_cast<const char*>(bytes), size);
}

}  // namespace

Screenshot::Screenshot(const Device& device) {
  const Resource image = device.back_buffer(device.back_buffer_index());
  const D3D12_RESOURCE_DESC desc = description(image);
  uint64_t size = 0;
  device->GetCopyableFootprints(&desc, 0, 1, 0, &layout_, nullptr, nullptr, &size);
  copy_ = device.make_buffer("Screenshot", size, D3D12_HEAP_TYPE_READBACK);

  CommandList& list = device.list();
  const Marker marker(list, "Screenshot");
  const CD3DX12_TEXTURE_COPY_LOCATION from(image.Get(), 0), to(copy_.Get(), layout_);
  transition(list, image, D3D12_RESOURCE_STATE_PRESENT, D3D12_RESOURCE_STATE_COPY_SOURCE);
  list.CopyTextureRegion(&to, 0, 0, 0, &from, nullptr);
  transition(list, image, D3D12_RESOURCE_STATE_COPY_SOURCE, D3D12_RESOURCE_STATE_PRESENT);
}

void Screenshot::save(const std::filesystem::path& file) const {
  const std::vector<std::byte> texels = read_back<std::byte>(copy_);
  const D3D12_SUBRESOURCE_FOOTPRINT& shape = layout_.Footprint;
  const auto partial = std::filesystem::path(file) += "." + std::to_string(GetCurrentProcessId());
  std::ofstream stream(partial, std::ios::binary);
  const bool encoded = stbi_write_png_to_func(append, &stream, static_cast<int>(shape.Width),
                                              static_cast<int>(shape.Height), 4, texels.data(),
                                              static_cast<int>(shape.RowPitch));
  stream.close();
  if (encoded && stream && MoveFileExW(partial.c_str(), file.c_str(), MOVEFILE_REPLACE_EXISTING))
    return;
  DeleteFileW(partial.c_str());
  throw std::runtime_error("cannot write the screenshot " + file.string() +
                           "; check that its folder is writable and has room");
}

}  // namespace particles
