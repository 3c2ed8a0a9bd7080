// The rules that are in force in the program. A file's fault may show only when a draw comes that
// its rule selects, so the last few readings are kept to go back to.
#pragma once

#include <deque>
#include <thread>

#include "live/message_files.h"
#include "live/rule_set.h"

namespace fp::live {

class LiveRules {
 public:
  LiveRules(std::filesystem::path file, MessageWriter& messages);

  // Reads the file again if it, or one that it leads to, has changed. Safe on any thread.
  void look();
  // Calls look() from now on, on a thread of its own.
  void keep_looking();
  // For a file that a shader includes, right before it is read. Safe on any thread.
  void watch(const std::filesystem::path& included);

  // Edits one submission, and gives the entries that changed it. It throws an Error if a rule is
  // bad, and is then called again with the rules from before.
  using Editor = std::function<std::set<uint32_t>(const std::shared_ptr<RuleSet>& rules)>;
  // Gives the text of the rules that changed it. For one thread at a time.
  std::vector<std::string> apply(const Editor& edit);

 private:
  struct Reading {
    std::shared_ptr<RuleSet> rules;
    std::set<uint32_t> applied;
  };
  void read();
  void take_latest();

  const std::filesystem::path file_;
  MessageWriter& messages_;

  std::mutex files_mutex_;
  WatchedFiles files_;
  std::mutex latest_mutex_;
  std::shared_ptr<RuleSet> latest_;  // Until apply() takes it.

  std::deque<Reading> readings_;  // The first has no rules, and the last is in force.
  std::jthread looker_;
};

}  // namespace fp::live
