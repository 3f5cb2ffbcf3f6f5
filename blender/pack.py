"""Packs the extension with a wheel, beside that wheel: `python pack.py WHEEL`."""

import sys
import zipfile
from pathlib import Path

PLATFORMS = {"linux": "linux", "win": "windows", "macosx": "macos"}
"""From a word in a wheel's tag to Blender's."""


def pack(wheel: Path) -> Path:
    _, version, *_, tag = wheel.stem.split("-")
    system = next(name for word, name in PLATFORMS.items() if word in tag)
    platform = f"{system}-{'arm64' if tag.endswith(('arm64', 'aarch64')) else 'x64'}"
    here, packed = Path(__file__).parent, wheel.with_name(f"gemcube-{version}-blender-{platform}.zip")
    manifest = (here / "extension/blender_manifest.toml").read_text()
    sources = {path.name: path for path in (*here.glob("extension/*.py"), *here.parent.glob("LICENSE-*"))}
    # A checkout on Windows may have no symbolic links.
    sources["blend.py"] = here.parent / "crates/read/src/formats/blend.py"
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("blender_manifest.toml", manifest.format(version=version, platform=platform, wheel=wheel.name))
        for name, path in (sources | {f"wheels/{wheel.name}": wheel}).items():
            archive.write(path, name)
    return packed


if __name__ == "__main__":
    print(pack(Path(sys.argv[1])))
