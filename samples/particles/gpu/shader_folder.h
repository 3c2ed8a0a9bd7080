// Watches a folder for compiled shaders that take the place of the built-in ones.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace particles {

struct Shader {
  std::string file_name;  // Empty for a stage that is not used.
  std::span<const unsigned char> built_in;
};

// The entry point ENTRY of shaders/NAME.hlsl.
#define PARTICLES_SHADER(NAME, ENTRY) (Shader{#NAME "." #ENTRY ".dxbc", shaders::NAME##_##ENTRY})

// Equal for as long as a file is not written, made or deleted.
struct FileVersion {
  bool exists = false;
  uint64_t write_time = 0, size = 0;
  bool operator==(const FileVersion&) const = default;
};

class ShaderFolder {
 public:
  // An empty path stands for a folder that stays empty.
  explicit ShaderFolder(std::filesystem::path folder) : folder_(std::move(folder)) {}

  [[nodiscard]] FileVersion version(const Shader& shader) const;

  // The file's bytecode if there is one, or else the built-in. Throws if the file is unusable.
  [[nodiscard]] std::vector<unsigned char> bytecode(const Shader& shader) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace particles
