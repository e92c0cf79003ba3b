"""Writes loans.csv and bike_rentals.csv, which are made up. Run it in this folder."""

import csv
import datetime
import math
import random

random.seed(1)


def write(name: str, header: str, rows: list[list[object]]) -> None:
    with open(name, "w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header.split(), *rows])


def loan() -> list[object]:
    income, years = math.exp(random.gauss(10.7, 0.45)), min(int(random.expovariate(0.15)), 35)
    amount, late = math.exp(random.gauss(9.2, 0.6)), int(random.expovariate(1.3))
    home, purpose = random.choice(["rent", "rent", "mortgage", "own"]), random.choice(["car", "debt", "house", "business"])
    risk = -1.4 + 1.3 * math.log(amount / income) + 0.8 * late - 0.06 * years + 0.6 * (home == "rent") + 0.9 * (purpose == "business")
    outcome = "default" if random.random() < 1 / (1 + math.exp(-risk)) else "repaid"
    return [int(round(income, -2)) if random.random() > 0.08 else "", int(round(amount, -2)), years, late, home, purpose, outcome]


def day(number: int) -> list[object]:
    date = datetime.date(2023, 1, 1) + datetime.timedelta(number)
    warmth = 11 - 10 * math.cos(2 * math.pi * (number - 15) / 365) + random.gauss(0, 3)
    weather = random.choices(["clear", "cloudy", "rain"], [5, 3, 2])[0]
    mean = (1500 + 0.5 * number) * math.exp(-(((warmth - 22) / 20) ** 2)) * {"clear": 1, "cloudy": 0.85, "rain": 0.5}[weather]
    return [date, round(warmth, 1), weather, round(mean * (0.75 if date.weekday() > 4 else 1) * math.exp(random.gauss(0, 0.12)))]


write("loans.csv", "income amount years_employed late_payments home purpose outcome", [loan() for _ in range(2500)])
write("bike_rentals.csv", "day temperature weather rentals", [day(number) for number in range(731)])
