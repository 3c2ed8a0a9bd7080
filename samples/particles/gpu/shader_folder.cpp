#include "gpu/shader_folder.h"

#include <fstream>
#include <stdexcept>

#include "gpu/direct3d.h"

// After the above, which brings the Windows headers that it needs.
#include <d3dcompiler.h>

namespace particles {
namespace {

constexpr uint64_t kMaxShaderBytes = 1 << 20;

uint64_t joined(DWORD high, DWORD low) { return uint64_t{high} << 32 | low; }

UINT stage_of(std::span<const unsigned char> bytecode, const std::string& file_name) {
  ComPtr<ID3D12ShaderReflection> reflection;
  D3D12_SHADER_DESC desc{};
  if (FAILED(
          D3DReflect(bytecode.data(), bytecode.size(), IID_ID3D12ShaderReflection, &reflection)) ||
      FAILED(reflection->GetDesc(&desc))) {
    throw std::runtime_error(file_name + " is not whole DXBC bytecode; compile it again");
  }
  return HIWORD(desc.Version);  // D3D12_SHVER_GET_TYPE, which mingw-w64 lacks.
}

}  // namespace

FileVersion ShaderFolder::version(const Shader& shader) const {
  if (folder_.empty() || shader.file_name.empty()) return {};
  // Not std::filesystem, whose times count whole seconds with mingw-w64.
  WIN32_FILE_ATTRIBUTE_DATA file;
  if (!GetFileAttributesExW((folder_ / shader.file_name).c_str(), GetFileExInfoStandard, &file))
    return {};
  return {
      .exists = true,
      .write_time = joined(file.ftLastWriteTime.dwHighDateTime, file.ftLastWriteTime.dwLowDateTime),
      .size = joined(file.nFileSizeHigh, file.nFileSizeLow)};
}

std::vector<unsigned char> ShaderFolder::bytecode(const Shader& shader) const {
  const FileVersion file = version(shader);
  if (!file.exists) return {shader.built_in.begin(), shader.built_in.end()};
  if (file.size > kMaxShaderBytes)
    throw std::runtime_error(shader.file_name + " is larger than the limit of 1 MiB");
  std::vector<unsigned char> bytes(file.size);
  std::ifstream stream(folder_ / shader.file_name, std::ios::binary);
  if (!stream.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))) {
    throw std::runtime_error(shader.file_name + " cannot be read; save it again");
  }
  // Wine's runtime hands a shader of the wrong stage to the driver.
  if (stage_of(bytes, shader.file_name) != stage_of(shader.built_in, shader.file_name)) {
    throw std::runtime_error(shader.file_name + " is for another stage; check its profile");
  }
  return bytes;
}

}  // namespace particles
