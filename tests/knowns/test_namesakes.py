import subprocess
import sys

import pytest
from making import annotation

from converters.io.votes import write_answers
from converters.records.answers import Answers

SCRIPT = "import knowns\nprint(knowns.analyze('votes.csv').summary['counts']['annotations'])\n"


@pytest.mark.parametrize(
    "script", [SCRIPT, f"import converters\n{SCRIPT}assert converters.MINE", f"{SCRIPT}from converters import MINE"]
)
def test_an_analysts_own_files_may_have_our_packages_names(tmp_path, script):
    write_answers(tmp_path, Answers([annotation("a", "big → large")]))
    (tmp_path / "converters.py").write_text("MINE = True")
    (tmp_path / "analysis.py").write_text(script)
    done = subprocess.run([sys.executable, "analysis.py"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("1\n", "")
