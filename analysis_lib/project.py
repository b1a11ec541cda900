"""Where the notebooks, book and bundled data are."""

from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel carries them inside the package; a checkout has them beside it.
ROOT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent

NOTEBOOKS = {
    "spain": "notebooks/spain_clustering.ipynb",
    "victoria": "notebooks/victoria_models.ipynb",
    "malaysia": "notebooks/malaysia_fake_listings.ipynb",
    "value": "notebooks/value_homes.ipynb",
    "review": "notebooks/review_listings.ipynb",
}
BOOK_SOURCES = ("_config.yml", "_toc.yml", "book", "notebooks")
