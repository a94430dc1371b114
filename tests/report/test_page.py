"""The report in a real browser."""

import shutil

import pytest
import spacy
import srsly

from spacy_authorsent.pipeline.examples import make_doc
from spacy_authorsent.report import page as report_page
from spacy_authorsent.report import write_report

HOSTILE = '</script><img src=x onerror="document.title=1"><!--'
CHINESE = "房間很乾淨，服务也很好。"


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="needs the test extra")
    chromium = shutil.which("chromium") or pytest.skip("chromium is not on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def open_report(browser):
    page = browser.new_page()
    trouble = []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(str(error)))
    page.on("request", lambda request: request.url.startswith(("file:", "data:")) or trouble.append(request.url))

    def visit(path):
        page.goto(path.as_uri())
        return page

    yield visit
    assert trouble == []


@pytest.fixture(scope="module")
def full_report(authorsent, sample, sample_model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    odd = [
        {
            "id": HOSTILE,
            "text": f"Maria Okafor said that <svg onload=alert(1)> {HOSTILE[:9]} is unfair.",
            "author": HOSTILE,
        },
        {"id": "zh", "text": CHINESE, "author": "王小明"},
    ]
    srsly.write_jsonl(folder / "in.jsonl", [*odd, *srsly.read_jsonl(sample / "reviews.jsonl")])
    authorsent("analyze", folder / "in.jsonl", "-m", sample_model, "--report", folder / "report.html")
    return folder / "report.html"


def sections(page):
    return [section.get_attribute("id") for section in page.locator("section").all()]


def test_sections_come_in_order_and_users_text_stays_text(open_report, full_report):
    page = open_report(full_report)
    assert sections(page) == ["aspects", "authors", "holders", "documents", "quality"]
    first, second = page.locator("article").all_inner_texts()[:2]
    assert f"by {HOSTILE}" in first and "<svg onload=alert(1)> </script>" in first
    assert CHINESE in second and "王小明" in second
    page.locator("#authors input").fill("onerror")
    assert page.locator("#authors td.name").all_inner_texts() == [HOSTILE]
    assert page.locator("img").count() == 0 and page.title() == "in.jsonl"


def test_search_sorting_and_choosing(open_report, full_report):
    page = open_report(full_report)
    page.locator("#authors th button", has_text="Mean rating").click()
    means = [float(cell) for cell in page.locator("#authors tbody td:nth-child(3)").all_inner_texts()]
    assert len(means) == 8 and means == sorted(means, reverse=True)
    page.locator("#authors input").fill("GUEST07")
    page.locator("#authors td.name button").click()
    assert page.locator("#chosen-author h3").inner_text() == "What guest07 cares about"
    assert page.locator("#chosen-author polyline").count() >= 2
    page.locator("#holders td.name button", has_text="Maria Okafor").click()
    assert "".join(page.locator("article mark.holder").all_text_contents()) == "Maria Okafor"


def test_sections_with_no_data_are_left_out(authorsent, open_report, sample_model, tmp_path):
    authorsent("report", "-m", sample_model, "-o", tmp_path / "model.html")
    assert sections(open_report(tmp_path / "model.html")) == ["aspects", "authors", "quality"]
    nlp = spacy.load(sample_model, exclude=["jast_rater", "pdw_profiler"])
    write_report([nlp("The mayor praised the budget on Monday.")], nlp, tmp_path / "news.html")
    page = open_report(tmp_path / "news.html")
    assert sections(page) == ["holders", "documents", "quality"]
    assert page.locator("#quality h3").all_inner_texts() == ["The opinions"]


def test_a_model_without_author_labels_claims_no_share_for_the_writer(open_report, sample_model, tmp_path):
    nlp = spacy.load(sample_model, enable=["opinion_holder"])
    nlp.get_pipe("opinion_holder").fields -= {"author"}
    write_report([nlp("The mayor praised the budget on Monday.")], nlp, tmp_path / "news.html")
    note = open_report(tmp_path / "news.html").locator("#holders .note").first.inner_text()
    assert note.startswith("This model was not taught") and "100% belong to the holders" in note


def test_a_large_input_is_sampled_and_says_so(open_report, sample, sample_nlp, tmp_path, monkeypatch):
    monkeypatch.setattr(report_page, "DOCUMENT_BYTES", 20_000)
    docs = sample_nlp.pipe(make_doc(sample_nlp, row) for row in srsly.read_jsonl(sample / "reviews.jsonl"))
    write_report(docs, sample_nlp, tmp_path / "report.html")
    page = open_report(tmp_path / "report.html")
    assert 15_000 < len(page.locator("#documents-rows").text_content().encode()) <= 20_001
    assert "of the 222 documents" in page.locator("#documents .note").inner_text()
