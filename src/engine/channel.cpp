#include "engine/channel.h"

#include <utility>

#include "base/error.h"
#include "base/files.h"

namespace fp {
namespace {
constexpr size_t kMessageHead = sizeof(MessageKind) + sizeof(uint64_t);
constexpr uint64_t kLargeBody = 64 * 1024;
}  // namespace

Channel::Channel(const std::filesystem::path& folder, End end) : folder_(folder), end_(end) {
  const std::filesystem::path jobs = folder / "jobs";
  const std::filesystem::path replies = folder / "replies";
  if (end == End::Client) write_unflushed(replies, {});
  out_.open(end == End::Client ? jobs : replies, std::ios::binary | std::ios::app);
  in_.open(end == End::Client ? replies : jobs, std::ios::binary);
  if (!in_ || !out_) bad_input("the temporary folder {} cannot be used", folder.string());
}

std::filesystem::path Channel::body_file(End from, uint64_t number) const {
  return folder_ / text("{}-{}", from == End::Client ? "job" : "reply", number);
}

void Channel::send(MessageKind kind, ByteView body) {
  const Bytes head = packed(std::pair(kind, uint64_t{body.size()}));
  if (body.size() >= kLargeBody)
    write_unflushed(body_file(end_, large_sent_++), std::exchange(body, {}));
  for (const ByteView part : {ByteView(head), body})
    out_.write(reinterpret_cast<const char*>(part.data()), std::ssize(part));
  if (!out_.flush())
    bad_input("the replay's results could not be written to {}; free some space there",
              folder_.parent_path().string());
}

std::optional<Message> Channel::receive() {
  const auto has = [&](size_t size) {
    if (const size_t had = received_.size(); had < size) {
      received_.resize(size);
      in_.clear();
      in_.seekg(read_);  // Wine's C library reads nothing more after the end, until a seek.
      in_.read(reinterpret_cast<char*>(&received_[had]), static_cast<std::streamsize>(size - had));
      received_.resize(had + in_.gcount());
      read_ += in_.gcount();
    }
    return received_.size() >= size;
  };
  if (!has(kMessageHead)) return std::nullopt;
  const auto [kind, size] = unpacked<std::pair<MessageKind, uint64_t>>(received_);
  if (size >= kLargeBody) {
    received_.clear();
    const std::filesystem::path file =
        body_file(end_ == End::Client ? End::Worker : End::Client, large_received_++);
    Bytes body(size);
    if (!std::ifstream(file, std::ios::binary)
             .read(reinterpret_cast<char*>(body.data()), std::ssize(body)))
      bad_input("the temporary file {} cannot be read", file.string());
    std::filesystem::remove(file);
    return Message{kind, std::move(body)};
  }
  if (!has(kMessageHead + size)) return std::nullopt;
  received_.erase(received_.begin(), received_.begin() + kMessageHead);
  return Message{kind, std::exchange(received_, {})};
}

}  // namespace fp
