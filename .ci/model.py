"""Loads the independent model of the casinos' shuffles, which lives in the reference folder and not in this project."""

import importlib
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def load_model(shared: Path) -> Any:
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(shared / "operators"))
    return importlib.import_module("schemes")
