#!/usr/bin/env python3
"""Prints one of the invented samples in inputs/: a shop's baskets, a staff survey, or a kitchen shop's order lines."""

import argparse
import csv
import datetime
import random
import sys
from collections.abc import Iterator

BASKETS = 2000
EMPLOYEES = 600
ORDERS_A_DAY = 10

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

# The kitchen shop's descriptions and prices, and its errands.
PRODUCTS = {
    "B80": ("Baking tin", "7.50"),
    "C50": ("Coffee beans", "8.40"),
    "D60": ("Descaler", "2.80"),
    "F40": ('Frying pan 10"', "19.00"),
    "G51": ("Coffee grinder", "29.00"),
    "K10": ("Kettle", "24.00"),
    "M30": ("Mug", "6.00"),
    "N70": ("Napkins", "1.90"),
    "S41": ("Spatula", "3.20"),
    "T20": ("Tea, green", "4.50"),
    "T21": ("Tea, black", "3.90"),
    "W81": ("Whisk", "4.20"),
}
KITCHEN_ERRANDS = {
    "kettle": (0.15, {"K10": 1.0, "D60": 0.8}),
    "tea": (0.20, {"T20": 0.8, "T21": 0.7, "M30": 0.4}),
    "coffee": (0.20, {"C50": 0.9, "G51": 0.6, "M30": 0.3}),
    "frying": (0.20, {"F40": 0.9, "S41": 0.7}),
    "baking": (0.15, {"B80": 0.9, "W81": 0.7}),
}


def basket(chance: random.Random, errands: dict[str, tuple[float, dict[str, float]]], impulses: list[str]) -> list[str]:
    items = {item for item in impulses if chance.random() < 0.06}
    for share, wanted in errands.values():
        if chance.random() < share:
            items |= {item for item, odds in wanted.items() if chance.random() < odds}
    return sorted(items) or basket(chance, errands, impulses)


def order_lines(days: range) -> Iterator[list[str | int]]:
    """The lines of those days, counted from the start of 2025. A few orders are followed by a cancellation."""
    for day in days:
        chance = random.Random(day)
        date = str(datetime.date(2025, 1, 1) + datetime.timedelta(day))
        for invoice in range(1001 + day * ORDERS_A_DAY, 1001 + (day + 1) * ORDERS_A_DAY):
            customer = chance.randint(100, 399)
            codes = basket(chance, KITCHEN_ERRANDS, [code for code in PRODUCTS if code != "K10"])
            chance.shuffle(codes)
            for code in codes:
                description, price = PRODUCTS[code]
                yield [invoice, date, customer, code, description, chance.choice([1, 1, 1, 2, 3]), price]
            if chance.random() < 0.02:
                yield [f"C{invoice}", date, customer, code, description, -1, price]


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
    parser.add_argument("sample", choices=["shop", "survey", "order-lines", "order-lines-april"])
    sample = parser.parse_args().sample
    chance = random.Random(1)
    if sample == "shop":
        for _ in range(BASKETS):
            print(*basket(chance, ERRANDS, IMPULSES), sep=",")
    elif sample == "survey":
        print("employee,age,department,contract,workplace,overtime,plans")
        for number in range(EMPLOYEES):
            print(f"E{1001 + number}", *answers(chance), sep=",")
    else:
        print("Invoice,Date,Customer,Code,Description,Quantity,Price")
        days = range(90) if sample == "order-lines" else range(90, 120)
        csv.writer(sys.stdout, lineterminator="\n").writerows(order_lines(days))


if __name__ == "__main__":
    main()
