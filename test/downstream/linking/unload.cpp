// A host that knows nothing of OpenCL loads a plug-in, uses it, unloads it, and
// then forks.
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

int main() {
  for (int round = 0; round < 2; ++round) {
    void* library = dlopen("./libpart.so", RTLD_NOW);
    if (library == nullptr) return 1;
    if (reinterpret_cast<void* (*)()>(dlsym(library, "context_in_library"))() ==
        nullptr)
      return 2;
    if (dlclose(library) != 0) return 3;
  }
  if (fork() == 0) _exit(0);
  int status = 4;
  wait(&status);
  return status == 0 ? 0 : 4;
}
