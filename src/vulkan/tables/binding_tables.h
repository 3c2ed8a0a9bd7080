// Describes what each draw and dispatch has bound, and what large descriptor sets hold.
#pragma once

#include "seal/descriptor_tables.h"
#include "vulkan/interpret/bindings.h"
#include "vulkan/plan/steps.h"

namespace fp::vk {

// Empty for an access with no resource.
ResourcePart part_of(const Access& access);

class BindingTables {
 public:
  BindingTables(FrameWriter& file, Objects& objects);

  void add(const step::Descriptors& changes, int64_t event);
  void start_submission();
  // The descriptors of a call that is `skipped` are not in the capture.
  void add(int64_t event, const Action& action, bool skipped);

 private:
  using Rows = std::vector<BindingRow>;

  void add_bound(const Bound& bound, bool skipped, Rows& listed, std::vector<int64_t>& possible);
  void add_element(const Bound& bound, uint32_t element, const BindingRow& common, Rows& rows);
  void add_addressed(const Shader& shader, Rows& listed, std::vector<int64_t>& possible);
  void describe(const Descriptor& descriptor, const Access& access, BindingRow& row);
  const std::string& sampler_json(const Object& sampler);

  Objects& objects_;
  BindingSets sets_;
  DescriptorTables descriptors_;
  std::map<ObjectId, std::string> samplers_;
  // These two hold for one submission.
  std::map<std::tuple<const Object*, const SetBinding*, size_t, bool>, std::optional<int64_t>>
      arrays_;
  std::map<bool, std::optional<int64_t>> addressed_;  // By whether they are written.
};

}  // namespace fp::vk
