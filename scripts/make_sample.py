#!/usr/bin/env python3
"""Prints inputs/shop.csv: the invented baskets of a small shop."""

import random

BASKETS = 2000

# How often a shopper has each errand, and how often the errand brings each item into the basket.
ERRANDS = {
    "breakfast": (0.30, {"whole milk": 0.8, "bread": 0.7, "butter": 0.5, "eggs": 0.5, "jam": 0.3, "cereal": 0.3}),
    "pasta night": (0.18, {"pasta": 0.9, "tomato sauce": 0.8, "parmesan": 0.7, "red wine": 0.4, "basil": 0.3}),
    "baby": (0.12, {"diapers": 0.9, "baby wipes": 0.7, "beer": 0.7, "bananas": 0.3}),
    "barbecue": (0.10, {"charcoal": 0.7, "sausages": 0.8, "mustard": 0.6, "beer": 0.5, "bread": 0.4}),
    "baking": (0.10, {"flour": 0.9, "sugar": 0.7, "eggs": 0.7, "butter": 0.6}),
    "coffee break": (0.16, {"coffee": 0.9, "biscuits": 0.6, "whole milk": 0.4, "sugar": 0.2}),
    "salad": (0.15, {"lettuce": 0.8, "tomatoes": 0.8, "olive oil": 0.4, "feta": 0.5, "basil": 0.2}),
    "cold": (0.07, {"tissues": 0.9, "honey": 0.7, "lemons": 0.7, "tea": 0.6}),
}
IMPULSES = ["apples", "bananas", "batteries", "beer", "chocolate", "crisps", "newspaper", "rice", "soap", "tea"]


def basket(chance: random.Random) -> list[str]:
    items = {item for item in IMPULSES if chance.random() < 0.06}
    for share, wanted in ERRANDS.values():
        if chance.random() < share:
            items |= {item for item, odds in wanted.items() if chance.random() < odds}
    return sorted(items) or basket(chance)


if __name__ == "__main__":
    chance = random.Random(1)
    for _ in range(BASKETS):
        print(",".join(basket(chance)))
