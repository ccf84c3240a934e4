"""Configures lit, which provides `config`. docs/testing.md lists what tests can use."""

import contextlib
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

source_dir = Path(config.clfold_source_dir)
build_dir = Path(config.clfold_build_dir)
support_dir = source_dir / "test" / "support"
sys.dont_write_bytecode = True
sys.path.insert(0, str(support_dir))

from drivers import UnavailableError, find_driver
from lit_format import KernelTest

config.name = "clfold"
config.test_format = KernelTest()
config.suffixes = [".cl", ".test"]
config.excludes = ["Inputs", "support", "unit"]
config.test_source_root = str(source_dir / "test")
config.test_exec_root = str(build_dir / "test")

if config.clfold_has_compiler:
    config.available_features.add("clfold")
for driver in ("pocl", "oclgrind"):
    try:
        find_driver(driver)
        config.available_features.add(driver)
    except UnavailableError:
        lit_config.warning(f"{driver} is not installed, so the tests that need it are skipped")
# Its own libstdc++ must be preloaded, which a sanitizer's runtime does not allow.
if not config.clfold_sanitizers:
    with contextlib.suppress(UnavailableError):
        find_driver("intel")
        config.available_features.add("intel")
for program in ("chromium", "clinfo", "dpkg-deb", "fish", "mandoc", "ptxas", "vim", "zsh"):
    folders = ":/usr/local/cuda/bin" if program == "ptxas" else ""
    if shutil.which(program, path=os.environ["PATH"] + folders):
        config.available_features.add(program)
if config.clfold_sanitizers:
    config.available_features.add("sanitized")
for target in ("arm64", "armhf"):
    if (build_dir / f"runtime-{target}" / "CPackConfig.cmake").is_file():
        config.available_features.add(f"runtime-{target}")
# The examples run under the system's Python.
if subprocess.run("/usr/bin/python3 -c 'import pyopencl' 2>/dev/null", shell=True).returncode == 0:
    config.available_features.add("pyopencl")
oclgrind_icd = Path("/usr/lib/oclgrind/liboclgrind-rt-icd.so")
if oclgrind_icd.is_file():
    config.available_features.add("oclgrind-icd")
libclc = Path("/usr/lib/clc")
libclc_targets = ("tahiti-amdgcn--", "amdgcn--amdhsa", "nvptx64--nvidiacl")
if all((libclc / f"{target}.bc").is_file() for target in libclc_targets):
    config.available_features.add("libclc")
else:
    lit_config.warning("libclc is not installed, so the tests that need it are skipped")

for variable in (
    "CLFOLD_TEST_DRIVERS",
    "HOME",
    "INTEL_OPENCL",
    "OCL_ICD_VENDORS",
    "RUSTICL_ENABLE",
):
    if variable in os.environ:
        config.environment[variable] = os.environ[variable]
config.environment["PATH"] = config.clfold_llvm_bin_dir + os.pathsep + os.environ["PATH"]
config.environment["POCL_CACHE_DIR"] = str(build_dir / "test" / "pocl-cache")
# Clang's library is not instrumented, so it never unpoisons what its inline allocators poison.
config.environment["ASAN_OPTIONS"] = "allow_user_poisoning=0"
suppressions = source_dir / "test" / "leaks.supp"
config.environment["LSAN_OPTIONS"] = f'suppressions="{suppressions}":print_suppressions=0'
config.environment["PYTHONPATH"] = str(support_dir)
config.environment["PYTHONPYCACHEPREFIX"] = str(build_dir / "test" / "python-cache")


def substitute(name, *words):
    # lit hands the replacement to re.sub, where a backslash is special.
    config.substitutions.append((name, shlex.join(map(str, words)).replace("\\", "\\\\")))


clfold = build_dir / "bin" / "clfold"
clfold_device = build_dir / "bin" / "clfold-device"
clang = Path(config.clfold_llvm_bin_dir) / "clang"
tools = ["--clfold", clfold, "--clfold-device", clfold_device, "--clang", clang]

# A name comes before any name that it starts with.
substitute("%clfold-device", clfold_device)
substitute("%clfold-sample-pages", build_dir / "bin" / "clfold-sample-pages")

substitute("%clfold", clfold)
substitute("%clang", clang)
substitute("%compare", sys.executable, support_dir / "compare.py", *tools)
substitute("%python", sys.executable)
substitute("%exits", sys.executable, support_dir / "exits.py")
substitute("%{build}", build_dir)
substitute("%{source}", source_dir)
substitute("%{examples}", source_dir / "examples")
substitute("%{oclgrind-icd}", oclgrind_icd)
substitute("%{libclc}", libclc)
substitute("%{any-libclc}", "-Xclang", "-mcode-object-version=none")
# Oclgrind's clReleaseMemObject deletes an image as a plain buffer, and ASan stops at that.
lenient_asan = config.environment["ASAN_OPTIONS"] + ":new_delete_type_mismatch=0"
substitute("%{with-oclgrind-images}", "env", f"ASAN_OPTIONS={lenient_asan}")
intel = os.environ.get("INTEL_OPENCL")
substitute(
    "%{with-intel}",
    "env",
    f"OCL_ICD_VENDORS={intel}/etc/OpenCL/vendors",
    f"LD_PRELOAD={intel}/lib/libstdc++.so.6",
)

# clfold keeps comments, so a check would find itself in the output. This FileCheck sees neither
# those nor blank lines.
config.substitutions.append(("%filecheck", "sed '/^ *[/]* [A-Z][A-Z0-9-]*:/d; /^$/d' | FileCheck"))
