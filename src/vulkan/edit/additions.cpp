#include "vulkan/edit/additions.h"

#include <ranges>

#include "model/added_ids.h"
#include "selection/selection.h"

namespace fp::vk::editing {

// The tables have no row for a descriptor set.
uint64_t first_added_id(const FrameFile& file) {
  uint64_t first = edit::first_free_id(file);
  for (StoredSteps rows(file, std::to_underlying(steps::Kind::Created));
       const auto row = rows.next();) {
    const uint64_t id = std::to_underlying(unpacked<step::Created>(row->bytes).id);
    first = std::max(first, align_up(id + 1, kAddedIdBlock));
  }
  return first;
}

void Additions::add(StepBody body) {
  objects.follow(body);
  steps.push_back({.body = std::move(body), .event = event});
}

Object& Additions::create(Bytes info) {
  const ObjectId id{new_id()};
  add(step::Created{.id = id, .info = std::move(info)});
  return *objects.find(id);
}

const Object& Additions::make(Bytes info, std::span<const CodePtr> codes, const std::string& name) {
  for (const CodePtr& code : codes) shaders[code->hash] = code->bytes;
  const Object& made = create(std::move(info));
  if (!name.empty()) add(steps::Name{made.id, name});
  return made;
}

Object& Additions::create_for_step(Bytes info) {
  Object& made = create(std::move(info));
  passing_.push_back(made.id);
  return made;
}

void Additions::create_buffer(ObjectId id, Bytes bytes, VkBufferUsageFlags usage,
                              std::string name) {
  api::Namer ids;
  const VkMemoryAllocateInfo room{.sType = kTagOf<VkMemoryAllocateInfo>,
                                  .allocationSize = bytes.size()};
  const VkBufferCreateInfo info{
      .sType = kTagOf<VkBufferCreateInfo>, .size = bytes.size(), .usage = usage};
  const ObjectId memory = create_for_step(api::encode_info(&room, ids)).id;
  add(step::Created{
      .id = id, .info = api::encode_info(&info, ids), .memory = memory, .size = bytes.size()});
  passing_.push_back(id);
  add(steps::Name{id, std::move(name)});
  const Copy initial{.id = new_id(), .kind = CopyKind::Initial, .region = {id, 0, 0, bytes.size()}};
  copies[initial.id] = std::move(bytes);
  add(step::Contents{{.copies = {initial}}});
}

void Additions::end_step(Step own) {
  if (!own.events.empty()) event = own.events.back() + 1;
  steps.push_back(std::move(own));
  for (const ObjectId id : std::exchange(passing_, {}) | std::views::reverse)
    add(steps::Destroyed{id});
}

std::optional<Step> AddingSteps::next() {
  if (added_->steps.empty()) {
    std::optional<Step> step = source_.next();
    if (!step) return step;
    added_->event = step->event;
    added_->objects.follow(step->body);
    edit(*step);
    added_->end_step(std::move(*step));
  }
  Step first = std::move(added_->steps.front());
  added_->steps.pop_front();
  return first;
}

void AddingSteps::rewind() {
  source_.rewind();
  added_.emplace(*this, first_id_);
}

std::optional<Bytes> AddingSteps::contents(uint64_t copy) {
  const auto found = added_->copies.find(copy);
  return found == added_->copies.end() ? source_.contents(copy) : found->second;
}

std::optional<Bytes> AddingSteps::checkpoint(uint64_t copy) {
  const auto found = added_->copies.find(copy);
  return found == added_->copies.end() ? source_.checkpoint(copy) : found->second;
}

Bytes AddingSteps::shader(Hash hash) {
  const auto found = added_->shaders.find(hash);
  return found == added_->shaders.end() ? source_.shader(hash) : found->second;
}

}  // namespace fp::vk::editing
