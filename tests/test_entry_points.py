from importlib.metadata import distribution

import catalogue
import spacy


def test_each_entry_point_names_what_is_registered():
    spacy.blank("en")
    points = [point for point in distribution("spacy_authorsent").entry_points if point.name.startswith("authorsent.")]
    assert len(points) > 10
    for point in points:
        function = point.load()
        assert catalogue.REGISTRY[("spacy", point.group.removeprefix("spacy_"), point.name)] is function
