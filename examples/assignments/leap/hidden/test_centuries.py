import pytest
from leap import is_leap


@pytest.mark.parametrize(("year", "leap"), [(1900, False), (2000, True)])
def test_century(year, leap):
    assert is_leap(year) == leap
