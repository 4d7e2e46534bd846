import shutil
import tempfile
from pathlib import Path

with tempfile.TemporaryDirectory() as folder:
    Path(folder, "a").write_text("ok")
    print(Path(shutil.copy2(Path(folder, "a"), ".")).read_text())
