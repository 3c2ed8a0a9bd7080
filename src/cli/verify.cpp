// frameproof verify
#include <algorithm>

#include "base/files.h"
#include "cli/replaying.h"
#include "engine/backends.h"
#include "engine/corpus_files.h"
#include "format/setting_values.h"
#include "report/corpus_report.h"
#include "report/edit_report.h"
#include "report/output.h"
#include "report/verify_report.h"
#include "store/staged_file.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

constexpr uint32_t kMostJobs = 256;

// Of two files' outcomes, the one that needs attention first.
ExitCode worse(ExitCode a, ExitCode b) {
  constexpr std::array kOrder{ExitCode::Fine, ExitCode::Incomplete, ExitCode::Difference,
                              ExitCode::BadInput, ExitCode::RuntimeFailed};
  return std::ranges::find(kOrder, a) < std::ranges::find(kOrder, b) ? b : a;
}

class Verify : public Command {
  void declare(Usage& usage) override {
    usage.positional("FILE", given_, "The captures, or folders of them");
    usage.flag("--strict", corpus_.strict,
               "Fail on order-dependent and unexplained differences too");
    judge_.declare(usage);
    usage.flag("--all", all_, "List the identical checkpoints too");
    usage.option("-j,--jobs", "N", corpus_.jobs, "Verify so many files at once (1)");
    usage.option("--shard", "I/N", shard_, "Verify only the Ith of N shares of the files");
    usage.option("--timeout", "SECONDS", timeout_, "The time limit for each file");
    usage.option("--known", "FILE", known_, "A file of known differences, which do not fail");
    usage.option("--junit", "OUT", junit_, "Write JUnit XML");
    usage.option("--html", "OUT", html_, "Write a summary as one HTML page");
    declare_rules(usage, corpus_.rules);
    runtime_.declare(usage);
    usage.json_flag(json_);
    usage.example("verify game.frame");
    usage.example("verify game.frame --runtime vkd3d-proton/x64 --json");
    usage.example("verify game.frame --rule \"skip event=120\"");
    usage.example("verify corpus --shard 2/4 --timeout 600 --known known.txt --junit verify.xml");
  }

  bool is_one_file() const {
    std::error_code absent;
    return given_.size() == 1 && !shard_ && !fs::is_directory(given_[0], absent);
  }

  ExitCode run() override {
    corpus_.runtime = runtime_.choice();
    corpus_.judge = judge_.settings(runtime_);
    if (corpus_.jobs < 1 || corpus_.jobs > kMostJobs) bad_input("--jobs takes 1 to {}", kMostJobs);
    if (timeout_ == 0U) bad_input("--timeout must be at least 1 second");
    return !is_one_file() || timeout_ || known_ || junit_ || html_ ? verify_corpus() : verify_one();
  }

  void check_reports(std::vector<fs::path> inputs) const {
    for (const auto& output : {junit_, html_}) {
      // As when a shell expands `--junit *.frame`.
      if (output && lower_case(output->extension().string()) == ".frame")
        bad_input("a report would replace {}; name another file", output->string());
    }
    if (known_) inputs.push_back(*known_);
    check_outputs(inputs, {junit_, html_});
  }

  void read_known(const std::vector<fs::path>& files) {
    corpus_.known = read_known_differences(*known_);
    for (const KnownDifference& entry : corpus_.known) {
      if (std::ranges::none_of(files, [&](const fs::path& file) { return entry.names(file); }))
        print_note(
            text("{}, line {}: no file matches {}", known_->string(), entry.line, entry.pattern));
    }
  }

  ExitCode verify_corpus() {
    default_backend().check_rules(nullptr, corpus_.rules);
    const CorpusShard shard = shard_ ? shard_from(*shard_) : CorpusShard{};
    const std::vector<fs::path> all = corpus_files(given_);
    check_reports(all);
    if (known_) read_known(all);
    if (timeout_) corpus_.time_limit = std::chrono::seconds(*timeout_);

    JsonArray reports;
    std::vector<FileLine> results;
    ExitCode code = ExitCode::Fine;
    verify_files(files_of_shard(all, shard), corpus_, [&](const FileResult& result) {
      code = worse(code, exit_code_of(result.outcome));
      results.emplace_back(result, corpus_.strict);
      if (json_) {
        is_one_file() ? print_json(file_result_json(result))
                      : reports.add(file_result_json(result));
      } else {
        if (all_ && result.verification) print_checkpoints(*result.verification, true);
        print_file_result(results.back());
      }
      flush_output();
    });
    if (!json_) print_corpus_totals(results);
    if (json_ && !is_one_file()) reports.finish();
    const std::string title =
        "frameproof verify" + (shard_ ? text(", shard {} of {}", shard.index, shard.count) : "");
    if (junit_) write_whole_file(*junit_, bytes_of_text(corpus_junit(title, results)));
    if (html_) write_whole_file(*html_, bytes_of_text(corpus_page(title, results)));
    return code;
  }

  Verification verify_with_bar(const FrameFile& file) const {
    ProgressBar bar;
    const WorkerOptions options{.progress = bar.updater()};
    Worker worker(backend_of(file), corpus_.runtime, options);
    return verify_on(worker, {given_[0].string(), corpus_.rules}, corpus_.judge, options);
  }

  ExitCode verify_one() const {
    const std::string name = given_[0].string();
    const FrameFile file(given_[0]);
    backend_of(file).check_rules(&file, corpus_.rules);
    const Verification result = verify_with_bar(file);
    const ExitCode code = result.exit_code(corpus_.strict);
    if (json_) {
      print_json(verification_json(name, result, code));
    } else {
      print_edits(result.edits);
      print_checkpoints(result, all_);
      print_verification(name, result);
    }
    return code;
  }

  std::vector<fs::path> given_;
  RuntimeFlags runtime_;
  JudgeFlags judge_;
  CorpusSettings corpus_;
  std::optional<std::string> shard_;
  std::optional<uint32_t> timeout_;
  std::optional<fs::path> known_;
  std::optional<fs::path> junit_;
  std::optional<fs::path> html_;
  bool all_ = false;
};

const Registration<Verify> verify_registration("verify",
                                               "Replay captures and compare every checkpoint");

}  // namespace
}  // namespace fp
