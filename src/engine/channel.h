// Messages between a worker and the process that started it. Each way is a file that only grows:
// Wine passes on no handle but the standard three, which a runtime may print to. A large body
// has a file of its own, which goes once it is read.
#pragma once

#include <filesystem>
#include <fstream>

#include "model/runtime.h"

namespace fp {

enum class MessageKind : uint8_t {
  // To the worker.
  Setup,
  Job,
  End,
  // From it.
  Started,
  Opened,  // A RanOn for the capture, and one for the device.
  Progress,
  Part,  // Of a job's result, so that a crash does not lose it.
  Result,
  Failed,
};

struct Message {
  MessageKind kind{};
  Bytes body;
};

struct WorkerSetup {
  std::string api;
  RuntimeRequest runtime;

  FP_FIELDS(api, runtime)
};

constexpr std::string_view kWorkerOption = "--worker=";  // The channel's folder follows.
constexpr const char* kCrashReport = "crash";            // A file in that folder.

class Channel {
 public:
  enum class End : uint8_t { Client, Worker };

  Channel(const std::filesystem::path& folder, End end);

  void send(MessageKind kind, ByteView body = {});
  // Empty until a whole message is there.
  std::optional<Message> receive();

 private:
  std::filesystem::path body_file(End from, uint64_t number) const;

  std::filesystem::path folder_;
  End end_;
  uint64_t large_sent_ = 0;
  uint64_t large_received_ = 0;
  std::ofstream out_;
  std::ifstream in_;
  std::streamoff read_ = 0;
  Bytes received_;
};

}  // namespace fp
