import gzip
import json
import zipfile

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis_lib import InputError, read_listings
from analysis_lib.listings import files
from analysis_lib.listings.notes import ReadingWarning
from analysis_lib.listings.reading import read_source

TABLE = pd.DataFrame(
    {
        "Precio": [368000.5, 95500, 1250000],
        "Superficie (m²)": [85.5, 40, 1400],
        "Provincia": ["Málaga", "Cádiz", "A Coruña"],
        "Notas": ["a, b; c", 'dice "sí"\ny no', "x"],
        "Altura": [2.5, 3, 2.75],
    }
)
CSV = TABLE.to_csv(index=False)


def zipped(path, **members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in members.items():
            archive.writestr(f"{name}.csv", text)


SAVED = {
    "plain.csv": lambda p: p.write_text(CSV, "utf-8"),
    "bom.csv": lambda p: p.write_text(CSV, "utf-8-sig"),
    "utf16.tsv": lambda p: TABLE.to_csv(p, sep="\t", index=False, encoding="utf-16"),
    "excel-es.csv": lambda p: TABLE.to_csv(
        p, sep=";", decimal=",", index=False, encoding="cp1252", lineterminator="\r\n"
    ),
    "pipes.txt": lambda p: TABLE.to_csv(p, sep="|", index=False),
    "titled.csv": lambda p: p.write_text(f"Informe de precios, 2024\n\n{CSV},,,,\n\n", "utf-8"),
    "book.xlsx": lambda p: TABLE.to_excel(p, index=False, startrow=2, startcol=1),
    "table.parquet": lambda p: TABLE.to_parquet(p),
    "records.json": lambda p: TABLE.to_json(p, orient="records"),
    "wrapped.json": lambda p: p.write_text(json.dumps({"n": 3, "data": {"items": TABLE.to_dict("records")}})),
    "lines.jsonl": lambda p: TABLE.to_json(p, orient="records", lines=True),
    "packed.csv.gz": lambda p: p.write_bytes(gzip.compress(CSV.encode())),
    "packed.zip": lambda p: zipped(p, listings=CSV, readme="about\nthese files"),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_listings(name, tmp_path):
    SAVED[name](tmp_path / name)
    expected = TABLE.set_axis(["price", "area", "region", "Notas", "Altura"], axis=1)
    pd.testing.assert_frame_equal(read_listings(tmp_path / name), expected)


def test_a_folder_is_stacked_and_an_unlike_table_is_named(tmp_path):
    (tmp_path / "a.csv").write_text("price,beds,baths\n100,1,1\n")
    (tmp_path / "b.csv").write_text("Precio;Dormitorios;Baños\n200;2;1\n", "utf-8")
    (tmp_path / "notes.txt").write_text("hello\nworld\n")
    reading = read_source(tmp_path)
    assert reading.listings["price"].tolist() == [100, 200]
    assert "notes.txt (1 rows) was not read" in reading.notes[0]


def test_a_row_of_units_and_a_total_are_not_listings(tmp_path):
    (tmp_path / "a.csv").write_text("id,price,size\n,$,sq ft\n1.0,100,10\n2.0,about 200,20\0\nTotal,300,30\n")
    reading = read_source(tmp_path / "a.csv")
    assert reading.listings["listing_id"].tolist() == ["1", "2"]
    assert reading.listings[["price", "area"]].sum().tolist() == pytest.approx([300, 30 * 0.3048**2])
    assert (reading.listings.attrs["currency"], len(reading.notes)) == ("$", 2)


def test_short_rows_are_kept_and_long_ones_are_refused(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("price,beds,baths\n100,1,1\n200,2\n300,3,3\n")
    assert read_listings(path)["price"].tolist() == [100, 200, 300]
    path.write_text("price,beds,baths\n100,1,1\n1,200,2,2\n300,3,3\n")
    with pytest.raises(InputError, match="row 2 below the header: 4 cells under 3"):
        read_listings(path)


@pytest.mark.parametrize(
    ("titles", "expected"),
    [
        (['"big', "small", "tiny"], None),
        (['"big', "small", 'a 55"'], None),
        (['"Sunny" corner', 'a 55" screen', "tiny"], None),
        (['"two\nlines"', '"a, b\nc, d"', '"""q"""'], ["two\nlines", "a, b\nc, d", '"q"']),
    ],
)
def test_no_quotation_mark_swallows_a_row(titles, expected, tmp_path):
    (tmp_path / "a.csv").write_text("price,note\n" + "".join(f"{n}00,{title}\n" for n, title in enumerate(titles, 1)))
    listings = read_listings(tmp_path / "a.csv")
    assert (listings["price"].tolist(), listings["note"].tolist()) == ([100, 200, 300], expected or titles)


def test_a_cell_of_several_lines_that_is_badly_quoted_is_refused(tmp_path):
    (tmp_path / "a.csv").write_text('price,note,beds\n100,ok,1\n200,"a 55" screen\nand more",2\n300,ok,3\n')
    with pytest.raises(InputError, match=r"row 2 below the header.*quotes closed"):
        read_listings(tmp_path / "a.csv")


@given(st.lists(st.text('ab1 ,;"\n\r', min_size=1, max_size=8).map("x{}y".format), min_size=3, max_size=6))
def test_whatever_a_csv_writer_writes_comes_back(tmp_path_factory, notes):
    path = tmp_path_factory.mktemp("csv") / "a.csv"
    table = pd.DataFrame({"price": range(1000, 1000 + len(notes)), "note": notes, "beds": 2, "baths": 1})
    table.to_csv(path, index=False, lineterminator="\r\n")
    assert read_listings(path)["note"].tolist() == notes


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["ascii.csv", "book.xlsx"])
def test_a_plain_file_gives_no_note_and_no_warning(name, tmp_path):
    table = pd.DataFrame({"price": [100_000, 200_000], "city": ["Leeds", "York"]})
    save = table.to_excel if name.endswith("xlsx") else table.to_csv
    save(tmp_path / name, index=False)
    assert read_source(tmp_path / name).notes == []


def test_a_guessed_code_page_is_shown_and_can_be_set(tmp_path):
    (tmp_path / "a.csv").write_text("price,city\n100,Łódź\n200,Gdańsk\n", "cp1250")
    with pytest.warns(ReadingWarning, match="set encoding: cp1250"):
        read_listings(tmp_path / "a.csv")
    assert read_listings(tmp_path / "a.csv", encoding="cp1250")["region"].tolist() == ["Łódź", "Gdańsk"]
    with pytest.raises(InputError, match="cannot be read as utf-8"):
        read_listings(tmp_path / "a.csv", encoding="utf-8")


def test_codes_keep_their_digits(tmp_path):
    (tmp_path / "a.csv").write_text("id,postcode,price,plan\n9007199254740993,08001,5,007\n")
    row = read_listings(tmp_path / "a.csv").iloc[0]
    assert row[["listing_id", "region", "plan"]].tolist() == ["9007199254740993", "08001", "007"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "holds no listings"),
        ("a.csv", b"price,beds\n", "holds no listings"),
        ("a.xlsx", b"price\n1\n", "cannot be read"),
        ("a.json", b"{", "cannot be read"),
        ("a.parquet", b"junk", "cannot be read"),
        ("a.csv.gz", b"junk", "cannot be read"),
        ("a.csv", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(300), "cannot be read"),
        ("a.csv", b"x," * 2_001 + b"\n", "the limit is 2,000"),
    ],
)
def test_bad_files_get_a_clear_message(name, content, message, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_listings(tmp_path / name)


@pytest.mark.parametrize(
    ("limit", "name"),
    [("MAX_FILE_BYTES", "plain.csv"), ("MAX_UNPACKED_BYTES", "packed.zip"), ("MAX_UNPACKED_BYTES", "packed.csv.gz")],
)
def test_size_limits(limit, name, tmp_path, monkeypatch):
    SAVED[name](tmp_path / name)
    monkeypatch.setattr(files, limit, 50)
    with pytest.raises(InputError, match="over the limit"):
        read_listings(tmp_path / name)


def test_a_table_that_is_read_again_is_not_converted_again():
    once = read_listings(pd.DataFrame({"price": ["£100,000"], "area": [1_000]}), area_unit="sqft")
    twice = read_listings(once, area_unit="sqft")
    assert (twice["area"][0], twice.attrs) == (pytest.approx(92.9, abs=0.01), once.attrs)
