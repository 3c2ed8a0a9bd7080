// What a job has at hand in the worker.
#pragma once

#include "engine/channel.h"
#include "inspect/redo.h"
#include "model/backend.h"
#include "store/frame_file.h"

namespace fp {

class JobSite {
 public:
  JobSite(Channel& channel, const WorkerSetup& setup);

  // It is opened once, and serves every job.
  Device& device();
  // Throws an Error that lists what the capture needs and the runtime lacks.
  std::unique_ptr<Replayer> load(const FrameFile& file, const Rules& rules = {});

  // The same, for questions. It lasts until one is asked about another file, or this one changes.
  Redo& redo(const std::string& file);

  void send_part(ByteView part) { channel_.send(MessageKind::Part, part); }
  // Cheap enough to call for every item.
  Progress progress();

  const Backend& backend;
  const RuntimeRequest runtime;

 private:
  void require_runtime_for(const FrameFile& file, Purpose purpose);

  Channel& channel_;
  std::unique_ptr<Device> device_;
  std::pair<std::string, std::filesystem::file_time_type> redone_file_;
  std::unique_ptr<Redo> redo_;
};

}  // namespace fp
