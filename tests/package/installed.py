"""What scripts/package wrote, installed outside the checkout. scripts/cross runs it."""

import os
import re
import sys
import zipfile

from harness import ROOT, ToolTest

PACKAGES = ROOT / "build/packages"
OLD_SYSTEM = f"{(ROOT / '.toolchain').resolve()}-package/x86_64-conda-linux-gnu/sysroot/lib64"
FIRST_COMMAND = re.search(r"^scripts/run (gemm .*)", (ROOT / "README.md").read_text(), re.M)[1]
CLEAN = ("env", "-i", "PATH=/usr/bin:/bin")
FROM_PYTHON = """
import numpy, onegpu
assert "site-packages" in onegpu.__file__
assert onegpu.check(gemm=numpy.matmul, m=5, n=7, k=9, dtype="f32")
assert not onegpu.check(gemm=lambda a, b: -a @ b, m=5, n=7, k=9, dtype="f32")
assert onegpu.gemm(numpy.float32([[1, 2]]), numpy.float32([[3], [4]])).item() == 11
"""


def newest(pattern):
    return max(PACKAGES.glob(pattern), key=os.path.getmtime)


class PackageTest(ToolTest):
    def unpack_tarball(self, processor):
        self.command("tar", "xf", newest(f"*-linux-{processor}.tar.gz"), "--strip-components=1")
        return self.folder

    def unpack_deb(self, architecture):
        self.command("dpkg-deb", "--extract", newest(f"*_{architecture}.deb"), "root")
        return self.folder / "root/usr"

    def check_files(self, prefix):
        library = (prefix / "lib/libonegpu.so").read_bytes()
        self.assertLessEqual(len(library), 6_000_000)
        self.assertTrue(re.search(rb"hopper/\w+\.\d+", library), "it has no module of PTX")
        self.assertIn(b"compare", (prefix / "share/man/man1/onegpu-bench.1").read_bytes())
        for file in filter(os.path.isfile, prefix.rglob("*")):
            self.assertFalse(bytes(ROOT) in file.read_bytes(), f"{file} names the checkout")

    def check_has_matrix_kernels(self, *program):
        """A build that lacks them says so in a second line."""
        self.assertRegex(self.command(*program, "--version").stdout, r"\Aonegpu-bench [^\n]+\n\Z")


class Linux(PackageTest):
    def check_first_command(self, program):
        run = self.command(*CLEAN, program, *FIRST_COMMAND.split())
        self.assertIn("2 passed, 0 failed", run.stdout)
        self.check_has_matrix_kernels(*CLEAN, program)

    def test_tarball(self):
        prefix = self.unpack_tarball("x86_64")
        self.check_files(prefix)
        self.check_first_command(prefix / "bin/onegpu-bench")

    def test_the_static_library_links_with_this_systems_compiler(self):
        prefix = self.unpack_tarball("x86_64")
        examples = prefix / "share/onegpu-bench/examples"
        self.command("cmake", "-GNinja", "-S", examples, "-Bout", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.command("ninja", "-C", "out", "gemm_example")
        self.assertEqual(self.command(*CLEAN, "out/gemm_example").stdout, "19, 22, 43, 50\n")

    def test_deb(self):
        depends = self.command("dpkg-deb", "--field", newest("*_amd64.deb"), "Depends").stdout
        self.assertEqual(depends, "libvulkan1, libc6 (>= 2.28)\n")
        self.check_first_command(self.unpack_deb("amd64") / "bin/onegpu-bench")

    def test_wheel(self):
        wheel = newest("*-py3-none-manylinux_2_28_x86_64.whl")
        with zipfile.ZipFile(wheel) as archive:
            naming = [name for name in archive.namelist() if bytes(ROOT) in archive.read(name)]
        self.assertEqual(naming, [])
        self.command(sys.executable, "-m", "venv", "--system-site-packages", "venv")  # For NumPy.
        self.command(*CLEAN, "venv/bin/pip", "install", "--no-index", wheel)
        self.check_first_command("venv/bin/onegpu-bench")
        self.command(*CLEAN, "venv/bin/onegpu-bench", "gemm", "--m", "few", code=2)
        self.command(*CLEAN, "venv/bin/python", "-c", FROM_PYTHON)

    def test_the_program_runs_on_glibc_2_28(self):
        """Without a device, since this system's drivers need a newer one."""
        prefix = self.unpack_tarball("x86_64")
        loader = (f"{OLD_SYSTEM}/ld-2.28.so", "--library-path", OLD_SYSTEM)
        problem = (prefix / "bin/onegpu-bench", "gemm", "--m", 300, "--n", 200, "--k", 100)
        self.command(*problem, "--iterations", 1, "--save", "c.npy")
        preload = {"LD_PRELOAD": str(prefix / "lib/libonegpu.so"), "LD_BIND_NOW": "1"}
        run = self.command(*loader, *problem, "--candidate", "c.npy", env=preload)
        self.assertIn("1 passed, 0 failed", run.stdout)


class Arm(PackageTest):
    def check(self, prefix):
        self.check_files(prefix)
        system = os.environ["ONEGPU_ARM_SYSTEM"]  # Debian's libraries and lavapipe, unpacked.
        driver = f"VK_ICD_FILENAMES={system}/usr/share/vulkan/icd.d/lvp_icd.aarch64.json"
        emulator = (*CLEAN, driver, "qemu-aarch64", "-L", system)
        self.check_has_matrix_kernels(*emulator, prefix / "bin/onegpu-bench")

        # The program cannot start its worker unless the kernel knows of qemu, so the library runs.
        example = prefix / "share/onegpu-bench/examples/c/gemm.c"
        flags = (f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-lonegpu")
        self.command("aarch64-linux-gnu-gcc", example, *flags, "-o", "gemm")
        self.assertEqual(self.command(*emulator, "./gemm").stdout, "19, 22, 43, 50\n")

    def test_tarball(self):
        self.check(self.unpack_tarball("aarch64"))

    def test_deb(self):
        self.check(self.unpack_deb("arm64"))
