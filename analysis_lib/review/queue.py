"""`review_queue`: which listings a moderator should look at first, and why."""

from collections.abc import Sequence
from functools import cached_property

import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import expit
from scipy.stats import ks_2samp

from analysis_lib.errors import InputError, did_you_mean
from analysis_lib.listings import cells
from analysis_lib.listings.cleaning import MIN_ROWS
from analysis_lib.listings.columns import RULINGS
from analysis_lib.listings.identity import listing_numbers
from analysis_lib.listings.labels import as_labels, n_in_rarer_class
from analysis_lib.listings.reading import require_columns
from analysis_lib.listings.repeats import home_groups, linked_groups
from analysis_lib.progress import step
from analysis_lib.review import learning, price_checks
from analysis_lib.review.checks import Rows, run_checks
from analysis_lib.review.columns import usable_columns
from analysis_lib.review.precedents import precedents
from analysis_lib.review.wording import joined

# SHAP values are slow, and nobody reads the reasons further down the queue than this.
N_EXPLAINED = 1_000
# Before any verdict, a listing with no points scores 0.02, and one with 8 scores a half.
EVEN_POINTS = 8
LOG_ODDS_PER_POINT = 0.5
# With fewer fakes or genuine listings than this, their share is too uncertain for a probability.
LEAST_TO_CALIBRATE = 20
# Below this p-value, the checked listings are no fair sample of the rest.
SIGNIFICANCE = 0.01


def review_queue(
    listings: pd.DataFrame,
    label: str | ArrayLike | None = None,
    *,
    new: pd.DataFrame | None = None,
    ignore: Sequence[str] | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Score each listing by how much it deserves a look. A score is never proof of fraud.

    Parameters
    ----------
    listings : DataFrame
        As `read_listings` gives them. Outliers are scored too, so do not clean them away.
    label : str or array, optional
        A column's name, or its values: yes or 1 for fake, no or 0 for genuine, blank for unchecked.
        The score learns from the first verdict on. A checked listing's score is out of fold.
    new : DataFrame, optional
        Listings to score against `listings`, in their place.
    ignore : list of str, optional
        Columns that must play no part in the score, such as an account's country.
    seed : int

    Returns
    -------
    DataFrame
        On the same index: ``score`` (from 0 to 1, higher is more suspect), ``kind``, ``reasons`` and
        ``expected_price``. In ``attrs``, ``"used"`` lists the columns that count, and ``"dropped"`` the
        others with reasons. The score is a probability only if ``"calibrated"`` is true: the labelled
        listings must look like a fair sample, which the top of an earlier queue is not.

    Examples
    --------
    >>> from analysis_lib import read_listings
    >>> sales = read_listings("king-county").head(500)
    >>> sales.loc[7, "price"] *= 0.2
    >>> queue = review_queue(sales)
    >>> int(queue["score"].idxmax()), queue.loc[7, "kind"]
    (7, 'possible bait')
    """
    return Review(listings, label, new=new, ignore=ignore, seed=seed).queue()


class Review:
    """Listings that have been through the checks once, to be scored under any verdicts.

    Parameters
    ----------
    listings : DataFrame
    label : str or array, optional
    new : DataFrame, optional
    ignore : list of str, optional
    seed : int
        All as for `review_queue`.

    Attributes
    ----------
    labels : Series
        1, 0 or missing for each row, by position.
    findings : Findings
        Its ``points`` has each check's points for each row.
    dropped : dict
        The columns that play no part, with reasons.
    calibrated : bool
        Whether the score with verdicts can be read as a probability.

    Examples
    --------
    >>> from analysis_lib import read_listings
    >>> review = Review(read_listings("king-county").head(200))
    >>> before, after = review.scores(), review.scores(pd.Series({3: 1}))
    >>> bool(after.mean() > before.mean())
    True
    """

    @step("Checking the listings")
    def __init__(
        self,
        listings: pd.DataFrame,
        label: str | ArrayLike | None = None,
        *,
        new: pd.DataFrame | None = None,
        ignore: Sequence[str] | None = None,
        seed: int = 0,
    ) -> None:
        require_columns(listings, ["price"], "The review queue")
        labels = _labels(listings, label)
        ignored = _ignored(listings, ignore)
        unseen = ["label", *ignored]
        if isinstance(label, str):
            unseen.append(label)
        history = listings.drop(columns=unseen, errors="ignore").reset_index(drop=True)
        added = history[:0]
        if new is not None:
            require_columns(new, ["price"], "Scoring new listings")
            # A column that today's listings lack would be blank only for them, and look odd.
            history = history.loc[:, history.columns.isin(["date", *RULINGS, *new.dropna(axis=1, how="all")])]
            added = new.reindex(columns=history.columns)
        table = pd.concat([history, added], ignore_index=True)
        is_new = table.index >= len(history)
        listing = listing_numbers([table])[0]
        home = linked_groups([home_groups(table) + 1, listing + 1])
        price = cells.positive(table["price"])
        if (n_homes := len(set(home[price.notna() & ~is_new]))) < MIN_ROWS:
            raise InputError(f"The review queue needs at least {MIN_ROWS} different homes with prices, not {n_homes}.")

        inputs, dropped, leaks = usable_columns(history.drop(columns=RULINGS, errors="ignore"), added, labels)
        self.rows = Rows(table.drop(columns=list(leaks)), inputs, price, pd.Series(listing), home, is_new)
        self.seed = seed
        self.index = listings.index if new is None else new.index
        self.labels = labels.reindex(table.index)
        self.findings = run_checks(self.rows, seed)
        self.prior = LOG_ODDS_PER_POINT * (self.findings.points.sum(axis=1) - EVEN_POINTS)
        self.calibrated = _is_fair_sample(self.labels, self.prior)
        shared = {name: "counts only where listings share it" for name in dropped if name in self.findings.contacts}
        self.dropped = dropped | shared | leaks | dict.fromkeys(ignored, "is ignored")

    @cached_property
    def _features(self) -> pd.DataFrame:
        return learning.features(self.rows, self.findings)

    def scores(self, labels: pd.Series | None = None) -> pd.Series:
        """Each row's score by the checks alone, or with these 1s and 0s. Both go by position."""
        if labels is None or labels.isna().all():
            return expit(self.prior)
        labels = labels.reindex(self.prior.index).astype(float)
        return expit(learning.learn(self._features, self.prior, labels, self.rows, 1, self.seed)[0])

    @step("Ranking the listings")
    def queue(self) -> pd.DataFrame:
        """The result of `review_queue`."""
        labels, log_odds, reasons = self.labels, self.prior, self.findings.reasons
        if labels.notna().any():
            log_odds, shap_values = learning.learn(self._features, log_odds, labels, self.rows, N_EXPLAINED, self.seed)
            reasons = reasons + precedents(self._features, shap_values, labels, self.rows.listing)
        queue = pd.DataFrame(
            {
                "score": expit(log_odds),
                "kind": price_checks.kinds(self.findings.signals),
                "reasons": joined(reasons, labels.index).fillna("nothing stands out"),
                "expected_price": self.findings.signals.expected.round(2),
            }
        )
        queue = queue.tail(len(self.index)).set_axis(self.index)
        queue.attrs = {"used": ["price", *self.rows.inputs], "dropped": self.dropped, "calibrated": self.calibrated}
        return queue


def _is_fair_sample(labels: pd.Series, prior: pd.Series) -> bool:
    """Whether there are enough verdicts, on listings that the checks score much as they do the rest."""
    if n_in_rarer_class(labels) < LEAST_TO_CALIBRATE:
        return False
    checked, unchecked = prior[labels.notna()], prior[labels.isna()]
    return unchecked.empty or bool(ks_2samp(checked, unchecked, method="asymp").pvalue > SIGNIFICANCE)


def _labels(listings: pd.DataFrame, label: str | ArrayLike | None) -> pd.Series:
    """1, 0 or missing for each listing, by position."""
    if isinstance(label, str):
        if label not in listings:
            require_columns(listings, [label], "Learning from labels")
        label = listings[label]
    elif label is None or (isinstance(label, pd.Series) and label.index.isin(listings.index).all()):
        label = pd.Series(label, listings.index)
    values = pd.Series(label).reset_index(drop=True)
    if len(values) != len(listings):
        raise InputError(f"There are {len(listings):,} listings but {len(values):,} labels.")
    return as_labels(values)


def _ignored(listings: pd.DataFrame, ignore: Sequence[str] | None) -> list[str]:
    names = [ignore] if isinstance(ignore, str) else list(ignore or [])
    if "price" in names:
        raise InputError("ignore cannot name the price, which the review queue needs.")
    for name in set(names) - set(listings):
        raise InputError(f"ignore: there is no column {name!r}. {did_you_mean(name, map(str, listings))}")
    return names
