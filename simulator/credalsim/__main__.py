"""`python -m credalsim`."""

from credalsim.cli import script

if __name__ == "__main__":
    script()
