// Finds the events of a capture that a rule selects.
#pragma once

#include "rules/rule.h"
#include "store/frame_file.h"

namespace fp::edit {

struct Selected {
  int64_t event = 0;
  bool draws = false;
};

class Selection {
 public:
  explicit Selection(const FrameFile& file);

  // In order. Refuses the rule if there are none.
  std::vector<Selected> events_of(const Rule& rule) const;

 private:
  enum class Kind : uint8_t { Draw, Dispatch, Transfer };

  struct Work {
    int64_t event = 0;
    Kind kind{};
    int64_t pass = 0;
    int64_t marker = 0;
    int64_t pipeline = 0;
  };

  std::vector<int64_t> markers_with(const Rule& rule) const;
  std::vector<int64_t> pipelines_with(const Rule& rule, Stage stage) const;
  std::string why_none(const Rule& rule) const;

  const FrameFile& file_;
  std::vector<Work> work_;
};

// For a rule that has changed none of the events that it selects.
[[noreturn]] void refuse_as_idle(const Rule& rule, Stage replaced);

// The start of a block of ids that none of the capture's resources, pipelines and copies has.
uint64_t first_free_id(const FrameFile& file);

}  // namespace fp::edit
