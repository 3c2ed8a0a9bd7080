// What a capture holds, in brief.
#pragma once

#include <map>
#include <vector>

#include "format/ids.h"
#include "store/frame_file.h"

namespace fp {

struct GapInfo {
  std::string kind;
  std::optional<EventId> event;
  std::optional<ObjectId> resource;
  std::string resource_name;
  std::string reason;
};

struct FileSummary {
  uint64_t file_bytes = 0;
  uint64_t format_version = 0;
  std::map<std::string, std::string> meta;
  std::vector<std::pair<std::string, int64_t>> counts;  // Of rows, by table.
  std::vector<GapInfo> gaps;
};

FileSummary summarise(const FrameFile& file);

}  // namespace fp
