target_sources(onegpu_kernels PRIVATE family_checks.cpp known_answers.cpp resources.cpp spills.cpp)
