def is_leap(year)
    return True
