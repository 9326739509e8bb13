import gc
import os

# Two workers already fill the cores, and idle BLAS threads spin. This is read when NumPy is first imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# As the command does. Otherwise collecting garbage takes a twentieth of the time.
gc.set_threshold(50_000)

# Browsers are slow to drive, so their tests run only when asked for: `pytest tests/browser`.
collect_ignore = ["browser"]

# The files that compile most go first. Neighbours need different kernels, so the workers seldom compile the same one.
FIRST_FILES = ["test_solve.py", "test_dynamics.py", "test_bipolar.py", "test_networks.py", "test_fit.py"]


def pytest_collection_modifyitems(items):
    places = {name: place for place, name in enumerate(FIRST_FILES)}
    items.sort(key=lambda item: places.get(item.path.name, len(places)))


def pytest_collection_finish():
    gc.freeze()  # all that the imports made
