"""FetchContent from a git URL. With the system's glslang, this may be the reduced build."""

import unittest

from consumer import ConsumerTest
from harness import ROOT

PROJECT = """cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)
include(FetchContent)
FetchContent_Declare(onegpu GIT_REPOSITORY "{url}" GIT_TAG {commit})
FetchContent_MakeAvailable(onegpu)
add_subdirectory(${{onegpu_SOURCE_DIR}}/examples examples)
"""
TOOL_PACKAGES = ("CLI11", "nlohmann_json", "fmt", "GTest", "benchmark")


class Fetch(ConsumerTest):
    @unittest.skipUnless((ROOT / ".git").exists(), "needs a git checkout")
    def test_the_library_builds_without_the_tool_and_its_packages(self):
        commit = self.command("git", "-C", ROOT, "rev-parse", "HEAD").stdout.strip()
        self.write("CMakeLists.txt", PROJECT.format(url=ROOT.as_uri(), commit=commit))
        absent = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in TOOL_PACKAGES]
        self.build_and_run_examples(".", *absent)
        libraries = [path.name for path in self.folder.glob("out/**/*.a")]
        self.assertEqual(libraries, ["libonegpu_kernels.a"])
