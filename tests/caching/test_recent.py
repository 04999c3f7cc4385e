from ctxlint.caching.recent import Recent


def test_a_key_outlives_one_generation_and_not_two():
    table = Recent(limit=1000)
    for key in "abc":
        table.put([key], key, size=1000)
    assert [table.get(key) for key in "abc"] == [None, "b", "c"]
