#include "vulkan/record/queue_work.h"

#include "vulkan/interpret/interpreter.h"
#include "vulkan/interpret/layouts.h"

namespace fp::vk {
namespace {

// Interprets only the calls that can change a layout.
class TransitionReader : public api::Translator {
 public:
  TransitionReader(const Registry& registry, ListTransitions& found)
      : registry_(registry), found_(found), interpreter_(*this) {}

  void read(const LiveList& list, uint32_t depth) {
    if (!list.is_whole || depth > kDeepestLists) return;
    for (const size_t place : list.followed) {
      ByteReader in(list.calls.view().subspan(place));
      const Action& action = interpreter_.next(in);
      std::ranges::copy_if(action.barriers, std::back_inserter(found_.barriers),
                           &Barrier::changes_layout);
      if (const auto* execute = action.call.as<call::CmdExecuteCommands>()) {
        for (const LiveList* inner : secondary_lists(*execute)) read(*inner, depth + 1);
      }
    }
  }

 private:
  uint64_t handle(VkObjectType type, uint64_t stored) override {
    if (type == VK_OBJECT_TYPE_COMMAND_BUFFER) return stored;
    if (type == VK_OBJECT_TYPE_BUFFER || type == VK_OBJECT_TYPE_EVENT) return 0;
    return bits_of(found_.objects.emplace_back(registry_.find(type, stored)).get());
  }

  const Registry& registry_;
  ListTransitions& found_;
  Interpreter interpreter_;
};

}  // namespace

void QueueWork::add_semaphore(bool is_wait, VkSemaphore semaphore, uint64_t value,
                              uint64_t stages) {
  auto known = std::static_pointer_cast<LiveSemaphore>(
      queue->device->registry.find(VK_OBJECT_TYPE_SEMAPHORE, bits_of(semaphore)));
  const bool is_timeline = known && known->is_timeline;
  // Any timeline has reached 0.
  if (is_timeline && value == 0) return;
  (is_wait ? waits : signals)
      .push_back({{semaphore, is_timeline ? value : 0}, std::move(known), stages});
}

std::shared_ptr<const ListTransitions> read_transitions(const LiveList& list) {
  const auto found = std::make_shared<ListTransitions>();
  found->barriers.reserve(list.followed.size());
  found->objects.reserve(list.followed.size());
  TransitionReader(list.device->registry, *found).read(list, 0);
  return found;
}

void QueueWork::add_list(LiveList& list) {
  lists.push_back(&list);
  if (list.transitions) transitions.push_back(list.transitions);
}

void QueueWork::apply_transitions() const {
  for (const auto& each : transitions) std::ranges::for_each(each->barriers, apply_transition);
}

void QueueWork::pass_on(bool with_waits) const {
  std::vector<VkCommandBuffer> real;
  for (const LiveList* list : lists) real.push_back(handle_from<VkCommandBuffer>(list->key));
  submit_to(queue->device->gpu, *queue,
            with_waits ? real_semaphores(waits) : std::vector<SemaphoreUse>(), real,
            real_semaphores(signals), nullptr);
}

std::vector<SemaphoreUse> real_semaphores(std::span<const LiveSemaphoreUse> uses) {
  std::vector<SemaphoreUse> all(uses.size());
  std::ranges::transform(uses, all.begin(), &LiveSemaphoreUse::real);
  return all;
}

std::vector<const LiveList*> secondary_lists(const call::CmdExecuteCommands& call) {
  std::vector<const LiveList*> all;
  for (const VkCommandBuffer handle : items(call.pCommandBuffers, call.commandBufferCount)) {
    if (const LiveList* list = live_lists.find(bits_of(handle))) all.push_back(list);
  }
  return all;
}

}  // namespace fp::vk
