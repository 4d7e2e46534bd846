import multiprocessing

with multiprocessing.get_context("fork").Pool(2) as pool:
    print("ok" if pool.map(abs, [-1, -2]) == [1, 2] else "wrong")
