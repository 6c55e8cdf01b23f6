#!/usr/bin/env python3
"""Prints inputs/shop.csv, the invented baskets of a small shop, or inputs/survey.csv, an invented staff survey."""

import argparse
import random

BASKETS = 2000
EMPLOYEES = 600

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

# Each department's share of the staff, and how many of its people work overtime and work from home.
DEPARTMENTS = {
    "engineering": (0.30, 0.35, 0.85),
    "sales": (0.20, 0.45, 0.40),
    "support": (0.25, 0.50, 0.50),
    "warehouse": (0.25, 0.25, 0.10),
}


def basket(chance: random.Random) -> list[str]:
    items = {item for item in IMPULSES if chance.random() < 0.06}
    for share, wanted in ERRANDS.values():
        if chance.random() < share:
            items |= {item for item, odds in wanted.items() if chance.random() < odds}
    return sorted(items) or basket(chance)


def answers(chance: random.Random) -> list[str]:
    """An employee's age, department, contract, workplace, overtime and plans."""
    age = round(chance.triangular(19, 65, 33))
    [department] = chance.choices(list(DEPARTMENTS), [share for share, _, _ in DEPARTMENTS.values()])
    _, overtime_odds, home_odds = DEPARTMENTS[department]
    temporary = chance.random() < (0.5 if age <= 30 else 0.1)
    at_home = chance.random() < home_odds
    overtime = chance.random() < overtime_odds
    leaving = chance.random() < (0.85 if overtime and department == "support" else 0.2)
    return [
        str(age),
        department,
        "temporary" if temporary else "permanent",
        "home" if at_home else "site",
        "yes" if overtime else "no",
        "leave" if leaving else "stay",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sample", choices=["shop", "survey"])
    chance = random.Random(1)
    if parser.parse_args().sample == "shop":
        for _ in range(BASKETS):
            print(*basket(chance), sep=",")
    else:
        print("employee,age,department,contract,workplace,overtime,plans")
        for number in range(EMPLOYEES):
            print(f"E{1001 + number}", *answers(chance), sep=",")


if __name__ == "__main__":
    main()
