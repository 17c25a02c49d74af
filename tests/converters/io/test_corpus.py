import json

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from converters.errors import InputError
from converters.io.corpus import read_aligned, read_corpus, unusable
from converters.io.safe_csv import escape, unescape
from converters.records.pairs import Pair

CLEAN = 'id,complex,simple,reference\n007,"A café, NA.",NA,null\n8,"Say ""hi"".",Hi.,Hello.\n'
PAIRS = [
    Pair(id="007", complex="A café, NA.", simple="NA", references=("null",)),
    Pair(id="8", complex='Say "hi".', simple="Hi.", references=("Hello.",)),
]
RECORDS = [{"id": p.id, "source": p.complex, "prediction": p.simple, "references": p.references} for p in PAIRS]
FORMS = {
    "clean.csv": CLEAN.encode(),
    "bom-crlf.csv": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "fenced.csv": f"```csv\n{CLEAN}```\n".encode(),
    "utf16.csv": CLEAN.encode("utf-16"),
    "utf16-unmarked.csv": CLEAN.encode("utf-16-le"),
    "windows.csv": CLEAN.encode("cp1252"),
    "decomposed.csv": CLEAN.replace("é", "e\u0301").rstrip().encode(),
    "titled.csv": ("My pairs,,,\n\n" + CLEAN.replace("\n8", "\n,,,\n8") + "\n\n").encode(),
    "semicolons.csv": (
        'sep=;\n ID ;Original;Model Output;Target\n007;A café, NA.;NA;null\n8;"Say ""hi"".";Hi.;Hello.'
    ).encode(),
    "excel.txt": 'id\tcomplex\tsimple\tref1\n007\t"A café, NA."\tNA\tnull\n8\t"Say ""hi""."\tHi.\tHello.\n'.encode(
        "utf-16"
    ),
    "raw.tsv": 'id\tcomplex\tsimple\treference\n007\tA café, NA.\tNA\tnull\n8\tSay "hi".\tHi.\tHello.\n'.encode(),
    "array.json": json.dumps(RECORDS, indent=2).encode(),
    "wrapped.json": json.dumps({"pairs": RECORDS}).encode(),
    "lines.jsonl": "\n\n".join(map(json.dumps, RECORDS)).encode(),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_reads_like_the_clean_file(tmp_path, name):
    (tmp_path / name).write_bytes(FORMS[name])
    assert read_corpus(tmp_path / name) == PAIRS


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in (
        ["Pairs"],
        [],
        ["Id", "Complex", "Simple", "Reference"],
        ["007", "A café, NA.", "NA", "null"],
        [8.0, 'Say "hi".', "Hi.", "Hello."],
    ):
        sheet.append(row)
    book.save(tmp_path / "pairs.xlsx")
    assert read_corpus(tmp_path / "pairs.xlsx") == PAIRS


def test_a_raw_tsv_keeps_a_leading_quote(tmp_path):
    (tmp_path / "a.tsv").write_text('complex\tsimple\n"Hamlet" is a play.\tA play.\n')
    assert read_corpus(tmp_path / "a.tsv")[0].complex == '"Hamlet" is a play.'


def test_references_in_number_order_and_in_one_cell(tmp_path):
    (tmp_path / "a.csv").write_text("complex,reference_10,reference_2,failed,grade\nA.,ten,\"['b', 'c']\",TRUE,4.0\n")
    assert read_corpus(tmp_path / "a.csv") == [
        Pair(id="1", complex="A.", references=("b", "c", "ten"), failed=True, grade="4")
    ]


def test_a_prefix_and_aligned_files(tmp_path):
    for name, text in {"x.orig": "A.\nB.", "x.simp.10": "e\nf\n", "x.simp.2": "c\r\nd\r\n\r\n", "out": "a\n\n"}.items():
        (tmp_path / name).write_text(text)
    pairs = [
        Pair(id="1", complex="A.", simple="a", references=("c", "e")),
        Pair(id="2", complex="B.", simple="", references=("d", "f")),
    ]
    assert read_corpus(tmp_path / "x", tmp_path / "out") == pairs
    assert read_aligned(tmp_path / "x.orig", tmp_path / "out", [tmp_path / "x.simp.2", tmp_path / "x.simp.10"]) == pairs
    (tmp_path / "out").write_text("a\nb\nc\n")
    with pytest.raises(InputError, match=r"out, line 3: has 3 lines, but .*x.orig has 2"):
        read_corpus(tmp_path / "x", tmp_path / "out")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "id,complex\n1,A\n1,B\n", "line 3: the id '1' is already used on line 2"),
        ("a.csv", "id,text\n1,A\n", "line 1: has no column 'complex'"),
        ("a.csv", "source,original\nA,B\n", "line 1: the columns 'source' and 'original'"),
        ("a.csv", "complex,simple\nA, b, c,D\n", "line 2: has 4 cells under 2 headings"),
        ("a.csv", 'complex,simple\n"A,B\nC,D\n', "line 2: a quote is not closed"),
        ("a.csv", "complex,failed\nA,maybe\n", "line 2: failed is 'maybe'"),
        ("a.csv", "", "is empty"),
        ("a.jsonl", '{"complex": "A"}\n{"complex": \n', "line 2: is not valid JSON"),
        ("a.json", '[\n{"complex": "A"},\n{"text": "B"}]', "line 3: has no column"),
        ("a.xlsx", "PK\x03\x04junk", "cannot be read as an .xlsx"),
    ],
)
def test_what_is_ambiguous_names_file_line_and_cause(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_corpus(tmp_path / name)


def test_the_limit_on_a_sentence():
    assert unusable(Pair(id="1", complex="a" * 2000)) is None
    assert "2,001 characters" in unusable(Pair(id="1", complex="a", references=("a" * 2001,)))


@given(st.text("'=+-@s \t1"))
def test_the_spreadsheet_escape_reads_back(text):
    assert unescape(escape(text)) == text
    assert not escape(text).startswith(("=", "+", "-", "@", "\t"))
