#include "store/page_writer.h"

#include <sqlite3.h>

#include <algorithm>

#include "store/checked_pages.h"

namespace fp {
namespace {

constexpr size_t kPagesAtOnce = 64;
constexpr size_t kMostWaiting = 24;
// SQLite's own writes are never longer, and its Unix files take little more.
constexpr size_t kPagesOfWrite = 65536 / kPageBytes;

}  // namespace

int PageWriter::write(ByteView page, uint64_t number) noexcept try {
  if (result_ != SQLITE_OK) return result_;
  Pages& pages = *gathered_;
  pages.bytes.insert(pages.bytes.end(), page.begin(), page.end());
  pages.numbers.push_back(number);
  if (pages.numbers.size() < kPagesAtOnce) return result_;
  if (writing_.size() == kMostWaiting) take_oldest();
  std::unique_ptr<Pages> next = unused_ ? std::move(unused_) : std::make_unique<Pages>();
  writing_.push_back(std::exchange(gathered_, std::move(next)));
  pages.result =
      writer_.start([this, &pages, sealed = sealer_.start([this, &pages] { seal_all(pages); })] {
        sealed.wait();
        return write_all(pages);
      });
  return result_;
} catch (const std::exception&) {
  return result_ = SQLITE_IOERR_NOMEM;
}

int PageWriter::finish_page(uint64_t number) noexcept {
  const auto has_it = [&](const auto& pages) {
    return std::ranges::contains(pages->numbers, number);
  };
  if (has_it(gathered_)) return finish();
  while (result_ == SQLITE_OK && std::ranges::any_of(writing_, has_it)) take_oldest();
  return result_;
}

int PageWriter::finish() noexcept {
  if (result_ == SQLITE_IOERR_NOMEM) return result_;
  while (!writing_.empty()) take_oldest();
  seal_all(*gathered_);
  if (result_ == SQLITE_OK) result_ = write_all(*gathered_);
  gathered_->bytes.clear();
  gathered_->numbers.clear();
  return result_;
}

// Its memory serves again.
void PageWriter::take_oldest() {
  const int result = writing_.front()->result.get();
  if (result_ == SQLITE_OK) result_ = result;
  unused_ = std::move(writing_.front());
  writing_.pop_front();
  unused_->bytes.clear();
  unused_->numbers.clear();
}

void PageWriter::seal_all(Pages& pages) const {
  for (size_t i = 0; i < pages.numbers.size(); ++i)
    seal_(std::span(pages.bytes).subspan(i * kPageBytes, kPageBytes), pages.numbers[i]);
}

int PageWriter::write_all(const Pages& pages) const {
  const std::vector<uint64_t>& numbers = pages.numbers;
  int result = SQLITE_OK;
  for (size_t first = 0, count = 0; first < numbers.size() && result == SQLITE_OK; first += count) {
    count = 1;
    while (count < kPagesOfWrite && first + count < numbers.size() &&
           numbers[first + count] == numbers[first] + count)
      ++count;
    result = file_->pMethods->xWrite(
        file_, &pages.bytes[first * kPageBytes], static_cast<int>(count * kPageBytes),
        static_cast<sqlite3_int64>(numbers[first]) * sqlite3_int64{kPageBytes});
  }
  return result;
}

}  // namespace fp
