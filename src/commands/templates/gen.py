"""Prints one input. The same seed must give the same input.

harness stress -s main.py --against brute.py --gen gen.py
"""

import random
import sys

rng = random.Random(int(sys.argv[1]))

# Mix sizes: a small failure is easy to read, and some bugs need a large one.
largest = rng.choice([3, 10, 1000])
print(rng.randint(1, largest), rng.randint(1, largest))
