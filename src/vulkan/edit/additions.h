// Steps with others added between them, and the bytes that those name.
#pragma once

#include <deque>

#include "vulkan/rewrite/variants.h"
#include "vulkan/stored/stored_objects.h"

namespace fp::vk::editing {

// The start of a block of ids that the capture does not use.
uint64_t first_added_id(const FrameFile& file);

// All that one pass through a capture adds, so that each pass adds the same.
class Additions : public ObjectMaker {
 public:
  Additions(StepSource& edited, uint64_t first_id) : objects(edited), next_id_(first_id) {}

  uint64_t new_id() { return next_id_++; }
  // It is given before the next of the original's steps, and `objects` learns of it at once.
  void add(StepBody body);
  Object& create(Bytes info);
  const Object& make(Bytes info, std::span<const CodePtr> codes, const std::string& name) override;
  // It lasts until end_step(), as do the buffers.
  Object& create_for_step(Bytes info);
  void create_buffer(ObjectId id, Bytes bytes, VkBufferUsageFlags usage, std::string name);
  void end_step(Step own);

  StoredObjects objects;  // The original's too.
  std::deque<Step> steps;
  int64_t event = 0;                 // Of the submission that the steps are for.
  std::map<uint64_t, Bytes> copies;  // Of either sort, by id.
  std::map<Hash, Bytes> shaders;

 private:
  uint64_t next_id_;
  std::vector<ObjectId> passing_;
};

class AddingSteps : public StepFilter {
 public:
  AddingSteps(StepSource& original, uint64_t first_id)
      : StepFilter(original), first_id_(first_id) {}

  std::optional<Step> next() final;
  void rewind() override;
  std::optional<Bytes> contents(uint64_t copy) final;
  std::optional<Bytes> checkpoint(uint64_t copy) final;
  Bytes shader(Hash hash) final;

 protected:
  // It is given each of the original's steps, once the objects have followed it.
  virtual void edit(Step& step) = 0;

  std::optional<Additions> added_;

 private:
  uint64_t first_id_;
};

}  // namespace fp::vk::editing
