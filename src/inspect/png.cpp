#include "inspect/image_files.h"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb/stb_image_write.h>

#include <new>

namespace fp {

Bytes encode_png(const Picture& picture) {
  const auto append = [](void* file, void* data, int size) {
    Bytes& bytes = *static_cast<Bytes*>(file);
    const ByteView piece = view_bytes(data, size);
    bytes.insert(bytes.end(), piece.begin(), piece.end());
  };
  constexpr int kChannels = 3;
  Bytes file;
  if (!stbi_write_png_to_func(append, &file, static_cast<int>(picture.width),
                              static_cast<int>(picture.height), kChannels, picture.rgb.data(), 0)) {
    throw std::bad_alloc();
  }
  return file;
}

}  // namespace fp
