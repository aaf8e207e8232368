"""scripts/run in a made-up checkout, with stand-ins for the package managers and CMake."""

import shutil

from harness import ROOT, ToolTest

REAL_TOOLS = ("bash", "dirname", "realpath", "env", "grep", "getconf", "touch")
WITH_A_MODEL = ("run", "Net.ONNX")


class Setup(ToolTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "scripts", self.folder / "checkout/scripts")
        self.write("checkout/scripts/packages.txt", "build present absent\ntest browser\n")
        self.program("checkout/build/onegpu-bench", 'echo "$PWD $*"; exit 2')
        self.program("bin/dpkg-query", "printf ' present=installed '")
        self.program("bin/sudo", 'exec "$@"')
        for name in ("apt-get", "cmake"):
            self.stand_in(name)
        for name in REAL_TOOLS:
            (self.folder / "bin" / name).symlink_to(shutil.which(name))

    def program(self, name, body):
        self.write(name, f"#!/bin/sh\n{body}\n").chmod(0o755)

    def stand_in(self, name, code=0):
        self.program(f"bin/{name}", f'echo {name} "$@" >>"{self.folder}/calls"; exit {code}')

    def run_script(self, arguments=("gemm", "two words"), code=2):
        self.write("calls", "")
        script, env = self.folder / "checkout/scripts/run", {"PATH": str(self.folder / "bin")}
        return self.command(script, *arguments, code=code, env=env)

    def test_installs_what_is_missing_and_runs_in_the_callers_folder(self):
        done = self.run_script()
        self.assertEqual(done.stdout, f"{self.folder} gemm two words\n")
        self.assertIn("installing absent\n", done.stderr)
        self.assertRegex(self.read("calls"), "apt-get .* install .* absent\n")

    def test_only_the_tests_install_their_libraries_and_are_then_configured(self):
        self.write("checkout/scripts/packages.txt", "build absent\ntest-libraries opencv\n")
        self.run_script()
        self.assertNotIn("opencv", self.read("calls"))
        self.assertIn("-DONEGPU_BUILD_TESTS=OFF", self.read("calls"))

        self.write("checkout/build/build.ninja", "")
        self.write("checkout/build/CMakeCache.txt", "ONEGPU_BUILD_TESTS:BOOL=OFF\n")
        self.stand_in("ctest")
        self.command(self.folder / "checkout/scripts/test", env={"PATH": str(self.folder / "bin")})
        self.assertRegex(self.read("calls"), "(?s)install .* opencv\n.*-DONEGPU_BUILD_TESTS=ON")
        self.run_script()
        self.assertNotIn("ONEGPU_BUILD_TESTS", self.read("calls"))

    def test_only_a_call_with_no_argument_leaves_out_the_slow_tests(self):
        self.stand_in("ctest")
        script, env = self.folder / "checkout/scripts/test", {"PATH": str(self.folder / "bin")}
        for arguments, given in [
            ([], " --label-exclude slow"),
            (["--all"], ""),
            (["-R", "variants"], " -R variants"),
        ]:
            done = self.command(script, *arguments, env=env)
            self.assertRegex(self.read("calls"), rf"ctest .* --parallel \d+{given}\n$")
            self.assertEqual("were left out" in done.stderr, not arguments)

    def test_without_apt_it_names_the_packages(self):
        (self.folder / "bin/apt-get").unlink()
        self.assertIn("present absent", self.run_script().stderr)

    def test_a_failed_build_exits_3_and_runs_nothing_stale(self):
        self.write("checkout/build/build.ninja", "")
        self.stand_in("cmake", code=1)
        self.assertEqual(self.run_script(code=3).stdout, "")

    def test_a_failed_toolchain_install_is_not_fatal_and_not_repeated(self):
        self.stand_in("micromamba", code=1)
        self.assertIn("without tensor-core kernels", self.run_script(WITH_A_MODEL).stderr)
        self.assertIn("--channel conda-forge glslang=", self.read("calls"))
        self.assertIn("--channel conda-forge onnx=", self.read("calls"))
        self.run_script(WITH_A_MODEL)
        self.assertNotIn("micromamba", self.read("calls"))

    def test_onnx_waits_for_a_model_and_without_conda_comes_from_debian(self):
        self.write("checkout/scripts/packages.txt", "build present\nonnx python3-onnx\n")
        self.run_script()
        self.assertNotIn("onnx", self.read("calls"))
        self.run_script(WITH_A_MODEL)
        self.assertRegex(self.read("calls"), "apt-get .* install .* python3-onnx\n")

    def test_a_linked_toolchain_is_left_alone(self):
        self.stand_in("micromamba")
        (self.folder / "checkout/.toolchain").symlink_to(self.folder / "bin")
        self.run_script()
        self.assertNotIn("glslang", self.read("calls"))
