"""The baseline: what a throwaway Python script does with runs/ in the working folder.

It parses every result, and prints each point's goodput and latency quantiles.
"""

import json
from collections import defaultdict
from pathlib import Path

points = defaultdict(list)
for path in sorted(Path("runs").glob("*/*/*/*.jsonl")):
    record = json.loads(path.read_text())
    points[str(path).rpartition("-s")[0]] += [(ttft, sum(gaps) / len(gaps))
                                              for ttft, gaps in zip(record["ttfts"], record["itls"])]
for name, requests in points.items():
    ttfts, tpots = (sorted(column) for column in zip(*requests))
    print(name, sum(ttft < 1 and tpot < 0.1 for ttft, tpot in requests), ttfts[::len(ttfts) // 50],
          tpots[::len(tpots) // 50])
