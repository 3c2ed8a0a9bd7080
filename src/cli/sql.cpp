// frameproof sql: asks a capture anything that SQL can.
#include "cli/command.h"
#include "report/csv.h"
#include "report/reading_json.h"

namespace fp {
namespace {

std::string value_text(const SqlValue& value) {
  if (const auto* const integer = std::get_if<int64_t>(&value)) return std::to_string(*integer);
  if (const auto* const real = std::get_if<double>(&value)) return text("{}", *real);
  if (const auto* const string = std::get_if<std::string>(&value)) return *string;
  return "";
}

bool is_number(const SqlValue& value) {
  return std::holds_alternative<int64_t>(value) || std::holds_alternative<double>(value);
}

void print_table(UserQuery& query) {
  std::optional<std::vector<SqlValue>> row = query.next();
  std::vector<Column> columns;
  for (const std::string& name : query.columns()) {
    const bool numbers = row && is_number((*row)[columns.size()]);
    columns.push_back({name, numbers ? Align::Right : Align::Left});
  }
  Table table(columns);
  for (; row; row = query.next()) {
    Row cells;
    for (const SqlValue& value : *row) cells.push_back(value_text(value));
    table.add(std::move(cells));
  }
  table.print();
}

std::string csv_field(const SqlValue& value) {
  return std::holds_alternative<std::string>(value) ? csv_text(value_text(value))
                                                    : value_text(value);
}

void print_csv(UserQuery& query) {
  const auto print_record = [&](const std::vector<SqlValue>& values) {
    Row fields;
    for (const SqlValue& value : values) fields.push_back(csv_field(value));
    print_csv_record(fields);
  };
  print_record({query.columns().begin(), query.columns().end()});
  while (const auto row = query.next()) print_record(*row);
}

class Sql : public Command {
  void declare(Usage& usage) override {
    usage.positional("FILE", file_, "The capture");
    usage.positional("QUERY", query_, "One SQLite statement that only reads");
    usage.json_flag(json_);
    usage.flag("--csv", csv_, "Print CSV");
    usage.example("sql game.frame \"SELECT call, count(*) FROM events GROUP BY call\"");
    usage.example("sql game.frame \"SELECT * FROM resources\" --csv");
  }

  ExitCode run() override {
    if (json_ && csv_) bad_input("--json and --csv cannot be used together; choose one");
    UserQuery query(file_, query_);
    if (json_) {
      print_as_json(query);
    } else if (csv_) {
      print_csv(query);
    } else {
      print_table(query);
    }
    return ExitCode::Fine;
  }

  std::string query_;
  bool csv_ = false;
};

const Registration<Sql> sql_registration("sql", "Query a capture's tables");

}  // namespace
}  // namespace fp
