import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
PACKAGES = ("dashboard", "engine", "sample_corpora")


def test_the_wheel_holds_every_file_of_the_packages_and_the_command(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
        entry_points = next(name for name in wheel.namelist() if name.endswith("entry_points.txt"))
        assert b"embedlab = dashboard.command:main" in wheel.read(entry_points)
    files = (path for package in PACKAGES for path in (ROOT / package).rglob("*.*"))
    assert packed == {p.relative_to(ROOT).as_posix() for p in files if "__pycache__" not in p.parts}
