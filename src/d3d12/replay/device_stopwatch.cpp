// Times a device's work with the queries of each type of queue.
#include "d3d12/replay/replay.h"
#include "d3d12/replay/timestamp_queries.h"

namespace fp {
namespace {

class DeviceStopwatch : public Stopwatch {
 public:
  DeviceStopwatch(ID3D12Device* device, std::chrono::seconds watchdog)
      : device_(device), watchdog_(watchdog) {}

 private:
  std::string start(ID3D12CommandQueue* queue, uint32_t count) override {
    D3D12_COMMAND_QUEUE_DESC desc;
    const D3D12_COMMAND_LIST_TYPE type = queue->GetDesc(&desc)->Type;
    queries_ = &by_type_.try_emplace(type, device_, type).first->second;
    return queries_->start(queue, count)          ? ""
           : type == D3D12_COMMAND_LIST_TYPE_COPY ? "copy queues"
                                                  : "that queue";
  }

  void write_next(ID3D12GraphicsCommandList* list) override { queries_->write_next(list); }
  uint32_t written() const override { return queries_->written(); }
  std::vector<int64_t> read(ID3D12CommandQueue* queue) override {
    return queries_->read(queue, watchdog_);
  }

  ID3D12Device* device_;
  std::chrono::seconds watchdog_;
  std::map<D3D12_COMMAND_LIST_TYPE, TimestampQueries> by_type_;
  TimestampQueries* queries_ = nullptr;
};

}  // namespace

std::unique_ptr<Stopwatch> DeviceTarget::make_stopwatch(std::chrono::seconds watchdog) const {
  return std::make_unique<DeviceStopwatch>(device_, watchdog);
}

}  // namespace fp
