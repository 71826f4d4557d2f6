"""The folder of public data, which is not part of the repository."""

import os
from pathlib import Path

from boards import ROOT

DATA = Path(os.environ.get("QUADRILLE_DATA", ROOT.parent / "shared/data"))
OPENINGS = DATA / "openings/8moves_v3-sample.epd"


def require(path: Path) -> None:
    if not path.exists():
        raise SystemExit(f"there is no {path}: set QUADRILLE_DATA to the folder of public data")
