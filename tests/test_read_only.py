"""On clusters and in containers there may be nowhere to keep compiled code."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import credalsim

PROGRAM = """
import numpy as np, credalsim.model.runner
from credalsim.core.density import density

print(credalsim.__file__, density(np.array([[0.005, 0.005, 0.995]]))[0, [0, 1, 99]], sep="\\n")
"""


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
