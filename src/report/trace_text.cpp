#include "report/trace_text.h"

#include "base/characters.h"
#include "base/text.h"
#include "report/checkpoint_text.h"
#include "report/json_text.h"
#include "report/output.h"
#include "report/provenance_text.h"

namespace fp {
namespace {

std::string where_text(const Json& use) {
  if (use["resource"].is_null()) return "";
  const std::string resource =
      resource_text(use["resource"].get<ObjectId>(), plain_text(use["resource_name"]));
  if (use.contains("byte")) return text("{} at byte {}", resource, plain_text(use["byte"]));
  std::string words = text("{} at {}, {}", resource, plain_text(use["x"]), plain_text(use["y"]));
  for (const char* key : {"mip", "slice", "plane", "sample"})
    words += use[key] == 0 ? "" : text(", {} {}", key, plain_text(use[key]));
  return words;
}

std::string numbers_text(const Json& value) {
  return value.is_array() && value.size() > 1 ? "(" + plain_text(value) + ")" : plain_text(value);
}

std::string use_text(const Json& use) {
  std::string name = plain_text(use["name"] == "" ? use["register"] : use["name"]);
  if (use.contains("vertex")) name += text(" of vertex {}", plain_text(use["vertex"]));
  const bool has_offset = use["kind"] == "array" ||
                          (use["outside"] == true && !use["offset"].is_null()) ||
                          (use["kind"] == "constant" && use["name"] == "");
  if (has_offset) name += text(" at byte {}", plain_text(use["offset"]));
  const std::string place =
      use["kind"] == "constant" || use["kind"] == "vertex" ? "" : where_text(use);
  return text("{}{}{}{}", name, name.empty() || place.empty() ? "" : ": ", place,
              use["outside"] == true   ? ", out of bounds"
              : use["value"].is_null() ? ""
                                       : " = " + numbers_text(use["value"]));
}

// The components of one name stand together, as "r0.xy = (1, 2)".
std::vector<std::string> assignments(const Json& values) {
  const auto stem = [](const Json& each) {
    const std::string name = each["name"];
    return name.size() > 2 && name[name.size() - 2] == '.' &&
                   std::string_view("xyzw").contains(name.back())
               ? name.substr(0, name.size() - 1)
               : name;
  };
  std::vector<std::string> all;
  for (const auto alike : values | std::views::chunk_by([&](const Json& a, const Json& b) {
                            return stem(a) == stem(b) && a["name"] != stem(a);
                          })) {
    std::string name = stem(alike.front());
    Json numbers;
    for (const Json& each : alike) {
      name += each["name"].get<std::string>().substr(stem(each).size());
      numbers.push_back(each["value"]);
    }
    all.push_back(text("{} = {}", name, numbers_text(numbers)));
  }
  return all;
}

std::string source_line(const Json& trace, const Json& step) {
  if (step["line"].is_null()) return "";
  const auto& all =
      trace["files"][step["file"].get<size_t>()]["text"].get_ref<const std::string&>();
  return std::string(trimmed(line_of(all, step["line"])));
}

void print_steps(const Json& trace, StepPage page) {
  const Json& steps = trace["steps"];
  const bool by_line = !page.by_instruction && std::ranges::any_of(steps, [](const Json& each) {
    return !each["line"].is_null();
  });
  print_line(by_line ? "  STEP  LINE" : "  STEP    AT");
  size_t next = page.first;
  for (uint64_t rows = 0; next < steps.size() && rows < page.count; ++rows) {
    const size_t first = next;
    const Json* shown = &steps[first];
    Json values = Json::array();
    std::vector<std::string> uses;
    for (; next < steps.size(); ++next) {
      const Json& step = steps[next];
      if (shown->at("line").is_null() && by_line) shown = &step;
      const bool is_same_line = step["line"].is_null() || (step["line"] == shown->at("line") &&
                                                           step["file"] == shown->at("file"));
      if (next > first && !(by_line && is_same_line)) break;
      std::ranges::copy_if(step["values"], std::back_inserter(values),
                           [&](const Json& each) { return !by_line || each["variable"] == true; });
      for (const Json& use : step["accesses"]) {
        if (use["kind"] != "constant" || !by_line)
          uses.push_back(plain_text(use["access"]) + " " + use_text(use));
      }
    }
    print_line(escaped(text("{:6}{:>6}  {}", first,
                            plain_text(shown->at(by_line ? "line" : "instruction")),
                            by_line ? source_line(trace, *shown) : plain_text(shown->at("text")))));
    std::ranges::stable_sort(values.get_ref<Json::array_t&>(), {},
                             [](const Json& each) { return each["variable"] == true; });
    std::ranges::copy(assignments(values), std::back_inserter(uses));
    for (const std::string& each : uses) print_line(escaped(text("{:18}{}", "", each)));
  }
  if (next < steps.size())
    print_line(
        text("{} follow; --first {} shows them.", count_text(steps.size() - next, "step"), next));
}

std::string agreement_text(const Json& json) {
  if (json["agrees"].is_null()) return "nothing in the live run confirms it";
  if (json["agrees"] == false) return "it DIFFERS from the live run";
  return "it agrees with the live run" + closeness_text(json["replay"]);
}

void print_writer(const Json& why, uint64_t inputs, const std::string& indent) {
  const auto say = [&](const std::string& words) { print_line(escaped(indent + words)); };
  const std::string event =
      text("event {} ({}{}{})", plain_text(why["event"]), plain_text(why["call"]),
           why["markers"].empty() ? "" : ", in ", path_text(why["markers"]));
  if (why["kind"] == "unknown") return say("its writer is unknown: " + plain_text(why["note"]));
  if (why["kind"] == "before_frame") return say("it was there before the frame");
  if (why["kind"] == "cpu_write")
    return say(text("the CPU wrote it before event {}", plain_text(why["event"])));
  say(text("written by {}{}{}", why["thread"].is_null() ? "" : thread_text(why) + " in ", event,
           why["source"] == "live" ? "" : "; " + agreement_text(why)));
  if (!why["instruction"].is_null()) say("at " + code_text(why));
  if (const Json& nan = why["first_nan"]; !nan.is_null())
    say(text("a NaN is made by {}, at {}", thread_text(nan), code_text(nan)));
  if (!why["note"].is_null()) say(plain_text(why["note"]));
  uint64_t shown = 0;
  for (const Json& input : why["inputs"]) {
    if (shown >= inputs && input["from"].is_null()) continue;
    ++shown;
    say("from " + use_text(input));
    if (!input["from"].is_null()) print_writer(input["from"], inputs, indent + "  ");
  }
  if (const uint64_t all = why["total_inputs"]; all > shown)
    say(text("and from {} more", all - shown));
}

}  // namespace

std::string thread_text(const Json& json) {
  const Json& id = json["thread"];
  if (id.is_null()) return "";
  const std::string stage = json["stage"],
                    instance = json["instance"] == 0 || json["instance"].is_null()
                                   ? ""
                                   : " of instance " + plain_text(json["instance"]);
  if (stage == "vs") return text("vertex {}{}", plain_text(id[0]), instance);
  if (json["primitive"].is_null())
    return text("thread {}{}", plain_text(id), stage == "cs" ? "" : " of the " + stage);
  return text("{} of primitive {}{}",
              stage == "ps" ? text("pixel {}, {}", plain_text(id[0]), plain_text(id[1]))
                            : text("{} thread {}", stage, plain_text(id[0])),
              plain_text(json["primitive"]), instance);
}

std::string code_text(const Json& json) {
  if (json["instruction"].is_null()) return "";
  if (json["line"].is_null())
    return text("instruction {}: {}", plain_text(json["instruction"]), plain_text(json["text"]));
  return text("{}:{}: {}", plain_text(json["file"]), plain_text(json["line"]),
              plain_text(json["hlsl"]));
}

void print_trace(const Json& trace, StepPage page) {
  const Json& nan = trace["first_nan"];
  print_facts({{"Thread", thread_text(trace)},
               {"Shader", plain_text(trace["shader"])},
               {"Fragment", plain_text(trace["result"])},
               {"Steps", text("{}{}", plain_text(trace["total_steps"]),
                              trace["total_steps"] == trace["steps"].size()
                                  ? ""
                                  : text(", of which {} are kept", trace["steps"].size()))},
               {"First NaN", nan.is_null() ? "" : text("step {}", plain_text(nan))}});
  if (!trace["inputs"].empty()) print_heading("Inputs");
  for (const std::string& each : assignments(trace["inputs"])) print_line(escaped("  " + each));
  print_line("");
  print_steps(trace, page);
  if (!trace["outputs"].empty()) print_heading("Outputs");
  for (const Json& each : trace["outputs"]) {
    if (each["kind"] == "output") {
      print_line(escaped(text("  {} = {}", plain_text(each["name"]), numbers_text(each["value"]))));
    } else {
      print_line(escaped(text("  {}; {}", use_text(each),
                              each["note"].is_null() ? "live " + numbers_text(each["live"])
                                                     : plain_text(each["note"]))));
    }
  }
  std::string verdict = agreement_text(trace);
  verdict[0] = static_cast<char>(std::toupper(verdict[0]));
  print_line("\n" + escaped(text("{}{}.", verdict,
                                 trace["note"].is_null() ? "" : ": " + plain_text(trace["note"]))));
}

void print_why(const Json& why, uint64_t inputs) {
  print_line(escaped(where_text(why) +
                     (why["value"].is_null() ? "" : " = " + numbers_text(why["value"]))));
  print_writer(why, inputs, "  ");
}

}  // namespace fp
