#!/usr/bin/env python3
import sys

from scheduler import status

print(status(sys.argv[-1]))
