#include "engine/readings.h"

#include "base/files.h"
#include "engine/checkpoint_judge.h"

namespace fp {
namespace {

enum class ReadingNote : uint8_t { Found, Prior, Unread, Problem };

std::string reading_file_name(ReadingId id) { return text("{}-{}", id.checkpoint, id.draw); }

class ReadingSender : public ReadingSink {
 public:
  ReadingSender(const FrameFile& file, std::filesystem::path folder, JobSite& site)
      : folder_(std::move(folder)), site_(site), judge_(file) {
    for (CheckpointInfo& each : list_checkpoints(file))
      live_[std::to_underlying(each.id)] = std::move(each);
  }

  // A checkpoint that is the same needed no putting back.
  std::set<std::string> problems() const {
    std::set<std::string> all;
    for (const auto& [id, problem] : not_put_back_) {
      if (differing_.contains(id)) all.insert(problem);
    }
    return all;
  }

 private:
  void found(ReadingId id, ByteView bytes) override {
    if (!live_.contains(id.checkpoint)) return;  // The capture has a gap there.
    const std::string hash = to_hex(hash_bytes(bytes));
    const bool differs = hash != live_.at(id.checkpoint).blob;
    if (differs) differing_.insert(id.checkpoint);
    if (differs || id.draw != EventId::None)
      write_unflushed(folder_ / reading_file_name(id), bytes);
    send(ReadingNote::Found, id, hash);
  }

  void unread(ReadingId id, const std::string& why) override { send(ReadingNote::Unread, id, why); }

  void unwritten(uint64_t checkpoint, const std::string& problem) override {
    if (checkpoint != 0) not_put_back_[checkpoint] = problem;
    send(ReadingNote::Problem, {checkpoint}, problem);
  }

  bool wants_prior(uint64_t id) override {
    return live_.contains(id) && judge_.needs_prior_read(live_.at(id));
  }

  void found_prior(uint64_t id, ByteView bytes) override {
    send(ReadingNote::Prior, {id}, to_hex(hash_bytes(bytes)));
  }

  bool puts_back(uint64_t id, CopyKind kind) override {
    // An input may lie in an upload heap, and its contents are there already.
    return live_.contains(id) && kind != CopyKind::Input;
  }

  void send(ReadingNote note, ReadingId id, const std::string& words) {
    site_.send_part(packed(std::tie(note, id, words)));
  }

  std::filesystem::path folder_;
  JobSite& site_;
  CheckpointJudge judge_;
  std::map<uint64_t, CheckpointInfo> live_;
  std::set<uint64_t> differing_;
  std::map<uint64_t, std::string> not_put_back_;
};

}  // namespace

std::set<std::string> ReadJob::run(JobSite& site) const {
  const FrameFile capture(file);
  ReadingSender sender(capture, folder, site);
  site.load(capture)->read(request, sender);
  return sender.problems();
}

Readings::Readings(Worker& worker, const FrameFile& file, const ReadingRequest& request) {
  const auto take = [this](ByteView part) {
    const auto [note, id, words] = unpacked<std::tuple<ReadingNote, ReadingId, std::string>>(part);
    if (note == ReadingNote::Problem) {
      not_put_back.insert(id.checkpoint);
      if (id.checkpoint == 0) problems.insert(words);
      return;
    }
    (note == ReadingNote::Found   ? hashes
     : note == ReadingNote::Prior ? priors
                                  : unread)[id] = words;
  };
  try {
    problems.merge(
        worker.run(ReadJob{file.path().string(), request, folder_.path().string()}, take));
  } catch (const Error&) {
    failure = current_failure();
  }
}

std::filesystem::path Readings::file_of(ReadingId id) const {
  return folder_.path() / reading_file_name(id);
}

Bytes read_reading(const std::filesystem::path& file) {
  const std::string bytes = read_file(file);
  return {bytes.begin(), bytes.end()};
}

}  // namespace fp
