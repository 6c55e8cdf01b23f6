"""A plain count of associations, and swaps between random rows to hold the search against."""

import math
import random
from collections import Counter, defaultdict

import numpy


def stratum(others):
    return int(2 * math.log2(1 + others))


class Baskets:
    def __init__(self, rows):
        self.lengths = numpy.array([len(set(row)) for row in rows])
        self.places = defaultdict(list)
        for number, row in enumerate(rows):
            for item in set(row):
                self.places[item].append(number)

    def holding(self, item):
        found = numpy.zeros(len(self.lengths), bool)
        found[self.places[item]] = True
        return found

    def move(self, item, giver, taker):
        self.places[item].remove(giver)
        self.places[item].append(taker)
        self.lengths[giver] -= 1
        self.lengths[taker] += 1

    def association(self, one, other):
        """The statistic of Mantel and Haenszel over strata of length."""
        first, second = self.holding(one), self.holding(other)
        strata = numpy.floor(2 * numpy.log2(1 + self.lengths - first - second)).astype(int)
        counts = [numpy.bincount(strata, weights).astype(float) for weights in (None, first, second, first & second)]
        rows, firsts, seconds, both = (column[counts[0] > 1] for column in counts)
        variance = (firsts * seconds * (rows - firsts) * (rows - seconds) / (rows**2 * (rows - 1))).sum()
        return (both - firsts * seconds / rows).sum() / math.sqrt(max(variance, 1))

    def partners_of(self, item):
        return {other: self.association(item, other) for other in list(self.places) if other != item}


def totals(rows):
    return Counter(item for row in rows for item in row)


def erased_at_random(rows, pairs, seed):
    """Moves either item of each pair to random rows of like length, until the pair is just within chance."""
    chance = random.Random(seed)
    baskets = Baskets(rows)
    rows = [set(row) for row in rows]
    for pair in pairs:
        takers = defaultdict(list)
        for number, row in enumerate(rows):
            if row.isdisjoint(pair):
                takers[stratum(len(row))].append(number)
        givers = [number for number, row in enumerate(rows) if row.issuperset(pair)]
        chance.shuffle(givers)
        while (errors := baskets.association(*pair)) > 2:
            for _ in range(max(1, int(errors) - 2)):
                giver, item = givers.pop(), chance.choice(pair)
                alike = takers[stratum(max(1, len(rows[giver]) - 2))]
                taker = alike.pop(chance.randrange(len(alike)))
                rows[giver].remove(item)
                rows[taker].add(item)
                baskets.move(item, giver, taker)
    return [sorted(row) for row in rows]
