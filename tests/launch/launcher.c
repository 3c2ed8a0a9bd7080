/* Starts the command line in its one argument, and exits without waiting for it. */
#include <windows.h>

int main(int count, char** words) {
  STARTUPINFOA startup = {.cb = sizeof startup};
  PROCESS_INFORMATION started;
  return count != 2 ||
         !CreateProcessA(NULL, words[1], NULL, NULL, TRUE, 0, NULL, NULL, &startup, &started);
}
