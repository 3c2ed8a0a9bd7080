// frameproof debug: one thread of a shader, step by step.
#include "cli/asking.h"
#include "format/setting_values.h"
#include "inspect/shader_trace.h"
#include "report/json_text.h"
#include "report/output.h"
#include "report/provenance_text.h"
#include "report/trace_text.h"

namespace fp {
namespace {

std::array<uint32_t, 3> coordinates(std::string_view flag, const std::string& given, size_t least,
                                    size_t most, std::string_view form) {
  const std::vector<std::string> parts = split_list(given);
  if (parts.size() < least || parts.size() > most)
    bad_input("{} takes {}, not '{}'", flag, form, given);
  std::array<uint32_t, 3> all{};
  for (size_t axis = 0; axis < parts.size(); ++axis)
    all[axis] = read_count(flag, parts[axis], 0, UINT32_MAX);
  return all;
}

class Debug : public Command {
  void declare(Usage& usage) override {
    usage.positional("FILE", file_, "The capture");
    usage.positional("EVENT", query_.call.event, "A draw or a dispatch, as `draws` lists them");
    usage.option("--thread", "X,Y,Z", thread_,
                 "A thread of a dispatch or a mesh shader, by SV_DispatchThreadID");
    usage.option("--vertex", "N", vertex_, "A vertex, by SV_VertexID");
    usage.option("--pixel", "X,Y", pixel_, "A pixel; of its fragments, the last that passes");
    usage.option("--stage", "STAGE", stage_, "hs, ds or gs with --vertex, or as with --thread");
    usage.option("--instance", "N", query_.instance, "Only in this instance");
    usage.option("--primitive", "N", query_.primitive, "Only in this primitive or patch");
    usage.option("--sample", "N", query_.sample, "The sample of a multisampled target");
    usage.option("--slice", "N", query_.layer, "The slice within the draw's targets");
    declare_command(usage, query_.call.command);
    usage.flag("--disassembly", page_.by_instruction,
               "List instructions, even if the shader has its source");
    usage.option("--first", "N", page_.first, "The first step to list");
    usage.option("--count", "N", page_.count, "How many lines or instructions to list (200)");
    usage.flag("--lanes", query_.with_lanes, "Give the other lanes' values too, in JSON");
    cpu_.declare(usage);
    usage.json_flag(json_);
    usage.example("debug game.frame 412 --pixel 640,360");
    usage.example("debug game.frame 412 --vertex 17 --instance 2");
    usage.example("debug game.frame 38 --thread 5,0,0 --json");
  }

  void read_flags() {
    if (thread_.has_value() + vertex_.has_value() + pixel_.has_value() != 1)
      bad_input("give one of --thread, --vertex and --pixel");
    query_.id = thread_  ? coordinates("--thread", *thread_, 1, 3, "X,Y,Z")
                : pixel_ ? coordinates("--pixel", *pixel_, 2, 2, "X,Y")
                         : std::array<uint32_t, 3>{*vertex_};
    query_.stage = stage_    ? stage_named(*stage_)
                   : thread_ ? Stage::Compute
                   : pixel_  ? Stage::Pixel
                             : Stage::Vertex;
    const std::string_view needed = query_.stage > Stage::Pixel    ? "--thread"
                                    : query_.stage == Stage::Pixel ? "--pixel"
                                                                   : "--vertex";
    if (needed != (thread_ ? "--thread" : pixel_ ? "--pixel" : "--vertex"))
      bad_input("--stage {} goes with {}", *stage_, needed);
  }

  ExitCode run() override {
    read_flags();
    const FrameFile file(file_);
    const Json trace = trace_json(file, query_, cpu_.on_cpu(file));
    if (json_) {
      print_json(trace);
    } else if (trace["source"] == "unknown") {
      print_note("that thread's run is unknown: " + plain_text(trace["note"]));
    } else {
      print_trace(trace, page_);
    }
    return trace["ended"] == true ? exit_code_of_answer(trace["source"], trace["replay"])
                                  : ExitCode::Incomplete;
  }

  TraceQuery query_;
  StepPage page_;
  std::optional<std::string> thread_, pixel_, stage_;
  std::optional<uint32_t> vertex_;
  CpuFlags cpu_;
};

const Registration<Debug> debug_registration("debug",
                                             "Step through one thread of a shader, with no GPU");

}  // namespace
}  // namespace fp
