// frameproof completions: prints a script that lets a shell complete commands and their flags.
#include <algorithm>
#include <array>

#include "cli/described_commands.h"
#include "format/setting_values.h"
#include "report/output.h"

namespace fp {
namespace {

// `arm` is the script's line for one command: {0} is its name, and {1} its flags. In `script`, {0}
// is the commands and {1} those lines. All else is left to the shell's completion of files.
struct Shell {
  std::string_view name;
  std::string_view arm;
  std::string_view script;
};

constexpr std::array kShells = {
    Shell{"bash", "      {0}) words='{1}' ;;\n", R"(_frameproof() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} words=''
  if ((COMP_CWORD == 1)); then
    words='{0} --help --version'
  elif [[ $word == -* && " ${{COMP_WORDS[*]:0:COMP_CWORD}} " != *' -- '* ]]; then
    case ${{COMP_WORDS[1]}} in
{1}    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _frameproof frameproof
)"},
    Shell{"zsh", "    {0}) compadd -- {1} ;;\n", R"(#compdef frameproof
if ((CURRENT == 2)); then
  compadd -- {0} --help --version
elif [[ $PREFIX == -* && ${{words[(i)--]}} -ge $CURRENT ]]; then
  case $words[2] in
{1}  esac
else
  _files
fi
)"},
    Shell{"fish", "complete -c frameproof -n '__frameproof_wants_flag {0}' -a '{1}'\n",
          R"(function __frameproof_wants_flag
    set -l words (commandline -opc)
    test "$words[2]" = $argv[1]; and not contains -- -- $words
    and string match -q -- '-*' (commandline -ct)
end
complete -c frameproof -n __fish_use_subcommand -f -a '{0} --help --version'
{1})"},
    Shell{
        "powershell", "    '{0}' = '{1}'\n",
        R"(Register-ArgumentCompleter -Native -CommandName frameproof, frameproof.exe -ScriptBlock {{
  param($word, $command, $cursor)
  $flags = @{{
{1}  }}
  $before = @($command.CommandElements.Extent | Where-Object EndOffset -lt $cursor).Text
  $words = if (@($before).Count -eq 1) {{ '{0} --help --version' }}
  elseif ($word -like '-*' -and $before -notcontains '--') {{ $flags[$before[1]] }}
  -split "$words" | Where-Object {{ $_.StartsWith($word) }}
}}
)"},
};

std::string script_for(const Shell& shell) {
  std::vector<std::string> names;
  std::string arms;
  for (const DescribedCommand& command : described_commands()) {
    std::string flags = "--help";
    for (const Parameter& parameter : command.usage.parameters) {
      for (const std::string& flag : spellings(parameter)) flags += " " + flag;
    }
    names.push_back(command.name);
    arms += format_arguments(shell.arm, std::make_format_args(command.name, flags));
  }
  const std::string commands = joined(names, " ");
  return format_arguments(shell.script, std::make_format_args(commands, arms));
}

class Completions : public Command {
  void declare(Usage& usage) override {
    usage.positional("SHELL", shell_, "bash, zsh, fish or powershell");
    usage.example("completions bash > ~/.local/share/bash-completion/completions/frameproof");
  }

  ExitCode run() override {
    const auto* const shell = std::ranges::find(kShells, lower_case(shell_), &Shell::name);
    if (shell == kShells.end())
      bad_input("'{}' is not a known shell; use bash, zsh, fish or powershell", shell_);
    print(script_for(*shell));
    return ExitCode::Fine;
  }

  std::string shell_;
};

const Registration<Completions> completions_registration("completions",
                                                         "Print a shell's completion script");

}  // namespace
}  // namespace fp
