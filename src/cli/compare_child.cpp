#include "cli/compare_child.h"
#include "d3d12/replay/checkpoint_judge.h"
#include "d3d12/replay/prior_reads.h"

#include <algorithm>
#include <fstream>
#include <sstream>

#include "d3d12/player/adapter.h"

namespace fp::comparing {
namespace {

constexpr std::string_view kFolderOption = "--child-folder";
constexpr std::string_view kJournalName = "journal";
constexpr size_t kLongestMessage = 2000;

// A line of the journal is one of these, a checkpoint, a draw, and text.
enum class Entry : char {
  Runtime = 'r',
  Adapter = 'a',
  Driver = 'd',
  Found = 'f',
  Prior = 'b',
  Unread = 'u',
  Problem = 'p',
  End = 'e',
};

std::string file_name(ReadingId id) {
  return text("{}-{}", id.checkpoint, std::to_underlying(id.draw));
}

class Journal : public ReadingSink {
 public:
  Journal(const FrameFile& file, const PriorReads& priors, const std::filesystem::path& folder)
      : priors_(priors),
        folder_(folder),
        live_(file.prepare("SELECT blob FROM checkpoints WHERE id = ?")),
        lines_(folder / kJournalName, std::ios::binary) {}

  void add(Entry entry, std::string words, ReadingId id = {}) {
    std::ranges::replace(words, '\n', ' ');
    lines_ << text("{} {} {} {}\n", std::to_underlying(entry), id.checkpoint,
                   std::to_underlying(id.draw), words);
    flush(lines_);
  }

  void found(ReadingId id, ByteView bytes) override {
    if (const std::optional<uint64_t> checkpoint = priors_.checkpoint_of(id.checkpoint))
      return add(Entry::Prior, to_hex(hash_bytes(bytes)), {*checkpoint});
    if (!live_.with(id.checkpoint).step()) return;  // The capture has a gap there.
    const std::string hash = to_hex(hash_bytes(bytes));
    if (hash != live_.string(0)) differing_.insert(id.checkpoint);
    if (hash != live_.string(0) || id.draw != EventId::None) {
      std::ofstream out(folder_ / file_name(id), std::ios::binary);
      out.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
      flush(out);
    }
    add(Entry::Found, hash, id);
  }

  void unread(ReadingId id, const std::string& why) override { add(Entry::Unread, why, id); }

  void unwritten(const Copy& copy, const std::string& why) override {
    const std::string problem =
        text("the {} bytes of resource {} were not put back: {}", kind_name(copy.kind),
             std::to_underlying(copy.region.resource), why);
    if (is_checkpoint(copy.kind)) {
      not_put_back_[copy.id] = problem;
    } else {
      add(Entry::Problem, problem);
    }
  }

  // A checkpoint that is the same needed no putting back.
  void finish() {
    for (const auto& [id, problem] : not_put_back_) {
      if (differing_.contains(id)) add(Entry::Problem, problem);
    }
    add(Entry::End, "");
  }

 private:
  void flush(std::ofstream& out) const {
    if (out.flush()) return;
    bad_input("the replay's results could not be written to {}; free some space there",
              folder_.parent_path().string());
  }

  const PriorReads& priors_;
  std::filesystem::path folder_;
  Statement live_;
  std::ofstream lines_;
  std::set<uint64_t> differing_;
  std::map<uint64_t, std::string> not_put_back_;
};

}  // namespace

ChildResult Children::run(const std::string& command, const RuntimeChoice& runtime,
                          const std::vector<std::string>& words) const {
  std::vector<std::string> all = flags.words_for(runtime);
  all.insert(all.begin(), command);
  all.insert(all.end(), words.begin(), words.end());
  all.insert(all.end(), {"--", file.path().string()});
  return run_child(all);
}

ChildFailure failure_of(const ChildResult& result) {
  constexpr std::string_view kOurs = "frameproof: ";
  const size_t ours = result.errors.rfind(kOurs);
  if (ours == std::string::npos) {
    return {ExitCode::RuntimeFailed,
            text("the replay's process ended early, with code {}", result.exit_code)};
  }
  std::string message = result.errors.substr(ours + kOurs.size(), kLongestMessage);
  std::erase(message, '\r');
  while (message.ends_with('\n')) message.pop_back();
  const bool refused = result.exit_code == static_cast<int>(ExitCode::BadInput);
  return {refused ? ExitCode::BadInput : ExitCode::RuntimeFailed, message};
}

Readings::Readings(const Children& children, const RuntimeChoice& runtime,
                   const ReadingRequest& request) {
  std::vector<std::string> words{text("{}={}", kFolderOption, folder_.path().string()),
                                 text("--child-way={}", std::to_underlying(request.way))};
  for (const uint64_t id : request.targets) words.push_back(text("--child-target={}", id));
  for (const uint64_t id : request.draws) words.push_back(text("--child-draw={}", id));
  const ChildResult result = children.run("compare", runtime, words);

  bool ended = false;
  std::ifstream journal(folder_.path() / kJournalName, std::ios::binary);
  // A line that a crash cut short is left out.
  for (std::string line; std::getline(journal, line) && !journal.eof();) {
    std::istringstream in(line);
    char entry = 0;
    uint64_t checkpoint = 0;
    uint64_t draw = 0;
    std::string rest;
    std::getline((in >> entry >> checkpoint >> draw).ignore(), rest);
    switch (static_cast<Entry>(entry)) {
      case Entry::Runtime: on.runtime = rest; break;
      case Entry::Adapter: on.adapter = rest; break;
      case Entry::Driver: on.driver = rest; break;
      case Entry::Found: hashes[{checkpoint, EventId{draw}}] = rest; break;
      case Entry::Prior: priors[checkpoint] = rest; break;
      case Entry::Unread: unread[{checkpoint, EventId{draw}}] = rest; break;
      case Entry::Problem: problems.insert(rest); break;
      case Entry::End: ended = true; break;
    }
  }
  if (!ended || result.exit_code != 0) failure = failure_of(result);
}

std::filesystem::path Readings::file_of(ReadingId id) const {
  return folder_.path() / file_name(id);
}

Bytes read_reading(const std::filesystem::path& file) {
  Bytes bytes(std::filesystem::file_size(file));
  std::ifstream in(file, std::ios::binary);
  if (!in.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)))
    bad_input("the temporary file {} could not be read", file.string());
  return bytes;
}

bool ChildJob::is_given(const std::vector<std::string>& command_line) {
  return std::ranges::any_of(
      command_line, [](const std::string& word) { return word.starts_with(kFolderOption); });
}

void ChildJob::declare(Usage& usage) {
  usage.option(std::string(kFolderOption), "FOLDER", folder_, "Where the readings go");
  usage.option("--child-way", "N", way_, "How to take them");
  usage.option("--child-target", "ID", request_.targets, "A checkpoint of the pass");
  usage.option("--child-draw", "ID", request_.draws, "A draw of the pass");
}

void ChildJob::run(const FrameFile& file, ID3D12Device* device, const RanOn& on,
                   const ReplayOptions& options) {
  request_.way = static_cast<ReadingWay>(way_);
  CheckpointJudge judge(file);
  std::set<uint64_t> wanted;
  for (const CheckpointInfo& each : list_checkpoints(file)) {
    if (request_.way == ReadingWay::Checkpoints && judge.needs_prior_read(each))
      wanted.insert(std::to_underlying(each.id));
  }
  FileSteps stored(file);
  PriorReads source(stored, [&](uint64_t id) { return wanted.contains(id); });
  Journal journal(file, source, folder_);
  journal.add(Entry::Runtime, on.runtime);
  journal.add(Entry::Adapter, on.adapter);
  journal.add(Entry::Driver, on.driver);
  take_readings(source, request_, device, options, journal);
  journal.finish();
}

}  // namespace fp::comparing
