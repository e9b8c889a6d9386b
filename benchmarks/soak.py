"""200 scheduled runs that each send a form, while the service, the X server and the browser are killed at random.

    .venv/bin/python benchmarks/soak.py [RUNS [SEED]]

The site counts what arrives. The service is killed only in the first half, so that the second shows its memory.
"""

import random
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.apps.studio import taught_to_post
from support.display import wait_for
from support.service import MORNING

KILL_EVERY = 7


def kill(served, victim):
    if victim == "service":
        served.stop(kill=True)
        served.start()
        return
    for process in served.descendants(victim)[:1]:
        process.kill()


def main(count=200, seed=1):
    chance, kills, statuses, memory, faults = random.Random(seed), Counter(), Counter(), [], []
    with taught_to_post() as (served, studio):
        served.client.schedule("post", "every hour", {"headline": "News"}, yes=True, zone="UTC").wait()
        for number in range(1, count + 1):
            before = len(studio.posts)
            served.set_clock(MORNING + 3600 * number)
            if killed := number % KILL_EVERY == 0:
                victims = ("Xvfb", "chrom", "service")[: 3 if number <= count // 2 else 2]
                time.sleep(chance.uniform(0, 4))
                kill(served, victim := victims[number // KILL_EVERY % len(victims)])
                kills[victim] += 1
            run, posts = served.ended(number), len(studio.posts) - before
            statuses[run["status"]] += 1
            if posts > 1 or (run["status"] == "done" and posts != 1) or (run["status"] != "done" and not killed):
                faults.append(f"run {number}: {run['status']} with {posts} posts. {run['message']}")
            wait_for(lambda: not served.client.status()["jobs"], "the job's end")
            service = psutil.Process(served.process.pid)
            memory.append((service.memory_info().rss / 2**20, service.num_fds(), len(served.descendants())))
        due = [run["due"] for run in served.client.runs(most=2 * count)]
        served.stop()
        print(f"{count} times were due; {len(due)} runs are on record, for {len(set(due))} of them: {dict(statuses)}")
        print(f"Killed: {dict(kills)}. Processes left behind: {len(served.left_behind())} of {len(served.seen)}")
    early, late = memory[count * 11 // 20 : count * 13 // 20], memory[count * 9 // 10 :]
    for column, name in enumerate(("The service's memory in MB", "Its open files", "Processes on its desktop")):
        first, last = (statistics.median(sample[column] for sample in part) for part in (early, late))
        print(f"{name}: {first:.0f}, and at the end {last:.0f} ({last / first:.2f})")
    print(*faults or ["No run was lost, doubled, falsely done, or stopped without a kill."], sep="\n")
    return bool(faults) or len(set(due)) != count or len(due) != count


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
