// Programs for the tests of snapshots and of hangs. They do not ask for a capture themselves.
#include <chrono>
#include <csignal>
#include <cstdio>
#include <thread>

#include "kit/kit.h"
#include "spirv/atomic.comp.h"
#include "spirv/spin.comp.h"

namespace scenes {
namespace {

// Three submissions of two dispatches each. A line of JSON gives each one's constants, and the
// image before it. With the argument `kill`, the process dies as soon as the last is submitted.
FAULT_PROGRAM(atomic_image_chain) {
  constexpr uint32_t kFactor = 7, kSubmissions = 3;
  const std::string ending = argument(0, "finish");
  require(ending == "finish" || ending == "kill");
  Kit kit;
  Image& counts =
      kit.image("counts", {.usage = kCopied | VK_IMAGE_USAGE_STORAGE_BIT, .layout = kGeneral});
  const VkPipeline pipeline = kit.compute(atomic_comp, kit.usual, {0, kFactor});
  const VkDescriptorSet set = kit.set({viewed(kStorageImage, counts, kGeneral)});
  uint32_t number = 0;
  for (uint32_t submission = 1; submission <= kSubmissions; ++submission) {
    Commands& list = kit.commands();
    vkCmdBindPipeline(list, kCompute, pipeline);
    list.bind(kCompute, set, kit.usual);
    for (int each = 0; each < 2; ++each) {
      const uint32_t value = ++number * 100;
      std::printf(R"({"dispatch": {"number": %u, "value": %u, "factor": %u, "before": "%s"}})"
                  "\n",
                  number, value, kFactor, hex_of(bytes_of(counts.at())).c_str());
      list.dispatch({.value = value}, 1, 4, 4);
      model_atomic(counts, value * kFactor);
    }
    std::fflush(stdout);
    Kit::submit({&list});
  }
  if (ending == "kill") std::raise(SIGKILL);
  ok(vkDeviceWaitIdle(kit.device));
  kit.check();
}

// Dispatches labelled "before", "stalled" and "after". The second is held up for as many seconds as
// the first argument says. The next argument is `event`, for a wait in front of it, or `spin`, for
// a loop in its shader. Vulkan forbids setting an event that pending work waits for, but drivers
// allow it.
FAULT_PROGRAM(stalls) {
  const std::chrono::duration<double> seconds(std::stod(argument(0, "1")));
  const std::string how = argument(1, "event");
  require(how == "event" || how == "spin");
  Kit kit;
  if (how == "spin" && kit.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
    skip("lavapipe ends every loop after 65,535 rounds");
  Buffer& words = kit.buffer("words", {.words = series(1)});
  const Buffer& source = kit.buffer("source", {.words = series(100)});
  Buffer& flag = kit.buffer("flag", {.mapped = true});
  const VkEvent event =
      kit.make(vkCreateEvent, vkDestroyEvent, {.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO});
  Commands& list = kit.commands();
  list.label("before");
  list.add(words, source, 1);
  list.end_label();
  list.label("stalled");
  if (how == "event") {
    vkCmdWaitEvents(list, 1, &event, VK_PIPELINE_STAGE_HOST_BIT, kAllStages, 0, nullptr, 0, nullptr,
                    0, nullptr);
    list.add(words, source, 2);
  } else {
    list.use(spin_comp, kit.set({whole(kWords, words), whole(kSource, flag)}));
    list.dispatch({});
    words.model({1});
  }
  list.end_label();
  list.label("after");
  list.add(words, source, 3);
  list.end_label();
  // On a thread, since a tool may keep the submitting one until the work is done.
  std::jthread release([&] {
    std::this_thread::sleep_for(seconds);
    how == "event" ? ok(vkSetEvent(kit.device, event)) : flag.write({1});
  });
  kit.run(list);
  release.join();
  kit.check();
}

}  // namespace
}  // namespace scenes
