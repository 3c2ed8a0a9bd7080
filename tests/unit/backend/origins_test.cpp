// Needs a real capture, which only this layer's tests are given.
#include <gtest/gtest.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "format/ids.h"
#include "inspect/binding_origins.h"
#include "inspect/draws.h"
#include "store/frame_file.h"

namespace fp {
namespace {

TEST(Origins, AreTheSameWhenOnlyOneEventIsRead) {
  const char* const path = std::getenv("FRAMEPROOF_TEST_CAPTURE");
  if (!path) GTEST_SKIP() << "FRAMEPROOF_TEST_CAPTURE names no capture; `./dev test` takes one";
  const FrameFile file(path);
  Origins whole(file);
  size_t left_out = 0;
  for (Statement row = file.prepare("SELECT event FROM draws"); row.step();) {
    const auto event = static_cast<uint64_t>(row.integer(0));
    Origins near(file, event);
    Json draw = draw_json(file, event);
    for (Json& binding : draw["bindings"]) {
      const Json quick = binding;
      add_binding_origins(whole, {.event = event}, binding);
      EXPECT_EQ(quick, binding) << "event " << event;
      if (binding["resource"].is_null()) continue;
      const auto resource = binding["resource"].get<ObjectId>();
      left_out += whole.changes_of(resource).all.size() - near.changes_of(resource).all.size();
    }
  }
  EXPECT_GT(left_out, 0U);
}

}  // namespace
}  // namespace fp
