import subprocess

try:
    subprocess.run(["sleep", "20"], timeout=0.05, check=True)
except subprocess.TimeoutExpired:
    print("ok")
