#include "live/live_rules.h"

#include "base/log.h"
#include "rules/rule_files.h"

namespace fp::live {
namespace {

constexpr std::chrono::milliseconds kBetweenLooks{100};
constexpr size_t kMostReadings = 8;

}  // namespace

LiveRules::LiveRules(std::filesystem::path file, MessageWriter& messages)
    : file_(std::move(file)), messages_(messages), readings_{{std::make_shared<RuleSet>()}} {
  read();
}

void LiveRules::read() {
  files_ = {};
  try {
    const auto rules = std::make_shared<RuleSet>(file_, files_);
    {
      const std::lock_guard lock(latest_mutex_);
      latest_ = rules;
    }
    messages_.say(text("read {} from {}", count_text(rules->entries().size(), "rule"),
                       file_.filename().string()));
  } catch (const Error& error) {
    messages_.say(text("{}\nThe rules stay as they were.", error.what()));
  }
}

void LiveRules::look() {
  const std::lock_guard lock(files_mutex_);
  if (files_.look()) read();
}

void LiveRules::keep_looking() {
  looker_ = std::jthread([this](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      std::this_thread::sleep_for(kBetweenLooks);
      try {
        look();
      } catch (const std::exception& error) {
        log_line(error.what());
      }
    }
  });
}

void LiveRules::watch(const std::filesystem::path& included) {
  const std::lock_guard lock(files_mutex_);
  files_.add(included, edit::kLargestShader);
}

void LiveRules::take_latest() {
  const std::lock_guard lock(latest_mutex_);
  if (!latest_) return;
  if (readings_.size() >= kMostReadings) readings_.erase(readings_.begin() + 1);
  readings_.push_back({std::move(latest_)});
  messages_.send(RulesInForce{readings_.back().rules->texts()});
}

std::vector<std::string> LiveRules::apply(const Editor& edit) {
  take_latest();
  std::optional<std::set<uint32_t>> changers;
  while (!changers) {
    try {
      changers = edit(readings_.back().rules);
    } catch (const Error& error) {
      if (readings_.size() == 1) throw;
      readings_.pop_back();
      const std::vector<std::string> earlier = readings_.back().rules->texts();
      messages_.say(text("{}\nThe program goes on with {}.", error.what(),
                         earlier.empty() ? "no rules" : "the rules from before"));
      messages_.send(RulesInForce{earlier});
    }
  }
  Reading& reading = readings_.back();
  std::vector<std::string> texts;
  for (const uint32_t index : *changers) {
    const edit::Rule& rule = reading.rules->entries().at(index).rule;
    texts.push_back(rule.text);
    if (reading.applied.insert(index).second) messages_.send(RuleApplied{rule.origin, rule.text});
  }
  return texts;
}

}  // namespace fp::live
