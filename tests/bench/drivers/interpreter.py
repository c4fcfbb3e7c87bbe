"""A mixed load for a Python interpreter. It prints one checksum, which is the same for any build."""
import collections
import heapq
import json
import pickle
import random
import re
import zlib


class Account:
    def __init__(self, name):
        self.name = name
        self.entries = []

    def add(self, amount):
        self.entries.append(amount)

    @property
    def balance(self):
        return sum(self.entries[-8:])


def objects(chance):
    accounts = [Account(f"n{i}") for i in range(200)]
    total = 0
    for _ in range(150_000):
        account = accounts[chance.randrange(200)]
        account.add(total % 97)
        total += account.balance
    return total


def shortest_paths(chance):
    edges = {v: [(chance.randrange(20_000), chance.random()) for _ in range(4)] for v in range(20_000)}
    queue, distances = [(0.0, 0)], {}
    while queue:
        distance, vertex = heapq.heappop(queue)
        if vertex not in distances:
            distances[vertex] = distance
            for other, weight in edges[vertex]:
                heapq.heappush(queue, (distance + weight, other))
    return round(sum(distances.values()), 6)


def text(chance):
    words = ["".join(chance.choices("abcdefgh", k=chance.randint(2, 7))) for _ in range(5_000)]
    lines = [" ".join(chance.choices(words, k=12)) for _ in range(12_000)]
    counts = collections.Counter(word.upper() for line in lines for word in line.split())
    return counts.most_common(3), sum(len(re.findall(r"\b[a-c]\w*h\b", line)) for line in lines)


def serialising(chance):
    rows = [{"id": i, "tags": [str(chance.random()) for _ in range(3)], "even": i % 2 == 0} for i in range(4_000)]
    for _ in range(10):
        rows = pickle.loads(pickle.dumps(json.loads(json.dumps(rows))))
    return sorted(rows, key=lambda row: row["tags"])[0]


def arithmetic(_):
    def partitions(total, largest):
        if total == 0:
            yield ()
        for part in range(1, min(total, largest) + 1):
            for rest in partitions(total - part, part):
                yield (part, *rest)

    x, v = 1.0, 0.0
    for _ in range(1_000_000):
        v -= x * 0.001
        x += v * 0.001
    return sum(map(len, partitions(38, 38))), round(x, 6)


results = [load(random.Random(1)) for load in (objects, shortest_paths, text, serialising, arithmetic)]
print(zlib.crc32(repr(results).encode()))
