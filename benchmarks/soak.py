"""Scheduled runs that each send a form, with kills, a full disk and jumps of the clock at seeded moments.

    .venv/bin/python benchmarks/soak.py [RUNS [SEED]]

The site counts what arrives. The service is killed only in the first half, so that the second shows its memory. A limit
of 0 on the size of the service's files stands in for the full disk.
"""

import contextlib
import random
import resource
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.apps.studio import taught_to_post
from support.display import wait_for
from support.service import DAY, MORNING

TROUBLE_EVERY = 11
HOUR = 3600


def kill(served, victim):
    if victim == "service":
        served.stop(kill=True)
        served.start()
        return
    for process in served.descendants(victim)[:1]:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()


def fill_the_disk(served, seconds):
    for limit in (0, resource.RLIM_INFINITY):
        resource.prlimit(served.process.pid, resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))
        time.sleep(seconds * (not limit))


def main(count=1000, seed=1):
    chance, troubles, statuses, memory, faults = random.Random(seed), Counter(), Counter(), [], []
    with taught_to_post() as (served, studio):
        served.client.schedule("post", "every hour", {"headline": "News"}, yes=True, zone="UTC").wait()
        for number in range(1, count + 1):
            kinds = ("disk", "ahead", "back", "Xvfb", "chrom", "service")[: 6 if number <= count // 2 else 5]
            trouble = "" if number % TROUBLE_EVERY else kinds[number // TROUBLE_EVERY % len(kinds)]
            before, due = len(studio.posts), MORNING + HOUR * number
            troubles[trouble] += 1
            if trouble == "back":
                served.set_clock(due - chance.randrange(2, 400) * DAY - HOUR / 2)
                time.sleep(1.5)
            served.set_clock(due + (trouble == "ahead") * (chance.randrange(2, 400) * DAY + HOUR / 2))
            if is_killed := trouble in ("Xvfb", "chrom", "service"):
                time.sleep(chance.uniform(0, 2.5))
                kill(served, trouble)
            elif trouble == "disk":
                time.sleep(chance.uniform(0, 2))
                fill_the_disk(served, chance.uniform(0.5, 3))
            run, posts = served.ended(number), len(studio.posts) - before
            statuses[run["status"]] += 1
            if posts > 1 or (run["status"] == "done" and posts != 1) or (run["status"] != "done" and not is_killed):
                faults.append(f"run {number} ({trouble}): {run['status']} with {posts} posts. {run['message']}")
            wait_for(lambda: not served.client.status()["jobs"], "the job's end")
            if trouble == "ahead":
                served.set_clock(due + 60)
                time.sleep(1.5)
            service = psutil.Process(served.process.pid)
            memory.append((service.memory_info().rss / 2**20, service.num_fds(), len(served.descendants())))
        due = [run["due"] for run in served.client.runs(most=2 * count)]
        pictures = sum(file.stat().st_size for file in served.home.glob("runs/*/*")) / 1e6
        served.stop()
        print(f"{count} times were due; {len(due)} runs are on record, for {len(set(due))} of them: {dict(statuses)}")
        print(f"Troubles: {dict(troubles)}. Processes left behind: {len(served.left_behind())} of {len(served.seen)}")
        print(f"Pictures: {pictures:.0f} MB")
    early, late = memory[count * 11 // 20 : count * 13 // 20], memory[count * 9 // 10 :]
    for column, name in enumerate(("The service's memory in MB", "Its open files", "Processes on its desktop")):
        first, last = (statistics.median(sample[column] for sample in part) for part in (early, late))
        print(f"{name}: {first:.0f}, and at the end {last:.0f} ({last / first:.2f})")
    print(*faults or ["No run was lost, doubled, falsely done, or stopped without a kill."], sep="\n")
    return bool(faults) or len(set(due)) != count or len(due) != count


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
