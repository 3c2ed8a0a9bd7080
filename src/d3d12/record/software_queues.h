// Puts the work of all queues in an order that the GPU can run. What stands behind a wait that is
// not met yet cannot be planned: its states and uploads are not known. While a capture runs, such
// work is held back. Otherwise the runtime gets it at once, and only its effect on states waits.
#pragma once

#include <chrono>
#include <deque>

#include "d3d12/record/hold.h"

namespace fp::record {

struct QueueWork {
  enum class Kind : uint8_t { Execute, Signal, Wait, Other };

  Kind kind{};
  std::vector<SubmittedList> lists;
  ObjectPtr fence;
  uint64_t value = 0;
  Bytes call;

  bool passed = false;  // The runtime has it.
  bool met = false;     // A wait whose fence has had the value since, whatever it has now.
  bool spent = false;   // A held wait that the runtime must not get in its turn.
  uint64_t number = 0;  // Among the program's submissions, from 1.
  std::vector<Hold> holds;
  std::chrono::steady_clock::time_point held_since;
};

// Carries the work out.
class QueueWorker {
 public:
  virtual ~QueueWorker() = default;
  // It is about to be held. False if it might not run later, and so must not be.
  virtual bool prepare_to_hold(const ObjectPtr& /*queue*/, QueueWork& /*work*/) { return true; }
  // Its turn has come. Returns the runtime's answer.
  virtual HRESULT run(const ObjectPtr& queue, const QueueWork& work, bool was_held) = 0;
  // The runtime gets it out of turn, with no capture running. Its turn is told to `catch_up`.
  virtual HRESULT run_early(const ObjectPtr& queue, const QueueWork& work) = 0;
  virtual void catch_up(const ObjectPtr& queue, const QueueWork& work) = 0;
  // The runtime gets a held wait just before the signal that meets it. Its turn is told to `run`.
  virtual void start_wait(const ObjectPtr& queue, const QueueWork& wait) = 0;
};

class SoftwareQueues {
 public:
  explicit SoftwareQueues(QueueWorker& worker) : worker_(worker) {}

  HRESULT add(const ObjectPtr& queue, QueueWork work, bool may_hold);

  // The program has given the fence this value from the CPU.
  void signalled(Object& fence, uint64_t value);

  // Runs all whose turn has come.
  void advance();

  // Runs the queue's held work out of turn, behind its waits.
  void release(const ObjectPtr& queue);

  bool has_waiting() const { return !lines_.empty(); }
  // The queues that have held work since before `time`.
  std::vector<ObjectPtr> holding(std::chrono::steady_clock::time_point time =
                                     std::chrono::steady_clock::time_point::max()) const;

 private:
  struct Line {
    ObjectPtr queue;
    std::deque<QueueWork> work;  // What was passed stands before what is held.
  };

  // The fence is sure to get this value, or has `reached` it.
  void promise(Object& fence, uint64_t value, bool reached);
  bool advance_once(Line& line);
  void start_waits_for(const QueueWork& signal);
  void run_held(const ObjectPtr& queue, const QueueWork& work);

  QueueWorker& worker_;
  std::map<ObjectId, Line> lines_;  // None is empty.
};

}  // namespace fp::record
