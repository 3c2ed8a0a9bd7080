// Turns the calls of a submission into Actions.
#pragma once

#include <functional>

#include "d3d12/interpret/action.h"

namespace fp {

class Interpreter {
 public:
  explicit Interpreter(Objects& objects) : action_(objects) {}

  void start_list(ByteView tape);
  bool at_end_of_list() const { return rest_.empty(); }

  // The list's next call. A View is given too, as an action of the kind Nothing.
  const Action& next(api::Arena& arena, api::Translator& translator);
  // An untranslated call from anywhere.
  const Action& see(const api::Call& call);

  // Leaves out so many calls, which have no Views.
  void skip(uint32_t calls, size_t bytes);
  // The next action comes with these.
  void show_with_next(const SkippedDraws& draws) { skipped_ = &draws; }
  uint32_t next_number() const { return calls_; }

  const Action& last() const { return action_; }

 private:
  Action action_;
  ByteView rest_;
  const SkippedDraws* skipped_ = nullptr;
  uint32_t calls_ = 0;
  size_t lists_ = 0;
  bool starts_list_ = false;
  bool after_view_ = false;
};

struct Skim;

struct TapedList {
  ByteView calls;
  bool foreign = false;  // Calls may be missing, so nothing can be put into it.
  const Skim* skim = nullptr;
};

using ActionVisitor = std::function<void(const Action&)>;

// Gives the action of every call but the Views, and those that a skim leaves out. `translator` is
// shown all that the calls name, and must change none of it.
void interpret(std::span<const TapedList> lists, Objects& objects, const ActionVisitor& visitor,
               api::Translator* translator = nullptr);

// The same for a call of a queue, or for any other that needs no objects and no earlier calls.
void interpret_one(ByteView call, const ActionVisitor& visitor);

}  // namespace fp
