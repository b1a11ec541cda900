"""Simulated listings, for tests and benchmarks only."""

import numpy as np
import pandas as pd


def simulate(n, seed=0):
    """A town with two dear districts, rising prices and noise that is larger for houses."""
    random = np.random.default_rng(seed)
    north, east = random.normal(size=(2, n))
    kind = random.choice(["house", "flat", "townhouse"], n, p=[0.5, 0.35, 0.15])
    bedrooms = np.clip(random.poisson(np.where(kind == "flat", 1, 2.3)) + 1, 1, 7)
    area = (28 + 27 * bedrooms) * random.lognormal(0, 0.18, n)
    days = random.integers(0, 730, n)
    place = 0.6 * np.exp(-((north - 1) ** 2 + east**2)) + 0.4 * np.exp(-(north**2 + (east + 1) ** 2))
    noise = random.normal(0, np.where(kind == "house", 0.12, 0.05))
    price = 6_000 * area**0.85 * np.exp(place + 0.15 * (kind == "house") + days / 3_000 + noise)
    return pd.DataFrame(
        {
            "id": np.arange(n) + 5_000_001,
            "price": price.round(-2).astype(int),
            "bedrooms": bedrooms,
            "bathrooms": np.maximum(1, bedrooms - random.integers(0, 3, n)),
            "parking": random.integers(0, 3, n),
            "area_m2": area.round(1),
            "latitude": (45 + north / 20).round(5),
            "longitude": (7 + east / 15).round(5),
            "property_type": kind,
            "suburb": "Ward "
            + pd.Series(np.digitize(north, [-1, 0, 1]) * 4 + np.digitize(east, [-1, 0, 1])).astype(str),
            "date": (pd.Timestamp("2022-01-01") + pd.to_timedelta(days, "D")).strftime("%Y-%m-%d"),
        }
    )


def as_typed(listings):
    """The same listings, with prices and areas as a portal shows them."""
    return listings.assign(
        price=listings["price"].map("RM {:,}".format), area_m2=listings["area_m2"].map("{:,} m²".format)
    )


def problem(seed, discrete, n=400):
    """Four features, and a target with an interaction."""
    random = np.random.default_rng(seed)
    X = random.integers(0, 4, (n, 4)).astype(float) if discrete else random.normal(size=(n, 4))
    return X, X[:, 0] * X[:, 1] + X[:, 2] + random.normal(size=n)
