"""What a tagger that reads one sentence at a time cannot see: quotations that run on, and speakers' labels."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection

import numpy as np

from spacy_authorsent.lang.marks import Mark
from spacy_authorsent.lang.words import Case, Operator, Part, Role
from spacy_authorsent.opinions.holders import AUTHOR, IMPLICIT, Opinion
from spacy_authorsent.opinions.linking import contains, gap
from spacy_authorsent.opinions.mentions import judge_label
from spacy_authorsent.opinions.words import Sentences, Span

LABEL_WORDS, SIGNATURE_WORDS = 6, 12
# The score of an attribution that a rule found and the tagger did not. It is a convention, not calibrated.
RULE_SCORE = 0.9
REPORTING = (Operator.SPEECH, Operator.CLAIM, Operator.THOUGHT, Operator.REQUEST, Operator.OTHER)


def apply_rules(sentences: Sentences, chosen: list[list[Opinion]], fields: Collection[str]) -> None:
    if "statement" not in fields:
        _state_reported_clauses(sentences, chosen)
    _label_speakers(sentences, chosen)
    if sentences.quotations.any():
        _sign_quotations(sentences, chosen)
        _attribute_quotations(sentences, chosen)
    if AUTHOR in fields:
        _find_writer(sentences, chosen, "unmarked_quote" in fields)


def _state_reported_clauses(sentences: Sentences, chosen: list[list[Opinion]]) -> None:
    """For a model that learned no statements: the rest of the sentence after "said", or else before it."""
    columns, bounds = sentences.words.columns, sentences.bounds
    marks = columns["mark"]
    for sentence, opinions in enumerate(chosen):
        for opinion in opinions:
            cue, holder = opinion.expression, opinion.holder
            if cue and isinstance(holder, tuple) and columns["operator"][cue[1] - 1] in REPORTING:
                start, end = max(cue[1], holder[1]), int(bounds[sentence + 1])
                if end - start <= 1:
                    start, end = int(bounds[sentence]), min(cue[0], holder[0])
                while start < end and marks[start] in (Mark.COMMA, Mark.COLON):
                    start += 1
                while start < end and marks[end - 1] in (Mark.COMMA, Mark.STOP):
                    end -= 1
                if start < end and not sentences.quotations[start:end].any():
                    opinion.statement.append((start, end))


def _take_over(opinions: list[Opinion], holder: Span, cue: int) -> Opinion:
    """Make `holder` the sentence's main holder, in place of the writer and of any that overlap it."""
    replaced = [o for o in opinions if isinstance(o.holder, str) or gap(o.holder, holder) < 0 or o.holder == holder]
    score = max([RULE_SCORE, *(opinion.score for opinion in replaced if opinion.holder == holder)])
    opinions[:] = [Opinion(holder, score, (cue, cue + 1)), *(o for o in opinions if o not in replaced)]
    return opinions[0]


def _quote_sentence(opinions: list[Opinion], words: Span, speaker: Opinion | None) -> None:
    """Everything in this sentence is said by someone whom it does not name."""
    unnamed = [opinion for opinion in opinions if isinstance(opinion.holder, str)]
    if speaker or unnamed:
        score = speaker.score if speaker else max(opinion.score for opinion in unnamed)
        quoted = Opinion(IMPLICIT, score, statement=[words], speaker=speaker)
        opinions[:] = [quoted, *(opinion for opinion in opinions if opinion not in unnamed)]


def _label_speakers(sentences: Sentences, chosen: list[list[Opinion]]) -> None:
    """ "Okafor: text", which holds to the end of its paragraph or the next label.

    A word that merely looks like a name must open its paragraph, and takes only its own sentence unless the
    document has several labels, as a transcript does.
    """
    colons = np.flatnonzero((sentences.words.columns["mark"] == Mark.COLON) & (sentences.quotations == 0))
    labels = {}
    for colon, sentence in zip(colons.tolist(), sentences.of_word[colons].tolist(), strict=True):
        start, end = sentences.extent(sentence)
        if 0 < colon - start <= LABEL_WORDS and end - colon > 2:
            label = judge_label(sentences.words, start, colon)
            opens_paragraph = sentence == 0 or sentences.paragraph(sentence) != sentences.paragraph(sentence - 1)
            if label.is_certain or (label.is_possible and opens_paragraph):
                labels[sentence] = colon, label.is_certain, bisect_right(sentences.documents, sentence)
    n_labels = Counter(document for _, _, document in labels.values())
    for sentence, (colon, is_certain, document) in labels.items():
        start, end = sentences.extent(sentence)
        speaker = _take_over(chosen[sentence], (start, colon), colon)
        speaker.statement.append((colon + 1, end))
        for following in range(sentence + 1, len(sentences)) if is_certain or n_labels[document] > 1 else ():
            if following in labels or sentences.paragraph(following) != sentences.paragraph(sentence):
                break
            _quote_sentence(chosen[following], sentences.extent(following), speaker)


def _sign_quotations(sentences: Sentences, chosen: list[list[Opinion]]) -> None:
    """A dash and a name that end the paragraph of a quotation, or follow it on a line of their own."""
    words, quotations = sentences.words, sentences.quotations
    marks = words.columns["mark"]
    dashes = np.flatnonzero((marks[1:] == Mark.DASH) & (quotations[:-1] > 0) & (quotations[1:] == 0)) + 1
    for dash, sentence in zip(dashes.tolist(), sentences.of_word[dashes].tolist(), strict=True):
        end = sentences.extent(sentence)[1]
        name_end = next((w for w in range(dash + 1, end) if marks[w] > Mark.DOTTED and words.after_space[w + 1]), end)
        is_name = name_end > dash + 1 and words.columns["case"][dash + 1] != Case.LOWER
        is_clause = np.isin(words.columns["part"][dash + 1 : name_end], (Part.VERB, Part.AUX, Part.PRON)).any()
        if is_name and not is_clause and end - dash <= SIGNATURE_WORDS and not words.opens_document[dash]:
            _take_over(chosen[sentence], (dash + 1, name_end), dash)


def _attribute_quotations(sentences: Sentences, chosen: list[list[Opinion]]) -> None:
    for start, end, pieces in _quotations(sentences):
        whole = {sentence for sentence, piece in pieces.items() if _fills(sentences, sentence, piece)}
        speaker = _speaker(sentences, chosen, (start, end), [sentence for sentence in pieces if sentence not in whole])
        if speaker is None and whole:
            speaker = _nearby_speaker(sentences, chosen, min(pieces), max(pieces))
        for sentence, piece in pieces.items():
            opinions = chosen[sentence]
            if sentence in whole:
                _quote_sentence(opinions, piece, speaker)
            elif speaker in opinions:
                if not any(gap(span, piece) < 0 for opinion in opinions for span in opinion.statement):
                    speaker.statement.append(piece)
            elif speaker is not None:
                opinions[:] = [
                    o for o in opinions if o.holder != IMPLICIT and not (o.holder == AUTHOR and _within(o, piece))
                ]
                opinions.append(Opinion(IMPLICIT, speaker.score, statement=[piece], speaker=speaker))


def _within(opinion: Opinion, piece: Span) -> bool:
    return opinion.expression is None or contains([piece], opinion.expression)


def _quotations(sentences: Sentences) -> list[tuple[int, int, dict[int, Span]]]:
    """Each quotation's start, end, and part in each sentence that it touches."""
    numbers = sentences.quotations
    changes = np.ones(len(numbers) + 1, bool)
    changes[1:-1] = numbers[1:] != numbers[:-1]
    changes[sentences.bounds] = True
    edges = np.flatnonzero(changes)
    quoted = np.flatnonzero(numbers[edges[:-1]])
    starts = edges[quoted]
    pieces: dict[int, dict[int, Span]] = defaultdict(dict)
    columns = np.array([numbers[starts], sentences.of_word[starts], starts, edges[quoted + 1]])
    for number, sentence, start, end in columns.T.tolist():
        pieces[number][sentence] = start, end
    return [(parts[min(parts)][0], parts[max(parts)][1], parts) for parts in pieces.values()]


def _fills(sentences: Sentences, sentence: int, piece: Span) -> bool:
    start, end = sentences.extent(sentence)
    n_words_after = end - piece[1] - int(sentences.words.columns["mark"][end - 1] > Mark.DOTTED)
    return piece[0] == start and n_words_after <= 0


def _unquoted_holders(sentences: Sentences, opinions: list[Opinion]) -> list[tuple[Opinion, Span]]:
    return [(o, o.holder) for o in opinions if isinstance(o.holder, tuple) and not sentences.quotations[o.holder[0]]]


def _speaker(sentences: Sentences, chosen: list[list[Opinion]], quotation: Span, shared: list[int]) -> Opinion | None:
    """The holder nearest to a quotation, in the sentences that it shares with other words."""
    holders = [pair for sentence in shared for pair in _unquoted_holders(sentences, chosen[sentence])]
    return min(holders, key=lambda pair: gap(pair[0].expression or pair[1], quotation))[0] if holders else None


def _nearby_speaker(sentences: Sentences, chosen: list[list[Opinion]], first: int, last: int) -> Opinion | None:
    """For a quotation that stands alone: a signature after it, or else whoever spoke last or speaks next."""
    opens, bounds = sentences.words.opens_document, sentences.bounds
    before = [] if opens[bounds[first]] else [first - 1]
    after = [] if opens[bounds[last + 1]] else [last + 1]
    if after and sentences.words.columns["mark"][bounds[last + 1]] == Mark.DASH:
        neighbours = after + before
    else:
        after = [sentence for sentence in after if sentences.paragraph(sentence) == sentences.paragraph(last)]
        same_paragraph = before and sentences.paragraph(first - 1) == sentences.paragraph(first)
        neighbours = before + after if same_paragraph else after + before
    for sentence in neighbours:
        speakers = [opinion for opinion, _ in _unquoted_holders(sentences, chosen[sentence])]
        speakers += [opinion.speaker for opinion in chosen[sentence] if opinion.speaker]
        if speakers:
            return max(speakers, key=lambda opinion: (opinion.parent is None, opinion.score))
    return None


def _find_writer(sentences: Sentences, chosen: list[list[Opinion]], has_unmarked_quotes: bool) -> None:
    """An "I" outside quote marks is the writer's, and "but I" ends what someone else is reported to say.

    Training rows cut from the middle of quotations have another's "I" with no marks around it. If there were
    such rows, a document of one sentence may be one too, and is left to the tagger.
    """
    roles = sentences.words.columns["role"]
    found = np.flatnonzero((roles == Role.I) & (sentences.quotations == 0))
    for word, sentence in zip(found.tolist(), sentences.of_word[found].tolist(), strict=True):
        opinions = chosen[sentence]
        start, end = sentences.extent(sentence)
        if has_unmarked_quotes and sentences.words.opens_document[[start, end]].all():
            continue
        if any(
            opinion.speaker or (opinion.score >= RULE_SCORE and _is_labelled(sentences, opinion))
            for opinion in opinions
        ):
            continue
        turn = next((w for w in range(max(start, word - 2), word) if roles[w] == Role.CONTRAST), None)
        for opinion in opinions:
            if opinion.holder == (word, word + 1):
                opinion.holder, opinion.statement, opinion.parent = AUTHOR, [], None
            elif turn is not None and isinstance(opinion.holder, tuple) and opinion.holder[0] < turn:
                stop = turn - int(sentences.words.columns["mark"][turn - 1] == Mark.COMMA)
                opinion.statement = [(left, min(right, stop)) for left, right in opinion.statement if left < stop]


def _is_labelled(sentences: Sentences, opinion: Opinion) -> bool:
    return opinion.expression is not None and sentences.words.columns["mark"][opinion.expression[0]] == Mark.COLON
