#include "d3d12/shader/program_database.h"

#include "base/error.h"

namespace fp::dxbc {

ProgramDatabase::ProgramDatabase(ByteView file) {
  constexpr size_t kMagicBytes = 32, kInfoHeaderBytes = 28;
  ByteReader header(file);
  header.take(kMagicBytes);
  const auto [block_bytes, free_map, blocks, directory_bytes, unused, map_block] =
      take_all<uint32_t, 6>(header);
  uint64_t left = file.size();  // Streams that shared their blocks could fill any memory.
  const auto block = [&](uint64_t number) {
    if (block_bytes == 0 || (number + 1) * block_bytes > file.size())
      bad_input("a block lies outside the program database");
    return file.subspan(number * block_bytes, block_bytes);
  };
  const auto gather = [&](ByteReader& numbers, uint32_t size) {
    if (size > std::exchange(left, left - size))
      bad_input("a program database is smaller than its streams");
    Bytes bytes;
    while (bytes.size() < size)
      std::ranges::copy(block(numbers.get<uint32_t>()), std::back_inserter(bytes));
    return Bytes(bytes.begin(), bytes.begin() + size);
  };
  ByteReader map(block(map_block));
  const Bytes directory = gather(map, directory_bytes);
  ByteReader numbers(directory);
  for (ByteReader sizes(numbers.take(uint64_t{numbers.get<uint32_t>()} * kWord)); !sizes.done();) {
    const auto size = sizes.get<uint32_t>();
    streams_.push_back(gather(numbers, size == UINT32_MAX ? 0 : size));
  }

  // A hash table, with a set of bits each for the places that are filled and deleted.
  ByteReader info(stream(kInfo));
  info.take(kInfoHeaderBytes);
  const ByteView names = info.take(info.get<uint32_t>());
  const auto [count, capacity] = take_all<uint32_t, 2>(info);
  for (int set = 0; set < 2; ++set) info.take(uint64_t{info.get<uint32_t>()} * kWord);
  for (uint32_t each = 0; each < count; ++each) {
    const auto [name, number] = take_all<uint32_t, 2>(info);
    names_[name_in(names, name)] = number;
  }
}

ByteView ProgramDatabase::stream(uint32_t number) const {
  if (number >= streams_.size()) bad_input("a program database lacks its stream {}", number);
  return streams_[number];
}

ByteView ProgramDatabase::named(const std::string& name) const {
  return names_.contains(name) ? stream(names_.at(name)) : ByteView();
}

std::string take_name(ByteReader& in) {
  constexpr size_t kLongest = 4096;
  std::string name;
  while (const char letter = in.get<char>()) {
    if ((name += letter).size() > kLongest) bad_input("a name is longer than {} bytes", kLongest);
  }
  return name;
}

std::string name_in(ByteView table, uint64_t offset) {
  ByteReader in(table);
  in.take(offset);
  return take_name(in);
}

std::vector<DebugRecord> debug_records(ByteView all) {
  std::vector<DebugRecord> records;
  for (ByteReader in(all); !in.done();) {
    const ByteView whole = in.take(in.get<uint16_t>());
    records.push_back(
        {.kind = ByteReader(whole).get<uint16_t>(), .body = whole.subspan(sizeof(uint16_t))});
  }
  return records;
}

}  // namespace fp::dxbc
