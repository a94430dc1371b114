"""McAuley's Amazon reviews: JSON Lines, often gzipped."""

from pathlib import Path

from spacy_authorsent.errors import InputError
from spacy_authorsent.io.corpora.conversion import Conversion, blaming, find_files
from spacy_authorsent.io.readers import read_records
from spacy_authorsent.io.values import parse_name, parse_rating, parse_text


def read_amazon(path: Path, encoding: str | None = None) -> Conversion:
    """A row for each review, with its product as `item`. The summary is not read: it often spells out the stars."""
    conversion = Conversion()
    for file in find_files(path, "*.json*", ".json or .json.gz files"):
        for fields, place in read_records(file, ["reviewText"], encoding):
            author, item = parse_name(fields.get("reviewerID")), parse_name(fields.get("asin"))
            with blaming(place):
                text, (rating, _) = parse_text(fields.get("reviewText")), parse_rating(fields.get("overall"))
            if author is None or item is None or rating is None:
                raise InputError(f"{place}: expected the fields reviewerID, asin and overall")
            if not 1 <= rating <= 5:
                raise InputError(f"{place}: the rating {rating:g} is off the scale, 1 to 5")
            if text.strip():
                row = {"id": f"{author}_{item}", "text": text, "author": author, "item": item}
                conversion.rows.append(row | {"rating": int(rating) if rating.is_integer() else rating})
            else:
                conversion.note("reviews with no text, left out", place)
    return conversion
