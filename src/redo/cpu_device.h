// The CPU as a runtime, but for what each API makes on it.
#pragma once

#include "model/backend.h"
#include "redo/work.h"

namespace fp::redo {

// Its only one.
Adapter cpu_adapter();

class CpuDevice : public Device {
 public:
  // Throws an Error for bad input if the request names another adapter.
  explicit CpuDevice(const RuntimeRequest& request);

  RanOn ran_on() const override;
  // It names each lack at the call that meets it, and runs the rest.
  std::set<std::string> lacks(const FrameFile&, Purpose) override { return {}; }

 protected:
  Settings settings(const FrameFile& file) const { return settings_for(file, time_limit_); }

 private:
  std::chrono::seconds time_limit_;
};

}  // namespace fp::redo
