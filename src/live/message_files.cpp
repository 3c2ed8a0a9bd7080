#include "live/message_files.h"

#include <unistd.h>

#include <chrono>
#include <cstdlib>

#include "base/error.h"
#include "base/log.h"
#include "format/standin_files.h"

namespace fp::live {
namespace {

std::string part_ending(uint64_t part) { return text("-{}.messages", part); }

// Its size, the index of its type, and its fields.
Bytes framed(const Message& message) {
  ByteWriter out;
  out.put<uint32_t>(0);
  out.put<uint8_t>(message.index());
  std::visit([&](const auto& each) { pack(out, each); }, message);
  out.replace<uint32_t>(0, out.size() - sizeof(uint32_t));
  return out.copy();
}

template <size_t kIndex = 0>
Message message_from(uint8_t index, ByteView fields) {
  if constexpr (kIndex < std::variant_size_v<Message>) {
    return index == kIndex ? unpacked<std::variant_alternative_t<kIndex, Message>>(fields)
                           : message_from<kIndex + 1>(index, fields);
  } else {
    bad_input("the program sent a message of the unknown kind {}", index);
  }
}

}  // namespace

// A later process may get the same id.
MessageWriter::MessageWriter(std::filesystem::path folder, uint64_t part_bytes)
    : folder_(std::move(folder)),
      part_bytes_(part_bytes),
      process_(
          text("{}_{}", getpid(), std::chrono::steady_clock::now().time_since_epoch().count())) {}

std::unique_ptr<MessageWriter> MessageWriter::for_program(const std::string& spool_folder) {
  const char* const run = std::getenv(kSpoolFolderVariable);
  return std::make_unique<MessageWriter>(run && *run ? spool_folder : "");
}

void MessageWriter::send(const Message& message) {
  const Bytes bytes = framed(message);
  const std::lock_guard lock(mutex_);
  write(message, bytes);
}

void MessageWriter::send_once(const Message& message) {
  const Bytes bytes = framed(message);
  const std::lock_guard lock(mutex_);
  if (sent_.insert(bytes).second) write(message, bytes);
}

void MessageWriter::report_fault(std::string_view why, bool has_rules) {
  send_once(NotTimed{text("some work was not timed: {}", why)});
  if (has_rules) send_once(Note{text("the rules were not applied to some work: {}", why)});
}

void MessageWriter::write(const Message& message, ByteView bytes) {
  if (const auto* note = std::get_if<Note>(&message)) log_line(note->text);
  if (folder_.empty()) return;
  const auto append = [&](ByteView all) {
    file_.write(reinterpret_cast<const char*>(all.data()), std::ssize(all)).flush();
    written_ += all.size();
  };
  // After a failure, as on a full disk, a part may end in the middle of a message.
  const bool has_failed = part_ > 0 && !file_;
  if (part_ == 0 || has_failed || written_ >= part_bytes_) {
    file_.close();
    file_ = std::ofstream(folder_ / (process_ + part_ending(part_ + 1)), std::ios::binary);
    if (!file_) return;
    ++part_;
    written_ = 0;
  }
  if (has_failed)
    append(framed(NotTimed{"some times were lost, since the spool folder could not be written"}));
  append(bytes);
}

void MessageReader::read(const Taker& take) {
  const std::string first = part_ending(1);
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder_, ignored)) {
    const std::string name = entry.path().filename().string();
    if (name.ends_with(first)) processes_.try_emplace(name.substr(0, name.size() - first.size()));
  }
  for (auto& [process, place] : processes_) {
    while (std::filesystem::exists(folder_ / (process + part_ending(place.part + 1)), ignored)) {
      read_part(process, place, take);
      std::filesystem::remove(folder_ / (process + part_ending(place.part)), ignored);
      place = {.part = place.part + 1};
    }
    read_part(process, place, take);
  }
}

void MessageReader::read_part(const std::string& process, Place& place, const Taker& take) const {
  std::ifstream file(folder_ / (process + part_ending(place.part)),
                     std::ios::binary | std::ios::ate);
  const auto from = static_cast<std::streamoff>(place.offset);
  if (!file || file.tellg() <= from) return;
  Bytes bytes(static_cast<std::streamoff>(file.tellg()) - from);
  file.seekg(from).read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
  bytes.resize(file.gcount());
  for (ByteReader in(bytes); in.rest().size() >= sizeof(uint32_t);) {
    const auto size = in.get<uint32_t>();
    if (size > in.rest().size()) return;
    place.offset += sizeof size + size;
    ByteReader one(in.take(size));
    const auto index = one.get<uint8_t>();
    take(process, message_from(index, one.rest()));
  }
}

}  // namespace fp::live
