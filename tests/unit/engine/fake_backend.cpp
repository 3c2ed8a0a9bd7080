
#include "fake_backend.h"

#include <csignal>

#include "base/error.h"
#include "model/backend.h"
#include "store/frame_file.h"
#include "store/frame_writer.h"

namespace fp::fake {
namespace {

Bytes target_after(uint64_t draws, uint64_t dropped) {
  Bytes bytes(kDraws);
  for (uint64_t draw = 1; draw <= draws; ++draw) bytes[draw - 1] = draw == dropped ? 0 : draw;
  return bytes;
}

[[noreturn]] void not_faked() { runtime_failed("the fake back end cannot do that"); }

class FakeReplayer : public Replayer {
 public:
  explicit FakeReplayer(std::string runtime) : runtime_(std::move(runtime)) {}

  void read(const ReadingRequest& request, ReadingSink& sink) override {
    std::puts("{\n\"said\": \"the runtime\"}");
    const uint64_t dropped = runtime_.starts_with("drop ") ? std::stoul(runtime_.substr(5)) : 0;
    for (const uint64_t draw : request.draws)
      sink.found({1, EventId{draw}},
                 target_after(draw - (request.way == ReadingWay::StopBefore), dropped));
    if (request.way != ReadingWay::Checkpoints) return;
    sink.found({1}, target_after(kDraws, dropped));
    if (runtime_ == "crash") std::abort();
    if (runtime_ == "exit") _exit(0);
    if (runtime_ == "hang") pause();
    if (runtime_ == "throw") runtime_failed("the device was removed");
    if (sink.wants_more())
      sink.found({2}, target_after(kDraws, sink.puts_back(1, CopyKind::Target) ? 0 : dropped));
  }

  // The draw takes as many nanoseconds as the number of the run.
  FrameTimes time(uint64_t runs, const std::function<TimedRun(uint64_t)>& kind_of_run) override {
    FrameTimes times;
    for (uint64_t run = 0; run < runs; ++run) {
      const auto [level, counts] = kind_of_run(run);
      if (!counts || level == TimingLevel::Parts) continue;
      TimeSamples& samples =
          times
              .samples[{1, level == TimingLevel::Events ? TimedKind::Draw : TimedKind::Submission}];
      samples.last_event = 1;
      samples.nanoseconds.push_back(static_cast<int64_t>(run));
    }
    return times;
  }

  std::set<std::string> replay(const ReplayRequest&) override { return {text("{}", getpid())}; }
  CutSummary cut(const CutRequest&, bool, Choice (*)(const Survey&), const LiveBytes&,
                 const std::filesystem::path&) override {
    not_faked();
  }
  bool is_edited(uint64_t) const override { return false; }
  EditResults edits() const override { return {}; }

 private:
  std::string runtime_;
};

struct FakeDevice : Device {
  explicit FakeDevice(std::string name) : runtime(std::move(name)) {}
  RanOn ran_on() const override { return {runtime, "an adapter"}; }
  std::set<std::string> lacks(const FrameFile&, Purpose) override {
    return runtime == "lacks" ? std::set<std::string>{"a feature"} : std::set<std::string>();
  }
  std::unique_ptr<Replayer> load(const FrameFile&, const Rules&) override {
    return std::make_unique<FakeReplayer>(runtime);
  }
  std::unique_ptr<Prober> probe(const FrameFile&) override { not_faked(); }

  std::string runtime;
};

struct FakeBackend : Backend {
  std::string_view api() const override { return "fake"; }
  SealSummary seal(const SealRequest&) const override { not_faked(); }
  void derive_tables(const FrameFile&, FrameWriter&) const override { not_faked(); }
  ir::Listing list(ByteView) const override { not_faked(); }
  CheckedShaders check_shaders(const FrameFile&, std::span<const int64_t>, std::chrono::seconds,
                               const Progress&) const override {
    not_faked();
  }
  CheckedCalls check_calls(const FrameFile&, const CheckFilter&, Findings&) const override {
    not_faked();
  }
  Coverage coverage(const FrameFile&) const override { return {}; }
  std::optional<PipelineOrder> pipeline_order(const FrameFile&, int64_t) const override {
    return {};
  }
  void check_rules(const FrameFile*, const Rules&) const override {}
  RuntimeHost host_for(const std::string&) const override { return {.is_windows = false}; }
  std::vector<Adapter> adapters(const std::string&) const override { not_faked(); }
  std::unique_ptr<Device> open(const RuntimeRequest& request) const override {
    return std::make_unique<FakeDevice>(request.runtime);
  }
};

}  // namespace

const Backend& fake_backend() {
  static const FakeBackend backend;
  return backend;
}

FakeCapture::FakeCapture(std::string_view api) {
  FrameWriter file(path);
  file.set_meta("api", api);
  file.set_meta("runtime", "the live one");
  const Bytes bytes = target_after(kDraws, 0);
  file.blobs().add(bytes);
  const auto insert = [&](std::string_view into, const auto&... values) {
    file.prepare(text("INSERT INTO {}", into)).run(values...);
  };
  insert("call_names VALUES (1, 'Draw', 'shaders'), (2, 'Copy', 'transfer')");
  insert("argument_sets VALUES (1, '{}')");
  insert("submissions VALUES (1, 1, 'direct', 1, 1, ?1 + 1)", int64_t{kDraws});
  insert("passes VALUES (1, 1, ?1, ?1, NULL)", int64_t{kDraws});
  for (int64_t event = 1; event <= kDraws + 1; ++event) {
    insert("event_rows VALUES (?, ?, 1, 1, NULL)", event, int64_t{event <= kDraws ? 1 : 2});
    if (event <= kDraws)
      insert("draw_rows (event, kind, indirect, pass, indexed_draw) VALUES (?, 'draw', 0, 1, 0)",
             event);
  }
  insert(
      "resources VALUES (1, 'target', 'texture2d', 'R8_UINT', ?1, 1, 1, 1, 1, 1, 'default', NULL),"
      " (2, 'copy', 'buffer', 'UNKNOWN', ?1, 1, 1, 1, 1, 1, 'default', NULL)",
      int64_t{kDraws});
  insert(
      "checkpoints VALUES (1, ?1, 1, 0, 'target', 1, 0, 0, 'R8_UINT', 0, 0, 0, 0, ?1, 1, 1, 1, ?1, "
      "?2, 0),"
      " (2, ?1 + 1, 2, 0, 'transfer', NULL, 0, 0, NULL, 0, 0, 0, 0, ?1, 1, 1, 1, ?1, ?2, 0)",
      int64_t{kDraws}, to_hex(hash_bytes(bytes)));
  file.commit();
}

}  // namespace fp::fake
