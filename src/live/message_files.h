// Carries messages through files in the spool folder. Each is written whole and at once, so a
// program that is killed loses none. A process writes one part after another, and the reader
// removes those that it has read.
#pragma once

#include <filesystem>
#include <fstream>
#include <mutex>
#include <set>

#include "live/messages.h"

namespace fp::live {

// Safe on any thread.
class MessageWriter {
 public:
  // With no folder, notes only go to the log.
  explicit MessageWriter(std::filesystem::path folder, uint64_t part_bytes = 4 * kMiB);
  // That of a program: it has a folder if a command line reads there.
  static std::unique_ptr<MessageWriter> for_program(const std::string& spool_folder);

  void send(const Message& message);
  // Unless it has sent the same before.
  void send_once(const Message& message);
  // The tool has failed in a submission, which then runs as the program gave it.
  void report_fault(std::string_view why, bool has_rules);
  // It goes to the log too.
  void say(const std::string& note) { send(Note{note}); }

 private:
  void write(const Message& message, ByteView bytes);

  const std::filesystem::path folder_;
  const uint64_t part_bytes_;
  const std::string process_;
  std::mutex mutex_;
  std::ofstream file_;
  uint64_t part_ = 0;
  uint64_t written_ = 0;  // To this part.
  std::set<Bytes> sent_;
};

class MessageReader {
 public:
  explicit MessageReader(std::filesystem::path folder) : folder_(std::move(folder)) {}

  using Taker = std::function<void(const std::string& process, const Message& message)>;
  // Gives those that have come since the last time, in each process's order.
  void read(const Taker& take);

 private:
  struct Place {
    uint64_t part = 1;
    uint64_t offset = 0;
  };
  void read_part(const std::string& process, Place& place, const Taker& take) const;

  std::filesystem::path folder_;
  std::map<std::string, Place> processes_;
};

}  // namespace fp::live
