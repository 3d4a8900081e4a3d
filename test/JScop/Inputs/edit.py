"""Usage: edit.py FOLDER POSTFIX CODE

Writes FILE.POSTFIX for the one JScop file in FOLDER, after CODE has changed
`scop`, whose two statements are also `first` and `second`. If CODE is `-`, each
line of stdin makes one file, and their postfixes are numbered.
"""

import json
import sys
from pathlib import Path


def edit(path: Path, postfix: str, code: str) -> None:
    scop = json.loads(path.read_text())
    first, second = scop["statements"]
    names = {"json": json, "scop": scop, "first": first, "second": second}
    exec(code, names)
    Path(f"{path}.{postfix}").write_text(json.dumps(names["scop"]))


folder, given_postfix, given_code = sys.argv[1:]
(exported,) = Path(folder).glob("*.jscop")
if given_code == "-":
    for number, line in enumerate(sys.stdin):
        edit(exported, f"{given_postfix}{number:02}", line)
else:
    edit(exported, given_postfix, given_code)
