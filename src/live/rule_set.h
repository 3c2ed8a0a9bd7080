// One reading of a file of rules for the running program, and what each of those selects.
#pragma once

#include <set>

#include "live/live_call.h"
#include "live/watched_files.h"
#include "rules/rule.h"

namespace fp::live {

class RuleSet {
 public:
  struct Entry {
    edit::Rule rule;
    std::string shader;  // The bytes of a replacement's file.
  };

  RuleSet() = default;
  // It may hold no rule. Throws an Error for bad input, as for a rule that needs a capture.
  RuleSet(const std::filesystem::path& file, WatchedFiles& files);

  const std::vector<Entry>& entries() const { return entries_; }
  std::vector<std::string> texts() const;

  // Indices of entries, in their order. If any skips the call, only those. Refuses a rule whose
  // digits turn out to start the hashes of two shaders.
  std::vector<uint32_t> select(const LiveCall& call);
  bool skips(std::span<const uint32_t> selected) const {
    return !selected.empty() && entries_[selected[0]].rule.verb == edit::Verb::Skip;
  }

  // What an API makes of it, such as compiled shaders. A set has one type of that.
  template <class Prepared>
  Prepared& prepared() {
    if (!prepared_) prepared_ = std::make_shared<Prepared>(*this);
    return *static_cast<Prepared*>(prepared_.get());
  }

 private:
  bool has_shader(const edit::Rule& rule, Stage stage, const std::optional<Hash>& hash);

  std::vector<Entry> entries_;
  std::map<std::pair<Stage, std::string>, Hash> matched_;  // By a selector's digits.
  std::shared_ptr<void> prepared_;
};

}  // namespace fp::live
