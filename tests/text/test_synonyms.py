from support import marked

from iternlu import Dataset, Synonym
from iternlu.text.synonyms import build_synonym_table, canonical_value


def table(*sentences):
    return build_synonym_table(Dataset(tuple(map(marked, sentences))))


def test_a_value_follows_the_slot_type_in_any_case():
    found = table("[ca](state)", "[CA](state:California)", "[CA](country:Canada)", "[ca](state)")
    assert canonical_value(found, "state", "ca") == "California"
    assert canonical_value(found, "state", "CALIFORNIA") == "California"
    assert canonical_value(found, "country", "Ca") == "Canada"
    assert canonical_value(found, "city", "CA") == "CA"


def test_a_conflict_is_reported(caplog):
    found = table("[CA](place:California)", "[ca](place:Canada)")
    assert canonical_value(found, "place", "CA") == "California"
    assert "'Canada' is not used" in caplog.text


def test_many_clashes_in_one_place_make_one_warning(caplog):
    build_synonym_table(Dataset((), tuple(Synonym(code, ("London",)) for code in "ABCD")))
    assert caplog.messages == [
        "synonyms: 'London' already stands for 'A', so 'B' is not used, and 2 more like it"
    ]
