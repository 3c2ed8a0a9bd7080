#include "inspect/image_files.h"

#include "base/error.h"
#include "format/setting_values.h"

namespace fp {

Bytes encode_for(const FrameFile& file, const CheckpointInfo& copy, std::optional<uint64_t> sample,
                 const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  const auto one_sample = [&] { return checkpoint_bytes(file, copy, sample.value_or(0)); };
  if (extension == ".raw") return checkpoint_bytes(file, copy, sample);
  if (extension == ".png") return encode_png(make_picture(copy, one_sample()));
  if (extension == ".exr") return encode_exr(copy, one_sample());
  if (extension == ".dds") return encode_dds(copy, one_sample());
  if (extension == ".npy") return encode_npy(copy, one_sample());
  bad_input("cannot tell what to write to {}: end its name with .npy, .exr, .dds, .png or .raw",
            path.string());
}

}  // namespace fp
