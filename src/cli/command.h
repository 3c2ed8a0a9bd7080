// How a command declares itself. Each has a file of its own, which ends with a Registration:
//
//   class Info : public Command {
//     void declare(Usage& usage) override {
//       usage.positional("FILE", file_, "The capture");
//       usage.json_flag(json_);
//       usage.example("info game.frame");
//     }
//     ExitCode run() override;

//   };
//   const Registration<Info> info_registration("info", "Summarise a capture");
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/read_value.h"

namespace fp {

template <class T>
inline constexpr bool kRepeats = false;
template <class T>
inline constexpr bool kRepeats<std::vector<T>> = true;

struct Parameter {
  enum class Kind : uint8_t { Positional, Option, Flag };

  Kind kind = Kind::Flag;
  std::string names;
  std::string value_name;
  std::string help;
  bool required = false;
  bool repeats = false;
  std::function<void(const std::string& word)> read;
};

// Binds a command's members to its command line. A member keeps its value unless one is given. A
// std::optional tells whether one was, and a std::vector takes any number of them.
struct Usage {
  // Required, unless the result's `required` is cleared.
  template <class T>
  Parameter& positional(const std::string& name, T& into, const std::string& help) {
    return parameters.emplace_back(Parameter::Kind::Positional, name, "", help, true, kRepeats<T>,
                                   reader(name, into));
  }

  // As option("-o,--output", "FILE", output_, "Where to write").required = true.
  template <class T>
  Parameter& option(const std::string& names, const std::string& value_name, T& into,
                    const std::string& help) {
    return parameters.emplace_back(Parameter::Kind::Option, names, value_name, help, false,
                                   kRepeats<T>, reader(names.substr(names.rfind(',') + 1), into));
  }

  void flag(const std::string& names, bool& into, const std::string& help);
  void json_flag(bool& into) { flag("--json", into, "Print JSON"); }

  // The command ends with `-- PROGRAM ARGS`. `into` gets those words untouched, at least one.
  void program(std::vector<std::string>& into) { program_words = &into; }

  // For --help, without the leading "frameproof".
  void example(const std::string& line) { examples.push_back(line); }

  std::vector<Parameter> parameters;
  std::vector<std::string>* program_words = nullptr;
  std::vector<std::string> examples;

 private:
  template <class T>
  static auto reader(const std::string& name, T& into) {
    return [name, &into](const std::string& word) { read_value(name, word, into); };
  }
};

class Command {
 public:
  virtual ~Command() = default;

  virtual void declare(Usage& usage) = 0;

  // An Error that it throws is printed, and gives the exit code. To exit as another program did,
  // cast that program's code.
  virtual ExitCode run() = 0;

 protected:
  // Most commands bind these two.
  std::filesystem::path file_;
  bool json_ = false;
};

struct CommandEntry {
  std::string name;
  std::string summary;
  std::unique_ptr<Command> (*make)();
};

std::vector<CommandEntry>& registered_commands();

template <class T>
struct Registration {
  Registration(const char* name, const char* summary) {
    registered_commands().push_back(
        {name, summary, []() -> std::unique_ptr<Command> { return std::make_unique<T>(); }});
  }
};

}  // namespace fp
