/* Takes the place of the two functions by which libc++'s to_chars writes a double with so many digits. Their tables are
   100 KB that gzip cannot shrink, and printf, which the module has anyway, gives the same text. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct to_chars_result {
  char* end;
  int error;
} to_chars_result;

static to_chars_result print(char* first, char* last, const char* format, unsigned digits, double value) {
  char* text;
  const int length = asprintf(&text, format, (int)digits, value);
  const int fits = length >= 0 && length <= last - first;
  if (fits) memcpy(first, text, (size_t)length);
  if (length >= 0) free(text);
  return fits ? (to_chars_result){first + length, 0} : (to_chars_result){last, EOVERFLOW};
}

to_chars_result __wrap__ZNSt3__220__d2fixed_buffered_nEPcS0_dj(char* first, char* last, double value, unsigned digits) {
  return print(first, last, "%.*f", digits, value);
}

to_chars_result __wrap__ZNSt3__218__d2exp_buffered_nEPcS0_dj(char* first, char* last, double value, unsigned digits) {
  return print(first, last, "%.*e", digits, value);
}
