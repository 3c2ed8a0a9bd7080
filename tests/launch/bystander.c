/* Never uses Direct3D. Prints what it was given, and exits with code 7. */
#include <frameproof.h>
#include <stdio.h>
#include <stdlib.h>

int wmain(int count, wchar_t** words) {
  for (int i = 1; i < count; ++i) {
    char utf8[256] = "";
    WideCharToMultiByte(CP_UTF8, 0, words[i], -1, utf8, sizeof utf8, NULL, NULL);
    printf("[%s]\n", utf8);
  }
  const char* const overrides = getenv("WINEDLLOVERRIDES");
  fprintf(stderr, "overrides %s\n", overrides ? overrides : "");
  fprintf(stderr, "header %d %d\n", frameproof_begin_capture(), frameproof_end_capture());
  return 7;
}
