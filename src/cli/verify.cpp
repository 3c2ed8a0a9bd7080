// frameproof verify
#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/edit_report.h"
#include "cli/progress.h"
#include "cli/replaying_command.h"
#include "cli/rule_flags.h"
#include "cli/verify_corpus.h"
#include "cli/verify_report.h"
#include "cli/verify_summary.h"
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

void write_text(const fs::path& path, const std::string& text) {
  write_whole_file(path, view_bytes(text.data(), text.size()));
}

class Verify : public ReplayingCommand {
  void declare(Usage& usage) override {
    usage.positional("FILE", given_, "The captures, or folders of them");
    usage.flag("--strict", corpus_.strict,
               "Fail on order-dependent and unexplained differences too");
    usage.flag("--all", all_, "List the identical checkpoints too");
    usage.option("-j,--jobs", "N", corpus_.jobs, "Verify so many files at once (1)");
    usage.option("--shard", "I/N", shard_, "Verify only the Ith of N shares of the files");
    usage.option("--timeout", "SECONDS", timeout_, "The time limit for each file");
    usage.option("--known", "FILE", known_, "A file of known differences, which do not fail");
    usage.option("--junit", "OUT", junit_, "Write JUnit XML");
    usage.option("--html", "OUT", html_, "Write a summary as one HTML page");
    declare_rules(usage);
    declare_runtime(usage);
    usage.json_flag(json_);
    usage.example("verify game.frame");
    usage.example("verify game.frame --runtime vkd3d-proton/x64 --json");
    usage.example("verify game.frame --rule \"skip event=120\"");
    usage.example("verify corpus --shard 2/4 --timeout 600 --known known.txt --junit verify.xml");
  }

  // Children get the rules as they were typed.
  void declare_rules(Usage& usage) {
    const size_t first = usage.parameters.size();
    rules_.declare(usage);
    for (Parameter& each : std::span(usage.parameters).subspan(first)) {
      each.read = [this, name = each.names, read = each.read](const std::string& word) {
        corpus_.words.push_back(name + "=" + word);
        read(word);
      };
    }
  }

  bool is_one_file() const {
    std::error_code absent;
    return given_.size() == 1 && !shard_ && !fs::is_directory(given_[0], absent);
  }

  bool needs_children() const { return !is_one_file() || timeout_ || known_ || junit_ || html_; }

  void check_input() override {
    if (corpus_.jobs < 1 || corpus_.jobs > kMostJobs) bad_input("--jobs takes 1 to {}", kMostJobs);
    if (timeout_ == 0U) bad_input("--timeout must be at least 1 second");
    rules_.read();
    if (!needs_children()) rules_.check(given_[0]);
  }

  void check_outputs(std::vector<fs::path> taken) const {
    if (known_) taken.push_back(*known_);
    for (const auto& output : {junit_, html_}) {
      if (!output) continue;
      const auto is_output = [&](const fs::path& path) {
        std::error_code absent;
        return path.lexically_normal() == output->lexically_normal() ||
               fs::equivalent(path, *output, absent);
      };
      // As when a shell expands `--junit *.frame`.
      if (in_lower_case(output->extension().string()) == ".frame" ||
          std::ranges::any_of(taken, is_output)) {
        bad_input("a report would replace {}; name another file", output->string());
      }
      const StagedFile can_be_written(*output);
      taken.push_back(*output);
    }
  }

  void read_known(const std::vector<fs::path>& files) {
    corpus_.known = read_known_differences(*known_);
    for (const KnownDifference& entry : corpus_.known) {
      if (std::ranges::none_of(files, [&](const fs::path& file) { return entry.names(file); }))
        print_note(
            text("{}, line {}: no file matches {}", known_->string(), entry.line, entry.pattern));
    }
  }

  std::optional<ExitCode> run_without_runtime() override {
    const std::vector<RuntimeChoice> choices = runtime_flags().choices();
    if (!needs_children() || choices.size() > 1) return std::nullopt;
    const CorpusShard shard = shard_ ? shard_from(*shard_) : CorpusShard{};
    const std::vector<fs::path> all = corpus_files(given_);
    check_outputs(all);
    if (known_) read_known(all);
    if (timeout_) corpus_.time_limit = std::chrono::seconds(*timeout_);
    corpus_.runtime = choices[0];
    for (const std::string& word : runtime_flags().words_for(choices[0]))
      corpus_.words.push_back(word);

    JsonArray reports;
    ExitCode code = ExitCode::Fine;
    const auto tell = [&](const FileResult& result, const Json& report) {
      code = worse(code, exit_code_of(result.outcome));
      if (json_) {
        is_one_file() ? print_json(report) : reports.add(report);
      } else {
        if (all_ && report.contains("checkpoints"))
          print_checkpoints(verification_from(report), true);
        print_file_result(result);
      }
      flush_output();
    };
    const std::vector<FileResult> results = verify_files(files_of_shard(all, shard), corpus_, tell);
    if (!json_) print_corpus_totals(results);
    if (json_ && !is_one_file()) reports.finish();
    const std::string title =
        "frameproof verify" + (shard_ ? text(", shard {} of {}", shard.index, shard.count) : "");
    if (junit_) write_text(*junit_, corpus_junit(title, results));
    if (html_) write_text(*html_, corpus_page(title, results));
    return code;
  }

  ExitCode replay_here() override {
    const std::string name = given_[0].string();
    const std::unique_ptr<EditedFrame> frame = rules_.open(given_[0]);
    edit::EditedSteps& source = frame->source;
    const Verification result = [&] {
      ProgressBar bar("Verifying");
      return verify(frame->file, source, open_device(frame->file).get(), replay_options(),
                    std::bind_front(&ProgressBar::update, &bar),
                    {std::bind_front(&edit::EditedSteps::is_edited, &source),
                     std::bind_front(&edit::EditedSteps::take_prints, &source)});
    }();
    const ExitCode code = result.exit_code(corpus_.strict);
    if (json_) {
      Json report = verification_json(name, result, code, captured_on(frame->file), replayed_on());
      if (!frame->edits.all.empty()) add_edits_json(*frame, report);
      print_json(report);
    } else {
      print_edits(*frame);
      print_checkpoints(result, all_);
      print_verification(name, result, captured_on(frame->file), replayed_on());
    }
    return code;
  }

  std::vector<fs::path> given_;
  RuleFlags rules_;
  CorpusSettings corpus_;
  std::optional<std::string> shard_;
  std::optional<uint32_t> timeout_;
  std::optional<fs::path> known_;
  std::optional<fs::path> junit_;
  std::optional<fs::path> html_;
  bool all_ = false;
  bool json_ = false;
};

const Registration<Verify> verify_registration("verify",
                                               "Replay captures and compare every checkpoint");

}  // namespace
}  // namespace fp
