"""Hides a rule in a shop's order lines: python3 order_lines.py inputs/order-lines.csv"""

import sys

import pandas as pd
import ruleveil

lines = pd.read_csv(sys.argv[1], parse_dates=["Date"])
lines = lines[lines["Quantity"] > 0].drop(columns="Customer")
job = dict(layout="long", id="Invoice", item="Description", min_support=0.1, min_confidence=0.6)

rules = ruleveil.mine(lines, **job)
secrets = rules[rules["antecedents"].map({"Kettle"}.issuperset) & rules["consequents"].map({"Descaler"}.issuperset)]
print(secrets[["antecedents", "consequents", "support", "confidence"]])

result = ruleveil.hide(lines, rules=secrets, **job)
print(result)
result.release.to_csv("release.csv", index=False)  # to hand over
result.save_report("report.html")  # for you alone

check = ruleveil.verify(lines, result.release, rules=secrets, **job)
print(f"Sound: {check.sound}")
