cmake_minimum_required(VERSION 3.25)
project(onegpu VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# Deterministic mode is defined by separately rounded products and sums.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wno-missing-field-initializers)

add_subdirectory(kernels)
