#!/usr/bin/env python3
import sys

from scheduler import cancel

cancel(sys.argv[1:])
