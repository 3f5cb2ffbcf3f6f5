"""The module, against its own command. `scripts/test.sh` runs this, and with `--all` again on an installed wheel."""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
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
