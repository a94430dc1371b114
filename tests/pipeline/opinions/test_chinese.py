import pickle

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

pytest.importorskip("rjieba")
pytest.importorskip("opencc")


def chinese(**words):
    return spacy.blank("zh", config={"nlp": {"tokenizer": {"@tokenizers": "authorsent.ChineseTokenizer.v1", **words}}})


@pytest.fixture(scope="module")
def tokenize():
    return chinese().tokenizer


def test_both_scripts_get_the_same_words(tokenize):
    traditional, simplified = tokenize("發言人認為這個計劃很好。"), tokenize("发言人认为这个计划很好。")
    assert [token.norm_ for token in traditional] == [token.text for token in simplified]
    assert [token.text for token in traditional][:2] == ["發言人", "認為"]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text(st.one_of(st.sampled_from("據說報道媒體称—… \n\r\0"), st.characters(exclude_categories=["Cs"]))))
def test_keeps_the_text(tokenize, text):
    assert tokenize(text).text == text


def test_a_speaker_is_cut_from_the_cue(tokenize):
    assert [token.text for token in tokenize("据媒体报道")] == ["据", "媒体", "报道"]


def test_user_names_stay_whole_after_pickling(tokenize):
    text = "蘇哈托諾夫斯統治多年"
    assert tokenize(text)[0].text != "蘇哈托諾夫斯"
    assert pickle.loads(pickle.dumps(chinese(names=["蘇哈托諾夫斯"])))(text)[0].text == "蘇哈托諾夫斯"


def test_a_simplified_model_reads_a_traditional_article(train):
    people, cues = ["王建国", "发言人", "李明华", "专家", "他", "林先生"], ["表示", "说", "认为"]
    rows = [
        {"text": f"{person}{cue}{words}", "author_labelled": False,
         "opinions": [{"holder": [0, len(person)], "expression": [[len(person), len(person + cue)]]}]}
        for person in people for cue in cues for words in ("，这个计划很好。", "：“大桥不安全。”")
    ]  # fmt: skip
    rows += [{"text": text, "opinions": []} for text in ("大桥今天通车。", "会议已经结束。")] * 6
    text = "大橋今天通車。李明華表示：「大橋不安全。會議已經結束。」他認為，這個計劃很好。"
    doc = train(rows, config="opinions_zh")(text)
    assert [sentence.text for sentence in doc.sents][1:3] == ["李明華表示：「大橋不安全。", "會議已經結束。」"]
    assert [(o["holder_name"], text[slice(*o["statement"][0])]) for o in doc._.opinions] == [
        ("李明華", "「大橋不安全。"),
        ("李明華", "會議已經結束。」"),
        ("李明華", "這個計劃很好"),
    ]
