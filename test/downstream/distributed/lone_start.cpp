// Stands between the library and starpu_init, and aborts if another process
// with the same STARPU_HOME is inside it.
#include <starpu.h>

#include <cstdlib>
#include <filesystem>
#include <iostream>

// The linker's --wrap gives these symbols.
int real_init(starpu_conf* settings) asm("__real_starpu_init");
int watched_init(starpu_conf* settings) asm("__wrap_starpu_init");

int watched_init(starpu_conf* settings) {
  const char* const home = std::getenv("STARPU_HOME");
  const auto mark =
      std::filesystem::path(home != nullptr ? home : ".") / "starting";
  if (!std::filesystem::create_directory(mark)) {
    std::cerr << "two processes start StarPU at once\n";
    std::abort();
  }
  const int status = real_init(settings);
  std::filesystem::remove(mark);
  return status;
}
