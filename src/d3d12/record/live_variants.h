// Makes the pipelines that one reading of the rules asks for in the running program, each when a
// call first needs it.
#pragma once

#include "d3d12/record/own_objects.h"
#include "d3d12/rewrite/rule_shaders.h"
#include "live/live_rules.h"

namespace fp::record {

struct LiveVariant {
  OwnObjectPtr pipeline;  // Null if no rule finds anything to change.
  std::vector<uint32_t> applied;

  // Of one that prints.
  const edit::Rule* printer = nullptr;
  OwnObjectPtr signature;
  uint32_t print_parameter = 0;
  std::map<ObjectId, OwnObjectPtr> command_signatures;  // By the program's. Null if that serves.
};

// Each method refuses a rule that cannot be applied.
class LiveVariants {
 public:
  // `source` is told of the files that shaders include.
  LiveVariants(std::shared_ptr<live::RuleSet> rules, live::LiveRules& source);

  const live::RuleSet& rules() const { return *rules_; }
  // `selected` are entries of the rules, none of which skips.
  LiveVariant& of(ObjectId pipeline, ObjectId signature, const std::vector<uint32_t>& selected);
  // For an indirect call that prints.
  static const OwnObjectPtr& command_signature(LiveVariant& variant, ObjectId original);
  // Between submissions. A variant may keep the program's root signature alive.
  void forget_the_dead();

 private:
  // It stays with the rules, which may come back once the files that they included have changed.
  struct Prepared {
    explicit Prepared(const live::RuleSet& rules);
    std::vector<edit::Edit> edits;
    edit::CompiledShaders compiled;
  };
  struct OfPipeline {
    ObjectPtr original;
    std::map<std::pair<ObjectId, std::vector<uint32_t>>, LiveVariant> variants;
  };
  LiveVariant make(Object& pipeline, ObjectId signature, const std::vector<uint32_t>& selected);

  std::shared_ptr<live::RuleSet> rules_;
  Prepared& prepared_;
  std::map<ObjectId, OfPipeline> pipelines_;
};

}  // namespace fp::record
