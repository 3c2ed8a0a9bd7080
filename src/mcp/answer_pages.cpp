#include "mcp/answer_pages.h"

#include <algorithm>

#include "base/characters.h"
#include "base/error.h"

namespace fp {
namespace {

class PageCutter {
 public:
  PageCutter(uint64_t wanted, size_t size) : wanted_(wanted), size_(size) {}

  AnswerPage cut(const Json& answer) {
    add(answer, ascii_json(answer).size());
    result_.pages = page_;
    return std::move(result_);
  }

 private:
  struct Step {
    std::string name;
    bool is_index = false;
    bool operator==(const Step&) const = default;
  };
  struct Child {
    Step step;
    const Json* value = nullptr;
    size_t size = 0;
  };

  // NOLINTNEXTLINE(misc-no-recursion): what an answer is made of has a bounded depth.
  void add(const Json& value, size_t size) {
    if (size <= size_ / 2 || (way_.empty() && size <= size_)) return put(value, size);
    if (value.is_string()) return add_text(value.get_ref<const std::string&>());
    std::vector<Child> children;
    for (const auto& [key, child] : value.items()) {
      children.push_back({{key, value.is_array()},
                          &child,
                          ascii_json(child).size() + (value.is_array() ? 0 : key.size() + 3) + 1});
    }
    if (value.is_object())
      std::ranges::stable_sort(
          children, {}, [&](const Child& each) { return each.size <= size_ / 32 ? 0 : each.size; });
    for (const Child& child : children) {
      way_.push_back(child.step);
      const bool can_be_cut =
          child.value->is_string() || (child.value->is_structured() && !child.value->empty());
      can_be_cut ? add(*child.value, child.size) : put(*child.value, child.size);
      way_.pop_back();
    }
  }

  void add_text(std::string_view rest) {
    do {
      size_t length = 0;
      while (length < std::min(rest.size(), size_ / 16))
        length += first_character(rest.substr(length)).bytes;
      const Json piece = rest.substr(0, length);
      put(piece, ascii_json(piece).size());
      rest.remove_prefix(length);
    } while (!rest.empty());
  }

  void put(const Json& piece, size_t size) {
    if (used_ > 0 && used_ + size > size_) {
      ++page_;
      used_ = 0;
    }
    const bool is_first = std::exchange(used_, used_ + size) == 0;
    if (page_ != wanted_) return;
    Json::json_pointer pointer;
    Json* place = &result_.part;
    bool is_as_before = !is_first;
    for (size_t depth = 0; depth < way_.size(); ++depth) {
      const Step& step = way_[depth];
      is_as_before = is_as_before && depth < last_way_.size() && step == last_way_[depth];
      place = !step.is_index ? &(*place)[step.name]
              : is_as_before ? &place->back()
                             : &place->emplace_back();
      if (is_first) pointer /= step.name;
    }
    if (place->is_string())
      place->get_ref<std::string&>() += piece.get_ref<const std::string&>();
    else
      *place = piece;
    if (is_first) result_.starts_at = pointer.to_string();
    last_way_ = way_;
  }

  uint64_t wanted_;
  size_t size_;
  uint64_t page_ = 1;
  size_t used_ = 0;
  std::vector<Step> way_, last_way_;
  AnswerPage result_;
};

}  // namespace

std::string ascii_json(const Json& value) {
  return value.dump(-1, ' ', true, Json::error_handler_t::replace);
}

AnswerPage answer_page(const Json& answer, uint64_t page, size_t size) {
  AnswerPage found = PageCutter(page, size).cut(answer);
  if (page == 0 || page > found.pages)
    bad_input("this answer has no page {}: they run from 1 to {}", page, found.pages);
  return found;
}

}  // namespace fp
