// Keeps the batches that no spool waits for until the GPU has run them, on a thread of its own.
#pragma once

#include <condition_variable>
#include <list>
#include <thread>

#include "vulkan/player/batch.h"

namespace fp::vk {

// Safe on any thread.
class RunningBatches {
 public:
  // `when_run` may be empty. It is not called if the device is lost.
  void add(std::shared_ptr<Batch> batch, std::function<void()> when_run);
  // Until none of that device's is left, or for so long.
  void drain(const Gpu& gpu, std::chrono::seconds patience);

 private:
  struct Running {
    const Gpu* gpu = nullptr;
    std::shared_ptr<Batch> batch;
    std::function<void()> when_run;
  };
  void run(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::list<Running> all_;
  std::jthread thread_;
};

}  // namespace fp::vk
