// The cases of `doctor --self-test`, for people and for scripts.
#pragma once

#include "engine/self_test.h"
#include "inspect/json_rows.h"

namespace fp {

std::string self_test_line(const SelfTestCase& done);
Json self_test_json(const SelfTestCase& done);

}  // namespace fp
