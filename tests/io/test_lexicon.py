import pytest

from spacy_authorsent.errors import InputError
from spacy_authorsent.io.lexicon import read_lexicon
from spacy_authorsent.io.seeds import read_aspect_seeds


def test_two_word_lists(tmp_path):
    (tmp_path / "Positive-words.txt").write_bytes(b"; a comment\r\n\r\nGood\r\nsharp\r\n")
    (tmp_path / "negative-words.txt").write_bytes("naïve\nsharp\n".encode("latin-1"))
    assert read_lexicon(tmp_path, "latin-1") == {"good": 1, "sharp": 0, "naïve": -1}
    with pytest.raises(InputError, match="--lexicon-encoding"):
        read_lexicon(tmp_path)


@pytest.mark.parametrize(
    "content",
    [
        "word,score\ngood,1.5\nscore,-2\n",
        "My words\n\nScore;Word\n1,5;Good\n;\n-2;score\n",
        "good\t1.5\t0.9\t[1, 2]\nscore\t-2\n",
        "good;1,5\nscore;-2\n",
        "good,1.5\r\n,\r\nscore,-2\r\n",
    ],
)
def test_tables_with_or_without_a_header(tmp_path, content):
    (tmp_path / "words.csv").write_text(content)
    assert read_lexicon(tmp_path / "words.csv") == {"good": 1.5, "score": -2}


def test_a_bad_score_names_its_line(tmp_path):
    (tmp_path / "words.csv").write_text("word,score\ngood,1\nbad,low\n")
    with pytest.raises(InputError, match="line 3: expected a word and a number"):
        read_lexicon(tmp_path / "words.csv")


def test_aspect_seeds(tmp_path):
    (tmp_path / "seeds.csv").write_text('Aspect;Words\nprice;"Cost, value"\nfit;size\nprice;cheap\n')
    assert read_aspect_seeds(tmp_path / "seeds.csv") == {"price": ["cost", "value", "cheap"], "fit": ["size"]}


def test_the_papers_lexicons(real_data):
    assert read_lexicon(real_data / "lexicons/hu-liu")["dreadful"] == -1
    assert read_lexicon(real_data / "lexicons/ntusd")["成功"] == 1
