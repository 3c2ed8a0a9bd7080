// Fills the tables of events, markers, submissions and frames.
#pragma once

#include <map>
#include <unordered_map>

#include "d3d12/timeline/marker_stack.h"
#include "d3d12/timeline/records.h"
#include "store/frame_writer.h"

namespace fp {

struct EventPlace {
  int64_t event = 0;
  std::optional<int64_t> marker;  // The innermost that encloses it.
};

class EventTables {
 public:
  explicit EventTables(FrameWriter& file);

  void set_first_frame(int64_t number) { frame_ = number; }

  // Returns where each call fell. A view, which is no event, falls on the call before it.
  std::vector<EventPlace> add(const records::Submission& submission, D3D12_COMMAND_LIST_TYPE type);
  void add(const records::QueueCall& call);
  EventPlace add(const records::Present& present);
  // Those that are not open already begin at the next event.
  void add(const records::OpenMarkers& open);

  // Ends the markers and the frame that are still open.
  void finish();

  int64_t events() const { return last_event_; }
  int64_t frames() const { return frames_; }

 private:
  struct OpenMarker {
    int64_t id;
    std::optional<int64_t> parent;
    std::string name;
    int64_t first_event;
  };

  EventPlace add_event(ObjectId queue, std::string_view call, const std::string& arguments);
  EventPlace add_call(ObjectId queue, const api::Call& call);
  void begin_marker(ObjectId queue, std::string name, MarkerPlace place);
  std::optional<int64_t> innermost_marker(ObjectId queue);
  void write_marker(const OpenMarker& marker);
  void end_frame();

  Statement insert_name_, insert_arguments_, insert_event_, insert_marker_, insert_submission_,
      insert_frame_;
  std::map<std::string, int64_t, std::less<>> names_;
  std::unordered_map<Hash, int64_t> argument_sets_;
  std::map<ObjectId, MarkerStack<OpenMarker>> markers_;  // By queue.
  std::optional<int64_t> submission_;
  int64_t last_event_ = 0;
  int64_t last_marker_ = 0;
  int64_t last_submission_ = 0;
  int64_t frame_ = 1;
  int64_t frame_start_ = 1;
  int64_t frames_ = 0;
};

}  // namespace fp
