// The streams of a program database, as Microsoft's microsoft-pdb repository describes them.
#pragma once

#include <map>
#include <string>

#include <array>
#include "format/byte_stream.h"

namespace fp::dxbc {

// Its methods throw an Error for a damaged one.
class ProgramDatabase {
 public:
  enum Stream : uint8_t { kInfo = 1, kTypes, kModules };

  explicit ProgramDatabase(ByteView file);

  ByteView stream(uint32_t number) const;
  // Empty if there is none.
  ByteView named(const std::string& name) const;

 private:
  std::vector<Bytes> streams_;
  std::map<std::string, uint32_t> names_;
};

template <class T, size_t kCount>
std::array<T, kCount> take_all(ByteReader& in) {
  std::array<T, kCount> all;
  for (T& each : all) each = in.get<T>();
  return all;
}

// Up to the next zero, which is taken too.
std::string take_name(ByteReader& in);
std::string name_in(ByteView table, uint64_t offset);

// Of symbols or of types.
struct DebugRecord {
  uint16_t kind = 0;
  ByteView body;
};
std::vector<DebugRecord> debug_records(ByteView all);

}  // namespace fp::dxbc
