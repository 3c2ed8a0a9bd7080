// frameproof manual: prints the man page.
#include "base/version.h"
#include "cli/described_commands.h"
#include "report/output.h"

namespace fp {
namespace {

constexpr std::string_view kOpening = R"(.SH NAME
frameproof \- frame debugger for Direct3D 12 and Vulkan
.SH SYNOPSIS
.B frameproof
.I COMMAND
.RI [ ARGUMENTS ]
.br
.B frameproof \-\-version
.SH DESCRIPTION
Frameproof records a frame of an unmodified program into one SQLite file,
with every target as each pass left it and every UAV as each draw or dispatch left it.
Reading that file needs no GPU.
Its replay tells whether and where a runtime departs from the original run.
.PP
Replay hands a file's shaders and calls to the driver, so replay only files that you trust.
.SH COMMANDS
)";

constexpr std::string_view kClosing = R"(.SH EXIT STATUS
.TP
0
Fine.
.TP
1
A difference or a finding.
.TP
2
Bad usage or input.
.TP
3
Incomplete: there are gaps, or there was nothing to compare.
.TP
4
The runtime or the device failed.
.SH ENVIRONMENT
.TP
.B WINE
The program that runs Windows programs, if not
.BR wine .
.TP
.B FRAMEPROOF_WINDOWS_DIR
The folder with frameproof.exe and the stand-in DLLs, if not the installed one.
.SH SEE ALSO
The whole manual is in share/doc/frameproof, under the prefix of the installation.
)";

// A line of text that roff takes for nothing else.
std::string plain_line(std::string_view line) {
  std::string result = "\\&";
  for (const char letter : line) {
    switch (letter) {
      case '\\': result += "\\e"; break;
      case '-': result += "\\-"; break;
      case '\'': result += "\\(aq"; break;
      case '\n': result += ' '; break;
      default: result += letter;
    }
  }
  return result + '\n';
}

void print_command(const DescribedCommand& command) {
  print(".SS\n" + plain_line(synopsis(command.name, command.usage)));
  print(plain_line(command.summary + "."));
  for (const Parameter& parameter : command.usage.parameters) {
    const std::vector<std::string> names = spellings(parameter);
    const std::string term = names.empty() ? parameter.names : joined(names, ", ");
    print(".TP\n.B\n" + plain_line(term + " " + parameter.value_name) + plain_line(parameter.help));
  }
  print(".PP\n.EX\n");
  for (const std::string& example : command.usage.examples)
    print(plain_line("frameproof " + example));
  print(".EE\n");
}

class Manual : public Command {
  void declare(Usage& usage) override { usage.example("manual | man -l -"); }

  ExitCode run() override {
    print(text(".TH FRAMEPROOF 1 \"\" \"Frameproof {}\"\n{}", tool_version(), kOpening));
    for (const DescribedCommand& command : described_commands()) print_command(command);
    print(kClosing);
    return ExitCode::Fine;
  }
};

const Registration<Manual> manual_registration("manual", "Print the man page");

}  // namespace
}  // namespace fp
