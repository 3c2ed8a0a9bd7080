#include "cli/command_line.h"

int main(int count, char** words) { return fp::run_command_line({words + 1, words + count}); }
