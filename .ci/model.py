"""Loads an independent model of the casinos' shuffles, which lives in the reference folder and not in this project."""

import importlib.util
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def load_model(path: Path) -> Any:
    sys.dont_write_bytecode = True
    spec = importlib.util.spec_from_file_location("reference_model", path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
