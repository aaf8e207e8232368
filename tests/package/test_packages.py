"""The tarball and the .deb, unpacked outside the checkout."""

import re
import shutil
import sys
import unittest

from consumer import ConsumerTest
from harness import BENCH, BUILD, ROOT

SHIPPED = (
    "share/onegpu-bench/suites/smoke.yaml",
    "share/onegpu-bench/report.schema.json",
    "share/bash-completion/completions/onegpu-bench",
    "share/zsh/vendor-completions/_onegpu-bench",
    "share/fish/vendor_completions.d/onegpu-bench.fish",
    "share/doc/onegpu-bench/copyright",
)


class Packages(ConsumerTest):
    def package(self, generator, pattern):
        self.command("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", ".")
        return next(self.folder.glob(pattern))

    def check_installed(self, prefix):
        for name in SHIPPED:
            self.assertGreater((prefix / name).stat().st_size, 0, name)
        manual = self.command("man", "-M", prefix / "share/man", "onegpu-bench").stdout
        self.assertIn("compare", manual)
        program = prefix / "bin/onegpu-bench"
        run = self.command(program, "gemm", "--m", 256, "--n", 256, "--k", 256)
        self.assertIn("1 passed, 0 failed", run.stdout)
        run = self.command(program, "run", "smoke", "--iterations", 1)
        self.assertRegex(run.stdout, r"(\d+) cases: \1 passed")
        examples = prefix / "share/onegpu-bench/examples"
        self.build_and_run_examples(examples, f"-DCMAKE_PREFIX_PATH={prefix}")

    def check_embedding(self, prefix):
        """The layer prints what it finds among the answers."""
        examples = prefix / "share/onegpu-bench/examples"
        validated = {"VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation"}
        self.command(
            "cmake",
            "-G",
            "Ninja",
            "-S",
            examples / "engine",
            "-B",
            "engine",
            f"-DCMAKE_PREFIX_PATH={prefix}",
        )
        self.command("cmake", "--build", "engine")
        self.assertEqual(self.command("engine/engine_example", env=validated).stdout, "41, 93\n")

        search = {"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}
        flags = self.command("pkg-config", "--cflags", "--libs", "onegpu", env=search).stdout
        strict = ("-std=c99", "-pedantic", "-Wall", "-Werror")
        self.command("cc", *strict, examples / "c/gemm.c", *flags.split(), "-o", "from_c")
        run = self.command("./from_c", env=validated | {"LD_LIBRARY_PATH": str(prefix / "lib")})
        self.assertEqual(run.stdout, "19, 22, 43, 50\n")

    def test_tarball(self):
        self.command("tar", "xf", self.package("TGZ", "*.tar.gz"), "--strip-components=1")
        self.check_installed(self.folder)
        self.check_embedding(self.folder)

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "needs Debian's packaging tools")
    def test_deb(self):
        package = self.package("DEB", "*.deb")
        depends = self.command("dpkg-deb", "--field", package, "Depends").stdout
        self.assertCountEqual(re.findall(r"lib\w+", depends), ["libc6", "libvulkan1"])
        self.command("dpkg-deb", "--extract", package, "root")
        self.check_installed(self.folder / "root/usr")

    def test_the_python_package_finds_what_a_wheel_puts_beside_it(self):
        self.command("cmake", "--install", BUILD, "--component", "wheel", "--prefix", self.folder)
        shutil.copytree(ROOT / "python/onegpu", self.folder / "onegpu", dirs_exist_ok=True)
        version = self.command(sys.executable, "-m", "onegpu", "--version").stdout
        self.assertEqual(version, self.bench("--version").stdout)
        script = "from onegpu._native import *; print(find_program(), find_library())"
        found = self.command(sys.executable, "-c", script).stdout.split()
        self.assertCountEqual(found, map(str, (self.folder / "onegpu/native").iterdir()))

    def test_no_path_of_the_build_is_compiled_in(self):
        for file in (BENCH, BUILD / "kernels/c/libonegpu.so"):
            for folder in (ROOT, BUILD, (ROOT / ".toolchain").resolve()):
                self.assertFalse(bytes(folder) in file.read_bytes(), f"{file} names {folder}")

    def test_the_program_takes_the_compiler_in_tools_beside_it(self):
        self.assertTrue((BUILD / "tools/glslang").exists())
        shutil.copy(BENCH, self.folder)
        self.write("tools/glslang", "#!/bin/sh\necho I am beside it; exit 1").chmod(0o755)
        problem = ("gemm", "--m", 1, "--n", 1, "--k", 1, "--shader", self.write("a.comp", "text"))
        run = self.command("env", "-u", "ONEGPU_GLSLANG", "./onegpu-bench", *problem, code=2)
        self.assertIn("I am beside it", run.stdout + run.stderr)

    def test_building_the_program_builds_all_that_is_installed(self):
        """scripts/run builds nothing else."""
        script = (BUILD / "cmake_install.cmake").read_text()
        installed = set(re.findall(rf'"{re.escape(str(BUILD))}/(\S+\.(?:a|so))"', script))
        self.assertIn("kernels/c/libonegpu.so", installed)
        commands = self.command("ninja", "-C", BUILD, "-t", "commands", "onegpu-bench").stdout
        self.assertEqual([library for library in installed if library not in commands], [])

    def test_the_program_needs_only_the_c_library(self):
        needed = re.findall(r"NEEDED +([a-z-]+)", self.command("objdump", "-p", BENCH).stdout)
        self.assertEqual(set(needed) - {"libm", "ld-linux-x", "ld-linux-aarch"}, {"libc"})

    def test_the_shared_library_exports_the_c_interface_and_nothing_else(self):
        library = BUILD / "kernels/c/libonegpu.so"
        symbols = self.command("nm", "--dynamic", "--defined-only", "--just-symbols", library)
        header = (ROOT / "kernels/include/onegpu/onegpu.h").read_text()
        self.assertCountEqual(symbols.stdout.split(), re.findall(r" (onegpu_\w+)\(", header))

    def test_the_library_defines_no_name_of_vulkans(self):
        library = BUILD / "kernels/libonegpu_kernels.a"
        symbols = self.command("nm", "--defined-only", "--extern-only", library).stdout
        self.assertIn("onegpu_vkCreateInstance", symbols)
        self.assertEqual(re.findall(r" (?:vk|volk)[A-Z]\w+", symbols), [])
