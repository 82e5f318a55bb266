#!/usr/bin/env python3
import sys
from pathlib import Path

from scheduler import submit

print(submit(Path(sys.argv[-1])))
