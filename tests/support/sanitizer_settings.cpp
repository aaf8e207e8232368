// What LeakSanitizer must know of Vulkan drivers.
#ifdef __SANITIZE_ADDRESS__
// What the globals of a driver hold would count as leaked once the loader had unloaded it.
extern "C" int dlclose(void* /*library*/) { return 0; }
// Lavapipe leaks a JIT listener for each shader. Our own code never uses the shared C++ runtime.
extern "C" const char* __lsan_default_suppressions() { return "leak:libstdc++.so"; }
#endif
