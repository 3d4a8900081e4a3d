"""Prints the basic block of an assembly file with the most multiplications."""

import re
import sys

blocks = re.split(r"^(?:\.LBB|(?:#|//) %bb\.).*$", sys.stdin.read(), flags=re.M)
print(max(blocks, key=lambda block: len(re.findall("vfmadd|fmla", block))))
