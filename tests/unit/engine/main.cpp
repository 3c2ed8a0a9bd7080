// The tests' program is their worker too.
#include <gtest/gtest.h>

#include "engine/backends.h"
#include "engine/worker.h"
#include "fake_backend.h"

int main(int count, char** words) {
  fp::set_backends({&fp::fake::fake_backend()});
  if (const auto code = fp::run_if_worker({words + 1, words + count}))
    return static_cast<int>(*code);
  testing::InitGoogleTest(&count, words);
  return RUN_ALL_TESTS();
}
