# `pyinstaller build.spec` builds dist/gridplay/, or on macOS dist/gridplay.app.
# With `-- --zip` it also writes the zip.
# ruff: noqa: F821  (PyInstaller provides Analysis, PYZ, EXE, COLLECT, BUNDLE and the paths)
import argparse
import fnmatch
import importlib.util
import platform
import re
import stat
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

ROOT = Path(SPECPATH)
LINUX, MACOS = sys.platform == "linux", sys.platform == "darwin"
FOLDER = Path(DISTPATH) / ("gridplay.app" if MACOS else "gridplay")
ICON = str(ROOT / "assets" / "icon.png")

UNUSED_PACKAGES = [
    *("tkinter", "pytest", "_pytest", "hypothesis", "mypy", "setuptools", "pkg_resources"),
    *("stable_baselines3", "scipy", "pandas", "matplotlib", "IPython", "jax", "cv2"),
    *("moviepy", "imageio", "imageio_ffmpeg", "seaborn", "cryptography"),
    *("networkx", "fsspec", "jinja2", "pygments", "PIL._avif", "PIL.AvifImagePlugin"),
    *("torch.onnx", "pygame.examples", "pygame.tests"),
    *("sqlite3", "readline", "ssl", "_ssl", "torch.testing._internal.distributed"),
]
UNUSED_FILES = [
    "torch/test/*",
    "torch/include/*",
    "torch/share/*",
    "torch/bin/*",
    "torch/lib/*.lib",
    "torch/lib/*test*",
    "torch/lib/*backend_with_compiler*",
    "torch/lib/*aoti_custom_ops*",
    "torch/_inductor/*.h",
    "torch/_inductor/*.cpp",
    "pygame_gui/data/NotoSans[JKS][PRC]-*",
    # Every Linux desktop has these, and an older copy would break its graphics drivers.
    "libstdc++.so*",
    "libgcc_s.so*",
]
# torch refuses to import without this one.
NEEDED_FILES = ["torch/bin/torch_shm_manager"]
# torch ships twice, as bytecode and as source, but reads back only the sources that do this.
READS_ITS_SOURCE = re.compile(rb"install_config_module\(|\b_overload(_method)?\b")


def check_torch():
    if not importlib.util.find_spec("torch"):
        print("torch is not installed, so this build will have no networks.")
        return
    import torch

    if torch.version.cuda or torch.version.hip:
        raise SystemExit(
            f"torch {torch.__version__} is a CUDA or ROCm build, which would add gigabytes that "
            "gridplay never uses. Install the CPU build and try again:\n"
            '  pip install --force-reinstall "torch>=2.9,<2.14" '
            "--index-url https://download.pytorch.org/whl/cpu"
        )


def wanted(entries):
    def keep(name, source, kind):
        # Linux libraries find each other without links, which a memory stick could not hold.
        if kind == "SYMLINK" and LINUX:
            return False
        if fnmatch.fnmatch(name, "torch/*.py"):
            return READS_ITS_SOURCE.search(Path(source).read_bytes())
        return name in NEEDED_FILES or not any(fnmatch.fnmatch(name, p) for p in UNUSED_FILES)

    return [entry for entry in entries if keep(Path(entry[0]).as_posix(), *entry[1:])]


def strip_symbols():
    # Libraries that a wheel vendors in NAME.libs were patched in a way that strip breaks.
    libraries = [path for path in FOLDER.rglob("*.so*") if path.parent.suffix != ".libs"]
    subprocess.run(["strip", "--strip-unneeded", *libraries], check=True)


def write_zip():
    system = "macos" if MACOS else platform.system()
    target = FOLDER.with_name(f"gridplay-{system}-{platform.machine()}.zip".lower())
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in sorted(FOLDER.rglob("*")):
            name = path.relative_to(FOLDER.parent).as_posix()
            if path.is_symlink():
                # macOS needs its links, and zipfile would store a second copy of each library.
                link = zipfile.ZipInfo(name)
                link.external_attr = (stat.S_IFLNK | 0o755) << 16
                archive.writestr(link, str(path.readlink()))
            else:
                archive.write(path, name)
    print(f"Wrote {target} ({target.stat().st_size / 1e6:.0f} MB)")


parser = argparse.ArgumentParser(prog="pyinstaller build.spec --")
parser.add_argument("--zip", action="store_true", help="also zip the folder")
options = parser.parse_args()
check_torch()

analysis = Analysis(
    [str(ROOT / "gridplay" / "__main__.py")],
    pathex=[str(ROOT)],
    datas=[
        (str(ROOT / "assets"), "gridplay/assets"),
        *collect_data_files("gymnasium.envs.classic_control"),
        *collect_data_files("gymnasium.envs.toy_text"),
    ],
    # Commands and Gymnasium's environments are imported by name, which analysis cannot follow.
    hiddenimports=[
        *collect_submodules("gridplay.cli"),
        "gridplay.gym_envs",
        "pygame_gui",  # for its fonts
        # For students' files, which may import what gridplay does not.
        *("statistics", "fractions", "heapq", "bisect", "pprint", "secrets", "cmath", "doctest"),
        *collect_submodules("gymnasium.envs.classic_control"),
        *collect_submodules("gymnasium.envs.toy_text"),
    ],
    excludes=UNUSED_PACKAGES,
    # Compiled code is filed under a fingerprint of the sources, so they ship as files too.
    module_collection_mode={"gridplay": "pyz+py"},
)
program = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    name="gridplay",
    exclude_binaries=True,
    icon=None if LINUX else ICON,
    # On Windows only a console program can print and be waited for. Its console is hidden
    # when it has one to itself, as after a double click. On macOS a console program gets no window.
    console=not MACOS,
    hide_console="hide-early" if sys.platform == "win32" else None,
)
files = COLLECT(program, wanted(analysis.binaries), wanted(analysis.datas), name="gridplay")

if MACOS:
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    BUNDLE(files, name=FOLDER.name, icon=ICON, version=version, bundle_identifier="gridplay.app")
if LINUX:
    strip_symbols()
if options.zip:
    write_zip()
