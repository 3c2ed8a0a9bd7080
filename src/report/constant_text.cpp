#include "report/constant_text.h"

#include <cmath>

#include "inspect/action_facts.h"
#include "report/json_text.h"
#include "report/output.h"
#include "report/provenance_text.h"

namespace fp {
namespace {

// A matrix or an array takes a line for each of its vectors.
void print_values(const Json& values) {
  Table table({{"OFFSET", Align::Right}, {"TYPE"}, {"NAME"}, {"VALUE"}});
  for (const Json& entry : values) {
    const auto type = entry["type"].get<std::string>();
    const Json& value = entry["value"];
    Row row = {plain_text(entry["offset"]), type, plain_text(entry["name"]),
               value.is_null() ? "unknown" : plain_text(value)};
    if (!value.is_array()) {
      table.add(row);
      continue;
    }
    const std::string element = type.substr(0, type.find('['));
    const char last = element.empty() ? ' ' : element.back();
    const ptrdiff_t columns = last >= '2' && last <= '4' ? last - '0' : 4;
    for (auto first = value.begin(); first != value.end();) {
      const auto end = first + std::min(columns, value.end() - first);
      row.back() = plain_text(Json(std::exchange(first, end), end));
      table.add(std::exchange(row, Row(row.size())));
    }
  }
  table.print();
}

// Nothing tells a word's type. Bits that make no ordinary float are most likely an integer.
std::string word_text(uint32_t word) {
  const auto real = std::bit_cast<float>(word);
  return std::isnormal(real) || std::isinf(real) || real == 0
             ? text("{}", real)
             : text("{}i", static_cast<int32_t>(word));
}

// A row for each register, as disassembly names them.
void print_words(const Json& binding) {
  constexpr size_t kRegisterWords = 4;
  Table table({{"REGISTER"},
               {"X", Align::Right},
               {"Y", Align::Right},
               {"Z", Align::Right},
               {"W", Align::Right},
               {"BITS"}});
  const Json& words = binding["words"];
  for (size_t first = 0; first < words.size(); first += kRegisterWords) {
    Row row(kRegisterWords + 2);
    row[0] = text("cb{}[{}]", plain_text(binding["slot"]), first / kRegisterWords);
    for (size_t i = 0; i < kRegisterWords && first + i < words.size(); ++i) {
      const Json& word = words[first + i];
      row[i + 1] = word.is_null() ? "?" : word_text(word);
      row.back() +=
          (i > 0 ? " " : "") + (word.is_null() ? "????????" : text("{:08x}", word.get<uint32_t>()));
    }
    table.add(std::move(row));
  }
  table.print();
}

}  // namespace

// Stages that see the same constants share one table.
void print_constants(const Json& bindings) {
  std::vector<std::pair<std::string, const Json*>> blocks;
  for (const Json& binding : bindings) {
    if (!binding.contains("values") || binding["slots"] != 1) continue;
    if (binding["kind"] != "constants" && binding["resource"].is_null()) continue;
    const auto same = std::ranges::find_if(blocks, [&](const auto& block) {
      const Json& other = *block.second;
      return std::ranges::all_of(
          std::array{"name", "resource", "start", "size", "detail", "values"},
          [&](const char* key) { return other[key] == binding[key]; });
    });
    if (same == blocks.end()) {
      blocks.emplace_back(binding_place(binding), &binding);
    } else {
      same->first += ", " + binding_place(binding);
    }
  }
  for (const auto& [places, block] : blocks) {
    const Json& binding = *block;
    const bool named = binding["values"].is_array();
    print_heading(named ? text("{} ({})", plain_text(binding["name"]), places)
                        : text("{}, which has no reflection", places));
    named ? print_values(binding["values"]) : print_words(binding);
    print_provenance(binding.value("replay", Json()));
    if (!named && binding["detail"].contains("unsized")) {
      print_line("Its shader gives no size, so it may go on past these bytes.");
    }
  }
}

}  // namespace fp
