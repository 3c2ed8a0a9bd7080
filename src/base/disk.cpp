#include "base/disk.h"

namespace fp {

bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
  std::error_code absent;
  return std::filesystem::equivalent(a, b, absent) ||
         std::filesystem::weakly_canonical(std::filesystem::absolute(a)) ==
             std::filesystem::weakly_canonical(std::filesystem::absolute(b));
}

}  // namespace fp
