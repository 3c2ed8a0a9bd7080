// Stands in for the functions that glibc gained after 2.35, which Debian 13's headers and static
// libraries call. The linker sends each call of NAME to __wrap_NAME.
#define _DEFAULT_SOURCE  // Not _GNU_SOURCE, which would turn strtol into the new one.
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

// C23 added only the prefix 0b, which matters in the bases 0 and 2.
long __wrap___isoc23_strtol(const char* text, char** end, int base) {
  return strtol(text, end, base);
}

long long __wrap___isoc23_strtoll(const char* text, char** end, int base) {
  return strtoll(text, end, base);
}

unsigned long __wrap___isoc23_strtoul(const char* text, char** end, int base) {
  return strtoul(text, end, base);
}

unsigned long long __wrap___isoc23_strtoull(const char* text, char** end, int base) {
  return strtoull(text, end, base);
}

double first_fmod(double value, double divisor);
__asm__(".symver first_fmod, fmod@GLIBC_2.2.5");

double __wrap_fmod(double value, double divisor) { return first_fmod(value, divisor); }

uint32_t __wrap_arc4random(void) {
  uint32_t value = 0;
  if (getentropy(&value, sizeof value) != 0) abort();  // As glibc's does.
  return value;
}
