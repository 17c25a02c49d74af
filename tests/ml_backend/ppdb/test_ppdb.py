import gzip
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import shared

from converters.errors import InputError, KnownsError
from ml_backend.ppdb.formats import read_lines
from ml_backend.ppdb.index import Index

TWO = "[JJ] ||| Big ||| large ||| PPDB2.0Score=4.5 MVLSASim=NA -logp(e1|e2,LHS)=1 ||| 0-0 ||| Equivalence\n"


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("KNOWNS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.mark.parametrize(
    "pack",
    [str.encode, lambda text: gzip.compress(text.encode()), lambda text: text.replace("\n", "\r\n").encode("utf-16")],
)
@pytest.mark.parametrize(
    ("text", "score"),
    [
        (TWO, 4.5),
        ("[JJ] ||| big ||| large ||| Lex(e|f)=62 p(e|f)=0 p(e|f,LHS)=3 ||| 0-0\n", 1),
        ("4.5\t0.9\t[JJ]\tbig\tlarge\n", 4.5),
        ("\ufeffPhrase;Paraphrase;Score\n\nbig; large ;4,5", 4.5),
        ('"big","large",4.5\n', 4.5),
        ("# a note\nbig -> large\n", 0),
        ("big large\n", 0),
    ],
)
def test_every_format(tmp_path, text, score, pack):
    (tmp_path / "rules").write_bytes(pack(text))
    index = Index(tmp_path / "rules")
    assert [(str(entry.rule), entry.score) for entry in index.lookup("BIG", 5)] == [("big → large", score)]
    assert (index.summary.rules, index.summary.malformed) == (1, 0)


def test_the_real_files():
    counts = {
        name: Index(shared(f"ppdb/{name}")).summary
        for name in ("ppdb2-syntactic.tsv", "simple-ppdb.tsv", "ppdb2-native.txt", "ppdb1-native.txt")
    }
    assert [summary.malformed for summary in counts.values()] == [0] * 4
    assert (counts["ppdb2-syntactic.tsv"].rules, counts["simple-ppdb.tsv"].rules) == (1398, 375)


def test_malformed_lines_are_counted_and_the_index_is_reused(tmp_path, knowns, cache):
    path = tmp_path / "rules.txt"
    path.write_text(
        TWO
        + "[JJ] ||| cut short\n"
        + TWO.replace("4.5", "x")
        + "[VP] ||| big [NN,1] ||| vast [NN,1] ||| PPDB2.0Score=5 ||| 0-0\n"
    )
    assert "2 malformed lines were left out, beginning with line 2, 3" in knowns("ppdb", "index", path)
    [built] = cache.glob("ppdb/*.sqlite")
    before = built.stat().st_mtime_ns
    shown = knowns("ppdb", "lookup", "big", "--ppdb", path)
    assert shown.index("big [NN,1] → vast [NN,1]") < shown.index("big → large")
    assert built.stat().st_mtime_ns == before
    path.write_text("big\thuge\n")
    assert "big → huge" in knowns("ppdb", "lookup", "big", "--ppdb", path)


def test_a_truncated_archive_leaves_no_index(tmp_path, cache):
    (tmp_path / "pack.gz").write_bytes(gzip.compress(TWO.encode() * 50_000)[:-200])
    with pytest.raises(InputError, match="cut short"):
        Index(tmp_path / "pack.gz")
    assert [path.suffix for path in (cache / "ppdb").iterdir()] in ([], [".lock"])


phrases = st.lists(
    st.sampled_from(["a", "é", "'s", "-lrb-", ",", '"', "[NP,1]", "[VP/NP,2]"]), min_size=1, max_size=4
).map(" ".join)


@given(st.lists(st.tuples(phrases, phrases, st.integers(0, 999).map(lambda n: n / 100)), min_size=1))
def test_any_rules_read_back(tmp_path_factory, rules):
    path = tmp_path_factory.getbasetemp() / "generated.txt"
    path.write_text(
        "".join(f"[X] ||| {old} ||| {new} ||| a|b,c=NA PPDB2.0Score={score} ||| 0-0\n" for old, new, score in rules)
    )
    assert [line for _, line in read_lines(path)] == rules


def test_a_download_resumes(tmp_path, knowns):
    pack, ranges = gzip.compress(TWO.encode() * 3), []

    class Flaky(BaseHTTPRequestHandler):
        def do_GET(self):
            ranges.append(self.headers["Range"])
            start = int(ranges[-1][6:-1]) if ranges[-1] else 0
            self.send_response(206 if start else 200)
            self.send_header("Content-Length", str(len(pack) - start))
            self.end_headers()
            self.wfile.write(pack[start:] if start else pack[:40])

    with HTTPServer(("127.0.0.1", 0), Flaky) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        command = "ppdb", "fetch", "--url", f"http://127.0.0.1:{server.server_port}/"
        assert "pass the file as --ppdb FILE" in knowns(*command, status=2)
        assert "3 rules" in knowns(*command)
        server.shutdown()
    assert ranges == [None, "bytes=40-"]
    assert "big → large" in knowns("ppdb", "lookup", "big")


def test_a_web_page_or_a_damaged_pack_is_not_kept(knowns, cache):
    pack = gzip.compress(TWO.encode())
    bodies = [b"\n<!DOCTYPE html>\n<p>Sorry, gone</p>\n", pack[:-9], pack]

    class Careless(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(bodies.pop(0))

    with HTTPServer(("127.0.0.1", 0), Careless) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        command = "ppdb", "fetch", "--url", f"http://127.0.0.1:{server.server_port}/"
        for cause in ("gave a web page", "It has been removed"):
            assert cause in knowns(*command, status=2)
            assert list((cache / "packs").iterdir()) == []
        assert "1 rules" in knowns(*command)
        server.shutdown()


def test_a_damaged_index_is_rebuilt(tmp_path, cache):
    (tmp_path / "rules").write_text(TWO)
    Index(tmp_path / "rules")
    [built] = cache.glob("ppdb/*.sqlite")
    whole = built.read_bytes()
    built.write_bytes(whole[:5000])
    assert len(Index(tmp_path / "rules").lookup("big", 5)) == 1
    built.write_bytes(whole[:8192].ljust(len(whole), b"x"))
    with pytest.raises(KnownsError, match="Run this again"):
        Index(tmp_path / "rules").lookup("big", 5)
    assert len(Index(tmp_path / "rules").lookup("big", 5)) == 1
