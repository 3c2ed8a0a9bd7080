#include "report/self_test_report.h"

#include "base/characters.h"

namespace fp {
namespace {

std::string_view self_test_outcome(const SelfTestCase& done) {
  constexpr std::array kNames{"passed", "skipped", "failed"};
  return kNames.at(std::to_underlying(done.outcome));
}

}  // namespace

std::string self_test_line(const SelfTestCase& done) {
  return escaped(text("{:<8}{}: {}", self_test_outcome(done), done.name, done.detail));
}

Json self_test_json(const SelfTestCase& done) {
  return {{"name", done.name},
          {"outcome", self_test_outcome(done)},
          {"detail", done.detail},
          {"log", done.log}};
}

}  // namespace fp
