import time


def is_leap(year):
    while time.process_time() < 20:
        pass
