"""What `analyze` prints when it is given no file to write."""

from collections import Counter

from spacy.language import Language

from spacy_authorsent.analysis.models import trait_names
from spacy_authorsent.cli.terminal import note, plain, show_rows, show_table
from spacy_authorsent.report.opinions import opinion_rows
from spacy_authorsent.report.tables import Entry, Tallies

SHOWN_ROWS = 10


class Summary:
    def __init__(self, nlp: Language) -> None:
        self._tallies = Tallies(nlp, ["holders", "aspects"])
        self._traits = trait_names(nlp)
        self._n_documents = 0
        self._ratings: Counter[float] = Counter()
        self._documents: list[dict[str, object]] = []
        self._opinions: list[dict[str, object]] = []

    def add(self, entry: Entry) -> None:
        finding = entry.finding
        self._tallies.add(entry._replace(group=None))
        self._n_documents += 1
        if finding.rating is not None:
            self._ratings[finding.rating] += 1
        if len(self._opinions) < SHOWN_ROWS:
            for row in opinion_rows(finding):
                self._opinions.append({**row, "says": plain(row["statement"] or row["sentence"], 120).plain})
        if len(self._documents) < SHOWN_ROWS:
            guesses = {trait: (finding.profile or {})[trait]["label"] for trait in self._traits}
            rated = {"rating": finding.rating, "expected": finding.expected_rating, "evidence": finding.rating_evidence}
            self._documents.append({"id": entry.id, **rated, **guesses, "text": plain(finding.text, 70).plain})

    def show(self) -> None:
        first = f"The first {len(self._documents)} of " if self._n_documents > SHOWN_ROWS else ""
        show_rows(f"{first}{self._n_documents:,} document{'s' * (self._n_documents > 1)}", self._documents)
        if self._n_documents > SHOWN_ROWS and len(self._ratings) <= 2 * SHOWN_ROWS + 1:
            most = max(self._ratings.values(), default=1)
            bars = ([rating, n, "#" * round(30 * n / most)] for rating, n in sorted(self._ratings.items()))
            show_table("Predicted ratings", ["rating", "documents", ""], bars)
        aspect_columns = ["aspect", "mention_share", "sentiment", "mean_contribution"]
        show_rows("What drives the ratings", self._tallies.rows("aspects")[:SHOWN_ROWS], aspect_columns)
        show_rows("The first opinions", self._opinions[:SHOWN_ROWS], ["holder", "polarity", "expression", "says"])
        show_rows("Who holds the opinions", self._tallies.rows("holders")[:SHOWN_ROWS])
        note("Write every row with -o FILE, or a page to explore with --report FILE.html.")
