/* Debian compiles libhdf5.a for programs. All that keeps it out of a shared library is that it addresses
   stdout and stderr directly, so the linker's --wrap points it to these copies. */

#include <stdio.h>

extern FILE *__real_stdout, *__real_stderr;
__attribute__((visibility("hidden"))) FILE *__wrap_stdout, *__wrap_stderr;

__attribute__((constructor)) static void copyStreams(void) {
  __wrap_stdout = __real_stdout;
  __wrap_stderr = __real_stderr;
}
