// The only file that includes CLI11, which is slow to compile.
#include "cli/command_line.h"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "base/version.h"
#include "cli/described_commands.h"
#include "engine/backends.h"
#include "engine/worker.h"
#include "format/spool.h"
#include "report/output.h"

namespace fp {
namespace {

using Words = std::vector<std::string>;

void print_overview() {
  print_line(
      "Frameproof captures a Direct3D 12 or Vulkan frame, shows it, and verifies its replay.");
  print_line("\nUsage: frameproof COMMAND [ARGUMENTS]\n\nCommands:");
  for (const DescribedCommand& command : described_commands()) {
    print_line(text("  {:<13}{}", command.name, command.summary));
  }
  print_line(
      "\n'frameproof COMMAND --help' has options and examples. --version gives the version.");
}

const CommandEntry& find_command(const std::string& name) {
  const auto& commands = registered_commands();
  const auto found = std::ranges::find(commands, name, &CommandEntry::name);
  if (found == commands.end()) {
    bad_input("'{}' is not a command; 'frameproof --help' lists them", name);
  }
  return *found;
}

CLI::Option* add_parameter(CLI::App& app, const Parameter& parameter) {
  if (parameter.kind == Parameter::Kind::Flag) {
    return app.add_flag_callback(
                  parameter.names, [&] { parameter.read(""); }, parameter.help)
        ->disable_flag_override();
  }
  const CLI::callback_t read_all = [&](const CLI::results_t& words) {
    for (const std::string& word : words) parameter.read(word);
    return true;
  };
  CLI::Option* const option = app.add_option(parameter.names, read_all, parameter.help);
  option->type_name(parameter.value_name)->required(parameter.required);
  if (parameter.repeats) {
    option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    if (parameter.kind == Parameter::Kind::Positional) option->expected(1, -1)->allow_extra_args();
  }
  return option;
}

std::string examples(const Usage& usage) {
  std::string lines = usage.examples.empty() ? "" : "Examples:";
  for (const std::string& example : usage.examples) lines += "\n  frameproof " + example;
  return lines;
}

ExitCode run_command(const CommandEntry& entry, Words words) {
  const std::unique_ptr<Command> command = entry.make();
  Usage usage;
  command->declare(usage);

  // The program's words are set aside first, so that none can be taken for one of ours.
  if (const auto dashes = std::ranges::find(words, "--");
      usage.program_words && dashes != words.end()) {
    usage.program_words->assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }

  CLI::App app(entry.summary + ".\n");
  app.allow_windows_style_options(false);
  app.usage("Usage: frameproof " + synopsis(entry.name, usage));
  app.footer(examples(usage));
  for (const Parameter& parameter : usage.parameters) add_parameter(app, parameter);

  const bool lacks_program = usage.program_words && usage.program_words->empty();
  const std::string advice = text("{}see 'frameproof {} --help'",
                                  lacks_program ? "the program goes after '--'; " : "", entry.name);
  try {
    std::ranges::reverse(words);  // CLI11 takes them from the back.
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    print(app.help());
    return ExitCode::Fine;
  } catch (const CLI::ParseError& error) {
    bad_input("{}; {}", error.what(), advice);
  }
  if (lacks_program) bad_input("no program was named: {}", advice);
  return command->run();
}

ExitCode dispatch(const Words& words) {
  if (words.empty()) bad_input("no command was given; 'frameproof --help' lists them");
  const std::string& first = words.front();
  if (first == "--version") {
    print_line(text("frameproof {} (file format {})", tool_version(), kFormatVersion));
    return ExitCode::Fine;
  }
  if (first == "--help" || first == "-h" || first == "help") {
    if (words.size() > 1) return run_command(find_command(words[1]), {"--help"});
    print_overview();
    return ExitCode::Fine;
  }
  return run_command(find_command(first), {words.begin() + 1, words.end()});
}

}  // namespace

int run_command_line(const Words& words) {
  set_backends(all_backends());
  try {
    if (const std::optional<ExitCode> code = run_if_worker(words)) return static_cast<int>(*code);
    const ExitCode code = dispatch(words);
    flush_output();
    return static_cast<int>(code);
  } catch (const std::exception&) {
    const Failure failure = current_failure();
    print_note(failure.message);
    return static_cast<int>(failure.code);
  }
}

}  // namespace fp
