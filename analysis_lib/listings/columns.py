"""Our column names."""

COUNTS = ["bedrooms", "extra_rooms", "bathrooms", "parking"]
AREAS = ["area", "land_area"]
COORDINATES = ["latitude", "longitude"]
CATEGORIES = ["property_type", "region", "furnishing", "tenure", "occupancy", "unit_type"]
FREE_TEXT = ["address", "description"]
COLUMNS = ["price", *COUNTS, *AREAS, *COORDINATES, *CATEGORIES, "offer", "date", *FREE_TEXT, "listing_id", "label"]
# What `review_queue.csv` adds to the listings' own columns.
QUEUE_DATE = "queue_date"
QUEUE_COLUMNS = ["source_row", "verdict", "score", "kind", "reasons", "expected_price", "repeats", QUEUE_DATE]
# Once a queue is read back, this column still points at the first export.
ORIGINAL_ROW = "original_row"
# What a study adds to them in `listings.csv`, and the two columns that state its units.
RESULT_COLUMNS = ["cluster", "submarket", "split", "estimate", "paper_label", "review_score", "left_out"]
# What each of our notebooks writes before `left_out`. One that ends another comes after it.
RESULT_SETS = [
    ["cluster", "paper_label", "review_score"], ["cluster", "submarket"], ["split", "estimate"],
    ["cluster"], ["estimate"], ["review_score"],
]  # fmt: skip
UNIT_COLUMNS = ["currency", "area_unit"]
# What the reader's options, or a named data set, rule about the rows: why each is excluded, why each is not a home
# by the user's own words, and whether sales or rents are the market. Each is added only where it has something
# to say, for `clean` to act on. They are columns so that they survive a merge, and no model may take them as features.
EXCLUDED_AS, NOT_A_HOME, CHOSEN_MARKET = RULINGS = ["excluded_as", "not_a_home", "chosen_market"]
