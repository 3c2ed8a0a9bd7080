// The command line's side of --rules and --profile: it passes on what the program says, and keeps
// the profile on disk.
#pragma once

#include "engine/profile.h"
#include "format/capture_settings.h"
#include "live/message_files.h"

namespace fp {

class LiveRun {
 public:
  // Refuses bad rules, and a profile that cannot be written. With neither, it does nothing.
  LiveRun(const CaptureSettings& settings, const std::filesystem::path& program,
          const std::optional<std::filesystem::path>& capture,
          const std::filesystem::path& spool_folder);

  // Many times a second, while the program runs.
  void follow();
  // Once it has ended. False if a profile was asked for, and none was written.
  bool finish();

 private:
  void read_messages();
  void take(const std::string& process, const live::Message& message);
  bool save();

  const CaptureSettings& settings_;
  const std::string program_;
  live::MessageReader messages_;
  std::map<std::string, std::vector<std::string>> rules_;  // Those in force, by process.
  std::set<std::string> applied_, failures_;
  Profile profile_;
  bool is_saved_ = true;
  std::chrono::steady_clock::time_point next_save_;
};

}  // namespace fp
