#include "report/csv.h"

#include "base/characters.h"
#include "base/text.h"

namespace fp {

std::string csv_text(std::string field) {
  if (field.find_first_of("=+-@\t\r") == 0) field = "'" + field;
  if (!field.empty() && field.find_first_of(",;\"\t\r\n") == std::string::npos) return field;
  std::string quoted = "\"";
  for (const char character : field) quoted.append(character == '"' ? 2 : 1, character);
  return quoted + '"';
}

void print_csv_record(const Row& fields) {
  static const bool on_terminal = terminal_width().has_value();
  const std::string record = joined(fields, ",");
  print_line(on_terminal ? escaped(record) : record);
}

}  // namespace fp
