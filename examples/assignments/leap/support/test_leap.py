from leap import is_leap


def test_every_fourth_year():
    assert is_leap(2024)


def test_other_years():
    assert not is_leap(2023)
