"""Machines with other libraries, other signals, or nowhere to keep compiled code."""

import os
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement

import credalsim

PROGRAM = """
import numpy as np, credalsim.model.runner
from credalsim.credal.density import density

print(credalsim.__file__, density(np.array([[0.005, 0.005, 0.995]]))[0, [0, 1, 99]], sep="\\n")
"""


@pytest.mark.slow
def test_kernels_compile_afresh_where_no_cache_can_be_written(tmp_path):
    package = tmp_path / "credalsim"
    shutil.copytree(Path(credalsim.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    # A file in a folder's place stops even an administrator.
    for path in [tmp_path / "home", *{source.with_name("__pycache__") for source in package.rglob("*.py")}]:
        path.touch()
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(tmp_path / "home"))
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM], cwd=tmp_path, env=os.environ | homes, capture_output=True, text=True
    )
    assert (done.stderr, done.stdout.splitlines()) == ("", [str(package / "__init__.py"), "[2 0 1]"])


@pytest.mark.parametrize(
    ("library", "version"), [("salib", "1.5.1"), ("numba", "99"), ("llvmlite", "99"), ("python-sat", "99")]
)
def test_a_library_that_may_not_work_is_not_allowed(library, version):
    (required,) = (own for own in map(Requirement, metadata.requires("credalsim")) if own.name.lower() == library)
    assert not required.specifier.contains(version)


@pytest.mark.slow
def test_the_tests_that_send_signals_load_where_there_is_no_sigkill():
    tests = Path(__file__).parent
    files = [str(path) for path in tests.glob("*/test_*.py") if "import signal" in path.read_text("utf-8")]
    assert files
    program = f"import runpy, signal; vars(signal).pop('SIGKILL', None); list(map(runpy.run_path, {files!r}))"
    subprocess.run(
        [sys.executable, "-c", program], env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}, check=True
    )
