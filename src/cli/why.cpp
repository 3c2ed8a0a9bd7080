// frameproof why: who wrote a texel or a word, and from what.
#include "inspect/why.h"

#include "cli/asking.h"
#include "inspect/given_ids.h"
#include "report/output.h"
#include "report/provenance_text.h"
#include "report/trace_text.h"

namespace fp {
namespace {

class Why : public Command {
  void declare(Usage& usage) override {
    PixelQuery& texel = query_.texel;
    usage.positional("FILE", file_, "The capture");
    usage.positional("X", x_, "A texel's column, from 0 at the left").required = false;
    usage.positional("Y", y_, "Its row, from 0 at the top").required = false;
    usage.option("--resource", "ID", resource_, "The texture's or the buffer's id or name")
        .required = true;
    usage.option("--byte", "N", query_.byte,
                 "In place of X and Y: the word of a buffer that holds this byte");
    usage.option("--mip", "N", texel.mip, "The mip level, in whose texels X and Y count");
    usage.option("--slice", "N", texel.slice, "The slice of an array or a volume");
    usage.option("--plane", "N", texel.plane, "The plane: 1 is stencil");
    usage.option("--sample", "N", texel.sample, "The sample of a multisampled texture");
    moment_.declare(usage);
    usage.option("--depth", "N", depth_,
                 "How many writers to follow back behind the first: 2, or 8 as JSON");
    usage.flag("--all", query_.follows_all,
               "List and follow every input, not one of each resource");
    cpu_.declare(usage);
    usage.json_flag(json_);
    usage.example("why game.frame --resource \"HDR colour\" 640 360");
    usage.example("why game.frame --resource Particles --byte 4096 --after 38");
  }

  ExitCode run() override {
    constexpr uint64_t kInputsShown = 4, kDepthInText = 2;
    if (query_.byte ? x_.has_value() : !y_)
      bad_input("give X and Y for a texture, or --byte for a buffer");
    const FrameFile file(file_);
    query_.texel.resource = resource_from_word(file, resource_);
    query_.depth = depth_.value_or(json_ ? query_.depth : kDepthInText);
    query_.texel.x = x_.value_or(0);
    query_.texel.y = y_.value_or(0);
    query_.texel.moment = moment_.in(file);
    const Json why = why_json(file, query_, cpu_.on_cpu(file));
    json_ ? print_json(why) : print_why(why, query_.follows_all ? UINT64_MAX : kInputsShown);
    return exit_code_of_answer(why["source"], why["replay"]);
  }

  std::string resource_;
  std::optional<uint64_t> x_, y_, depth_;
  WhyQuery query_;
  MomentFlags moment_;
  CpuFlags cpu_;
};

const Registration<Why> why_registration(
    "why", "Tell which thread wrote a texel or a word, and from what");

}  // namespace
}  // namespace fp
