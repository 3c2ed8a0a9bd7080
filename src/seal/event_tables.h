// Fills the tables of events, markers, submissions and frames.
#pragma once

#include <map>

#include "base/numbering.h"
#include "model/action.h"
#include "model/marker_stack.h"
#include "store/frame_writer.h"

namespace fp {

struct EventPlace {
  int64_t event = 0;
  std::optional<int64_t> marker;  // The innermost that encloses it.
};

struct EventCall {
  std::string_view name;
  std::string arguments;  // As JSON.
  ActionKind kind{};
  std::string marker;
  bool is_setting = false;  // It sets state that no row of a draw shows.
};

class EventTables {
 public:
  explicit EventTables(FrameWriter& file) : file_(file) {}

  void set_first_frame(int64_t number) { frame_ = number; }

  // Calls that are added between these two are the submission's. The first is that of the queue.
  void begin_submission(ObjectId queue, const EventCall& call);
  void end_submission(ObjectId queue, std::string_view queue_type, size_t lists);

  EventPlace add(ObjectId queue, const EventCall& call);
  EventPlace add_present(ObjectId queue, ObjectId back_buffer);

  // Outermost first. Those that are not open already begin at the next event.
  void set_open_markers(ObjectId queue, std::span<const std::pair<std::string, MarkerPlace>> open);

  // Ends the markers and the frame that are still open.
  void finish();

  int64_t events() const { return last_event_; }
  int64_t last_dispatch() const { return last_dispatch_; }
  int64_t frames() const { return frames_; }

 private:
  struct OpenMarker {
    int64_t id;
    std::optional<int64_t> parent;
    std::string name;
    int64_t first_event;
  };

  void begin_marker(ObjectId queue, std::string name, MarkerPlace place);
  std::optional<int64_t> innermost_marker(ObjectId queue);
  void write_marker(const OpenMarker& marker);
  void end_frame();

  std::map<std::string, int64_t, std::less<>> names_;
  Numbering argument_sets_;
  std::map<ObjectId, MarkerStack<OpenMarker>> markers_;  // By queue.
  FrameWriter& file_;
  std::optional<int64_t> submission_;
  int64_t last_event_ = 0;
  int64_t last_dispatch_ = 0;
  int64_t submission_start_ = 0;
  int64_t last_marker_ = 0;
  int64_t last_submission_ = 0;
  int64_t frame_ = 1;
  int64_t frame_start_ = 1;
  int64_t frames_ = 0;
};

}  // namespace fp
