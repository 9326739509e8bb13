"""Compiled code that is kept on disk, where several processes may write at once."""

import importlib.util
import sys

import numba

SOURCE = """
from credalsim._kernels.compiled import kernel

def times(factor):
    return kernel(lambda value: factor * value)
"""


def test_code_that_is_filed_under_another_s_key_is_never_run(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    (tmp_path / "scaling.py").write_text(SOURCE)
    spec = importlib.util.spec_from_file_location("scaling", tmp_path / "scaling.py")
    monkeypatch.setitem(sys.modules, "scaling", module := importlib.util.module_from_spec(spec))
    spec.loader.exec_module(module)

    def results_and_loads():
        kernels = [module.times(2), module.times(3)]
        return [kernel(10) for kernel in kernels], sum(len(kernel.stats.cache_hits) for kernel in kernels)

    assert results_and_loads() == ([20, 30], 0)
    # As when two processes each compile one of them, and choose the same name for its file.
    one, other = sorted(tmp_path.rglob("*.nbc"))
    one.write_bytes(other.read_bytes())
    assert results_and_loads() == ([20, 30], 1)
    assert results_and_loads() == ([20, 30], 2)
