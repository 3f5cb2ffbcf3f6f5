"""The module, against its own command. `scripts/test.sh` runs this, and with `--all` again on an installed wheel."""

import json
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from numpy.typing import NDArray
from PIL import Image

import gemcube

ROOT = Path(__file__).parents[2]
RING = ROOT / "meshes/ring.glb"


def command(*words: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run([sys.executable, "-m", "gemcube", *map(str, words)], capture_output=True, text=True, check=False)


def test_the_command_has_its_statuses() -> None:
    assert gemcube.__version__ in command("--version").stdout
    assert [command("inspect", "none.glb").returncode, command("render", "--bounces").returncode] == [1, 2]


def test_a_picture_is_the_commands(tmp_path: Path) -> None:
    ring = gemcube.open(RING, preset="catalogue", size=(96, 64), samples=2, part_gem={"centre": "ruby"})
    ring.set(part_gem={"sides": "sapphire"}, metal="rose-gold")
    flags = "--preset catalogue --size 96x64 --samples 2 --part-gem centre=ruby --part-gem sides=sapphire"
    assert command("render", RING, "-o", tmp_path / "ё.png", *flags.split(), "--metal", "rose-gold").returncode == 0
    assert np.array_equal(ring.render(), np.asarray(Image.open(tmp_path / "ё.png").convert("RGBA")))
    assert [part.gem for part in ring.parts() if part.is_stone].count("sapphire") == 14
    light = ring.render_linear(background="transparent", eye=np.array([0.0, 0.05, 0.05]))
    assert light.shape == (64, 96, 4) and light.dtype == np.float32 and light.max() > 1 and light[0, 0, 3] == 0


def test_measures_and_bakes_are_the_commands(tmp_path: Path) -> None:
    stone = gemcube.open("round", crown_angle=np.float64(33))
    assert stone.analyze(carat=2) == json.loads(command("analyze", "round", "--crown-angle=33", "--carat=2", "--json").stdout)
    quote, inspected = gemcube.open(RING, units="m").quote(), json.loads(command("inspect", RING, "--units=m", "--json").stdout)
    assert quote["total_carats"] > 1 and quote == {key: inspected[key] for key in quote}
    bake = gemcube.open("pear").bake(resolution=32)
    command("bake", "pear", "-o", tmp_path / "a.ktx2", "--resolution", 32)
    assert bake.ktx2 == (tmp_path / "a.ktx2").read_bytes()
    assert np.allclose(np.linalg.norm(bake.texels[..., :3].astype(float), axis=-1), 1, atol=2e-3)


def test_an_order_is_saved_and_opens_by_itself(tmp_path: Path) -> None:
    model, order = tmp_path / "ring.glb", tmp_path / "order.gemcube"
    model.write_bytes(RING.read_bytes())
    gemcube.open(model, units="m", part_gem={"centre": "ruby"}).save(order, metal="platinum")
    quote, inspected = gemcube.open(order).quote(), json.loads(command("inspect", order, "--json").stdout)
    assert (quote["stone_list"][0]["gem"], quote["chosen_metals"][0]["metal"]) == ("ruby", "platinum")
    assert quote == {key: inspected[key] for key in quote}
    assert gemcube.open(order, gem="emerald").parts()[0].gem == "emerald"
    assert command("export", RING, "--metal=silver", "-o", model).returncode == 0
    with pytest.warns(gemcube.Note, match="ring.glb has changed"):
        gemcube.open(order)


def test_bad_input_is_an_error_and_a_guess_is_a_note() -> None:
    with pytest.raises(gemcube.Error, match="none.glb"):
        gemcube.open("none.glb")
    stone = gemcube.open("round")
    with pytest.raises(gemcube.Error, match="rubby"):
        stone.set(gem="rubby")
    with pytest.raises(gemcube.Error, match="colur"):
        stone.render(colur="red")
    with pytest.raises(gemcube.Error, match="pearl"):
        gemcube.open(RING, part_gem={"centre": "pearl"}).analyze()
    with pytest.warns(gemcube.Note, match="assumed"):
        assert stone.analyze()["gem"] == "diamond"


def test_another_models_preset_leaves_its_camera_behind(tmp_path: Path) -> None:
    preset = tmp_path / "look.json"
    preset.write_text('{"version": 1, "model": "other.glb", "settings": {"parts": {"part-gem": ["0=ruby"]}, "camera": {"eye": "0,5,5"}}}')
    with pytest.warns(gemcube.Note, match="numbered parts"):
        ring = gemcube.open(RING, preset=preset, size=(32, 32), samples=1, background="transparent")
    assert ring.render(ior=(np.float32(2.4), 2.41, 2.43))[..., 3].any()
    with pytest.raises(gemcube.Error, match="finite"):
        ring.set(exposure=float("nan"))


def test_a_view_overrides_an_earlier_camera(tmp_path: Path) -> None:
    preset = tmp_path / "look.json"
    preset.write_text('{"version": 1, "settings": {"camera": {"eye": "0,5,5"}}}')
    stone = gemcube.open("round", size=32, samples=1, env="probe")
    top = stone.render(view="top")
    assert np.array_equal(stone.render(preset=preset, view="top"), top)
    assert not np.array_equal(stone.set(eye=(0, 5, 5)).render(), top) and np.array_equal(stone.render(view="top"), top)


def test_an_idle_setting_is_noted_and_a_bake_never_replaces_its_model(tmp_path: Path) -> None:
    (tmp_path / "ring.glb").write_bytes(RING.read_bytes())
    ring = gemcube.open(tmp_path / "ring.glb", units="m")
    with pytest.warns(gemcube.Note, match="bloom"):
        ring.quote(bloom=1)
    with pytest.raises(gemcube.Error, match="is an input"):
        ring.bake(resolution=16).save(tmp_path / "ring.glb")


def test_the_manual_runs(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ring.glb").write_bytes(RING.read_bytes())
    (tmp_path / "prices.toml").write_bytes((ROOT / "examples/prices.toml").read_bytes())
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    subprocess.run([sys.executable, "-c", code], check=True)
    assert (tmp_path / "centre.ktx2").is_file()


def test_bytes_and_meshes_from_memory_are_read_as_a_file_is(tmp_path: Path) -> None:
    ring = gemcube.open(RING)
    assert gemcube.from_bytes("ring.glb", RING.read_bytes()).quote() == ring.quote()
    obj = b"mtllib a.mtl\nusemtl a\nv 0 0 0\nv 4 0 0\nv 0 4 0\nv 0 0 4\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"
    assert gemcube.from_bytes("a.obj", obj, {"a.mtl": b"newmtl a\nKd 1 0 0"}).parts()[0].gem == "ruby"

    centre, moved = ring.meshes()[0], np.eye(4)
    moved[0, 3] = 0.02
    pair = gemcube.from_meshes([centre | {"materials": ["emerald"], "instances": [("a", np.eye(4)), ("b", moved)]}], unit_mm=1000)
    (row,), (a, b) = pair.quote()["stone_list"], pair.meshes()
    assert (row["count"], row["gem"]) == (2, "emerald") and row["length_mm"] == pytest.approx(7.4, abs=0.01)
    assert b["positions"].mean(0) - a["positions"].mean(0) == pytest.approx([0.02, 0, 0])
    with pytest.raises(gemcube.Error, match="has none"):
        pair.save(tmp_path / "order.gemcube")
    for fault, words in [({"triangles": [[0, 1, 999]]}, "past its"), ({"materials": ["rubby"]}, "rubby"), ({"uv": 1}, "uv")]:
        with pytest.raises(gemcube.Error, match=words):
            gemcube.from_meshes([centre | fault])


def test_an_environment_from_memory_lights_an_orthographic_picture_and_its_passes() -> None:
    sky = gemcube.Environment(np.full((4, 8, 3), [1, 0.5, 0.25]))
    cube = gemcube.open("cube", env=sky, size=32, samples=1, orthographic=True, up=(0, 1, 0), target=(0, 0, 0))
    assert np.allclose(cube.render_linear(dispersion=0)[..., :3], [1, 0.5, 0.25], atol=0.01)
    covered = [cube.render_pass("stones", eye=(0, 0, far), fov=np.degrees(2 * np.arctan(2 / far)))[..., 0].sum() for far in (2, 200)]
    assert 0 < covered[0] == covered[1] < 32 * 32


def test_a_picture_refines_and_any_thread_can_cancel_it_alone() -> None:
    ring = gemcube.open(RING, size=48, samples=16, denoise=True)
    previews: list[NDArray[np.float32]] = []
    whole = ring.render_linear(preview=previews.append)
    errors = [np.abs(own - whole).mean() for own in previews]
    assert np.array_equal(whole, ring.render_linear()) and len(errors) > 1 and errors[0] > errors[-1] > 0

    stop, started = threading.Event(), threading.Event()
    with ThreadPoolExecutor() as pool:
        endless = pool.submit(ring.render, samples=65536, cancel=stop, progress=lambda _: started.set())
        started.wait()
        beside = pool.submit(ring.render_linear)
        stop.set()
        assert isinstance(endless.exception(), gemcube.Cancelled) and np.array_equal(beside.result(), whole)
    with pytest.raises(ZeroDivisionError):
        ring.render(samples=65536, progress=lambda done: done / 0)


def test_files_are_the_commands(tmp_path: Path) -> None:
    stone = gemcube.open("pear", gem="ruby")
    jobs = [
        (stone.save_picture(tmp_path / "a.jpg", size=16), "render --size 16"),
        (stone.save_bake(tmp_path / "a.ktx2"), "bake"),
        (stone.save_quote(tmp_path / "a.csv"), "inspect"),
        (stone.export(tmp_path / "a.glb"), "export"),
    ]
    for (path,), words in jobs:
        command(*words.split(), "pear", "--gem=ruby", "-o", path.with_stem("b"))
        ours, theirs = path, path.with_stem("b")
        if path.suffix == ".jpg":
            # The module's shader suits any gem, and rounds a little differently.
            assert np.abs(np.asarray(Image.open(ours), float) - Image.open(theirs)).mean() < 1
        elif path.suffix == ".csv":
            # Only the command's notes spell a setting as a flag.
            assert ours.read_bytes().split(b"\nnote,")[0] == theirs.read_bytes().split(b"\nnote,")[0]
        else:
            assert ours.read_bytes() == theirs.read_bytes()
    assert tmp_path / "kit/kit.json" in stone.export(tmp_path / "kit", "generic")
