"""Rewrite the tables in book/performance: python -m benchmarks [PART...]"""

import os
import sys

from benchmarks.measure import in_own_process, run_part

USUAL = ["studies", "functions", "scale", "valuation", "fakes", "scams"]
# Other parts: the module of each, and what its `main` is given.
NAMED = {
    "sydney": ("studies", ("sydney",)),
    "million": ("scale", ("1,000,000 rows",)),
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - {*USUAL, *NAMED, "usual"}:
        sys.exit(f"There is no part {unknown.pop()!r}. Choose from: usual, {', '.join([*USUAL, *NAMED])}.")
    # The plain side's ridge and TensorFlow would bury the results in messages.
    os.environ |= {"PYTHONWARNINGS": "ignore", "TF_CPP_MIN_LOG_LEVEL": "3"}
    for asked in sys.argv[1:] or ["usual"]:
        for part in USUAL if asked == "usual" else [asked]:
            module, *arguments = NAMED.get(part, (part,))
            # Memory that an earlier part has kept would count against the next.
            in_own_process(run_part, module, *arguments)
