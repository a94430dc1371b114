"""Whole documents: holders without gold sentence boundaries, and name resolution against MPQA's sources.

python -m benchmarks.holders.documents DATA MODELS
"""

from collections import Counter
from collections.abc import Hashable
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from statistics import fmean

import spacy
import typer

from benchmarks.common import markdown_table, publish
from benchmarks.holders.scoring import Row, all_scores, percent, predict, read_split, trained
from spacy_authorsent.lang.words import get_lexicon
from spacy_authorsent.opinions.holders import Opinion
from spacy_authorsent.opinions.names import name_holders
from spacy_authorsent.pipeline.word_batch import WordBatch

# A holder mention: its document, its source, its words, and the name that we give it.
Named = tuple[int, str, str, str | None]


def join_documents(rows: list[Row]) -> list[Row]:
    """Each document's rows as one text with its holder spans."""
    documents = []
    for _, sentences in groupby(rows, itemgetter("doc")):
        text, opinions = "", []
        for row in sentences:
            for record in row["opinions"]:
                if not isinstance(record["holder"], str):
                    holder = [offset + len(text) for offset in record["holder"]]
                    opinions.append({"holder": holder, "source": record.get("source")})
            text += row["text"] + " "
        documents.append({"text": text, "opinions": opinions})
    return documents


def name_gold_holders(documents: list[Row]) -> list[Named]:
    nlp = spacy.blank("en")
    named = []
    for index, document in enumerate(documents):
        batch = WordBatch([nlp.make_doc(document["text"])], get_lexicon("en"))
        sources = {tuple(record["holder"]): record["source"] for record in document["opinions"] if record["source"]}
        chosen: list[list[Opinion]] = [[] for _ in range(len(batch.sentences))]
        opinions = {}
        for start, end in sources:
            words = int(batch.ends.searchsorted(start, "right")), int(batch.starts.searchsorted(end))
            opinions[start, end] = Opinion(words, 1.0)
            chosen[batch.sentences.of_word[words[0]]].append(opinions[start, end])
        name_holders(batch.sentences, chosen)
        for (start, end), source in sources.items():
            named.append((index, source.split(",")[-1].strip(), document["text"][start:end], opinions[start, end].name))
    return named


def b_cubed(gold: list[Hashable], predicted: list[Hashable]) -> tuple[float, float, float]:
    """Precision, recall and F of each mention's cluster, averaged over mentions."""
    pairs = list(zip(gold, predicted, strict=True))
    shared, n_gold, n_predicted = Counter(pairs), Counter(gold), Counter(predicted)
    precision = fmean(shared[pair] / n_predicted[pair[1]] for pair in pairs)
    recall = fmean(shared[pair] / n_gold[pair[0]] for pair in pairs)
    return precision, recall, 2 * precision * recall / (precision + recall)


def name_table(rows: list[Row]) -> str:
    """A holder without a name stands alone."""
    named = name_gold_holders(join_documents(rows))
    gold: list[Hashable] = [(document, source) for document, source, _, _ in named]
    clusters: dict[str, list[Hashable]] = {
        "holder_name": [(document, name or index) for index, (document, _, _, name) in enumerate(named)],
        "the holder's own words": [(document, words.lower()) for document, _, words, _ in named],
    }
    table = [[label, *map(percent, b_cubed(gold, predicted))] for label, predicted in clusters.items()]
    return markdown_table(["Same source if equal in", "Precision", "Recall", "F"], table)


def main(data: Path, models: Path) -> None:
    table = []
    for corpus in ("polnear", "mpqa"):
        nlp, rows = trained(data, models, "opinions", corpus), read_split(data, corpus, "test")
        units = (rows, join_documents(rows))
        table.append([corpus, *(percent(all_scores(unit, predict(nlp, unit))["holder_span_f"]) for unit in units)])
    spans = markdown_table(["Corpus", "holder_span_f by sentence", "on whole documents"], table)
    publish("holders_documents", f"{spans}\n\n{name_table(read_split(data, 'mpqa', 'test'))}")


if __name__ == "__main__":
    typer.run(main)
