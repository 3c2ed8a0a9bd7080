// A back end whose one frame is a pass of draws and then a copy, and whose runtimes fail to order.
// The tests' own program is its worker.
#pragma once

#include "launch/scratch_folder.h"
#include "model/backend.h"

namespace fp::fake {

// The draws are the events from 1 to this. Draw N writes N to byte N - 1 of the target, which is
// checkpoint 1. The next event copies the target to a buffer, which is checkpoint 2.
constexpr uint8_t kDraws = 200;

// A runtime is named "sound", "drop N" for one that drops that draw, or "lacks". Those named
// "crash", "exit", "hang" and "throw" do so after the first checkpoint. Every one prints to
// standard output.
const Backend& fake_backend();

struct FakeCapture {
  explicit FakeCapture(std::string_view api = "fake");

  ScratchFolder folder;
  std::string path = (folder.path() / "fake.frame").string();
};

}  // namespace fp::fake
