#include "report/ruling_report.h"

#include "base/characters.h"
#include "base/error.h"

namespace fp {
namespace {

// Those that follow the file.
std::vector<std::string> debug_arguments(const Author& author) {
  if (!author.thread) return {};
  const auto& [stage, id, instance, primitive, sample] = *author.thread;
  std::vector words{text("{}", author.event)};
  const auto add = [&](const std::string& flag, const auto& value) {
    words.insert(words.end(), {flag, text("{}", value)});
  };
  if (stage == Stage::Pixel) {
    add("--pixel", text("{},{}", id[0], id[1]));
    add("--primitive", primitive);
    add("--instance", instance);
    if (sample != 0) add("--sample", sample);
    if (author.layer != 0) add("--slice", author.layer);
  } else {
    add("--thread", text("{},{},{}", id[0], id[1], id[2]));
  }
  if (author.command) add("--command", *author.command);
  return words;
}

// An integer of 32 bits is no float, and a float is shortest as one.
std::string judged_number(double value) {
  const auto single = static_cast<float>(value);
  return value == std::trunc(value) && std::abs(value) <= UINT32_MAX ? text("{:.0f}", value)
                                                                     : text("{}", single);
}

Json thread_json(const Author& author) {
  const auto& [stage, id, instance, primitive, sample] = *author.thread;
  Json json{{"stage", stage_name(stage)}, {"x", id[0]}, {"y", id[1]}, {"z", id[2]}};
  if (stage == Stage::Pixel)
    json.update({{"primitive", primitive},
                 {"instance", instance},
                 {"sample", sample},
                 {"slice", author.layer}});
  if (author.command) json["command"] = *author.command;
  return json;
}

Json wrong_value_json(const WrongValue& wrong, const SideNames& sides) {
  const Author& author = wrong.author;
  Json place{{"offset", wrong.offset}};
  if (wrong.texel) {
    const auto [x, y, z, sample] = *wrong.texel;
    place = {{"x", x}, {"y", y}, {"z", z}, {"sample", sample}, {"channel", wrong.channel}};
  }
  return {{"side", sides[wrong.version]},
          {"at", place},
          {"value", judged_number(wrong.value)},
          {"other", judged_number(wrong.other)},
          {"least", judged_number(wrong.least)},
          {"most", judged_number(wrong.most)},
          {"event", author.event == 0 ? Json() : Json(author.event)},
          {"thread", author.thread ? thread_json(author) : Json()},
          {"debug", author.thread ? Json(debug_arguments(author)) : Json()}};
}

}  // namespace

std::string ruling_text(const Ruling& ruling, const SideNames& sides) {
  if (ruling.examined == 0) return "none examined: " + ruling.reason;
  std::vector<std::string> counts;
  for (const auto [count, side] : std::views::zip(ruling.wrong, sides)) {
    if (count > 0) counts.push_back(text("{} wrong on {}", count, side));
  }
  if (ruling.allowed > 0)
    counts.push_back(
        text("{} allowed{}", ruling.allowed, ruling.is_reordered ? " by an order of threads" : ""));
  if (ruling.only_on_vulkan > 0)
    counts.back() += text(" ({} only as Vulkan rasterises)", ruling.only_on_vulkan);
  if (ruling.undecided() > 0)
    counts.push_back(text("{} undecided ({})", ruling.undecided(), ruling.reason));
  return text("examined {} {}: {}", ruling.examined == ruling.differing ? "all" : "the worst",
              ruling.examined, joined(counts, ", "));
}

std::vector<std::string> wrong_value_sentences(const WrongValue& wrong, const SideNames& sides) {
  std::string place = text("offset {}", wrong.offset);
  if (wrong.texel) {
    const auto [x, y, z, sample] = *wrong.texel;
    place = text("({}, {}){}{}, channel {},", x, y, z ? text(" of slice {}", z) : "",
                 sample ? text(", sample {}", sample) : "", wrong.channel);
  }
  const std::string least = judged_number(wrong.least), most = judged_number(wrong.most);
  std::vector lines{text("At {} {} has {}, where the API allows {}. The other side has {}.", place,
                         sides[wrong.version], judged_number(wrong.value),
                         least == most ? "only " + least : text("{} to {}", least, most),
                         judged_number(wrong.other))};
  if (wrong.author.thread)
    lines.push_back("To see how it should come about: frameproof debug FILE " +
                    joined(debug_arguments(wrong.author), " "));
  return lines;
}

Json ruling_json(const Ruling& ruling, const SideNames& sides) {
  return {{"differing", ruling.differing},
          {"examined", ruling.examined},
          {"allowed", ruling.allowed},
          {"only_on_vulkan", ruling.only_on_vulkan},
          {"wrong", {{sides[0], ruling.wrong[0]}, {sides[1], ruling.wrong[1]}}},
          {"undecided", ruling.undecided()},
          {"reordered", ruling.is_reordered},
          {"reason", ruling.reason.empty() ? Json() : Json(ruling.reason)},
          {"worst", ruling.worst ? wrong_value_json(*ruling.worst, sides) : Json()}};
}

}  // namespace fp
